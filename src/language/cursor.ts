import { refuse, type Span } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { hintOnToken } from './habits.ts'
import type { Name } from './syntax.ts'
import type { Token } from './tokens.ts'

export const spanOf = ({ start, end, line }: Span): Span => ({ start, end, line })

const isLineEnd = ({ kind }: Token): boolean => kind === 'newline' || kind === 'disabled'

function describe({ kind, text }: Token): string {
  if (kind === 'end' || kind === 'newline') return 'the end of the line'
  if (kind === 'unknown' && `"'`.includes(text)) return 'a quote that is never closed'
  return `"${text.slice(0, 30)}"`
}

/** A position in the tokens. Inside brackets it passes over line ends. */
export class Cursor {
  position = 0
  private brackets = 0
  private depth = 0
  private last: Token
  private readonly tokens: Token[]

  constructor(tokens: Token[]) {
    this.tokens = tokens
    this.last = tokens[0]
  }

  peek(ahead = 0): Token {
    while (this.brackets && isLineEnd(this.tokens[this.position])) this.position++
    return this.tokens[Math.min(this.position + ahead, this.tokens.length - 1)]
  }

  next(): Token {
    this.last = this.peek()
    if (this.last.kind !== 'end') this.position++
    return this.last
  }

  at(text: string, ahead = 0): boolean {
    const token = this.peek(ahead)
    return token.text === text && token.kind !== 'disabled'
  }

  accept(text: string): boolean {
    const found = this.at(text)
    if (found) this.next()
    return found
  }

  expect(text: string, wanted = `"${text}"`): void {
    if (!this.accept(text)) this.fail(wanted)
  }

  name(wanted = 'a name'): Name {
    if (this.peek().kind !== 'word') this.fail(wanted)
    const token = this.next()
    return { text: token.text, span: spanOf(token) }
  }

  fail(wanted: string): never {
    const token = this.peek()
    const hint = hintOnToken(this.last, token, this.peek(1))
    refuse('syntax', spanOf(token), `Expected ${wanted}, but found ${describe(token)}.${hint}`)
  }

  /** From the start of `first` to the end of the last token taken. */
  since(first: Span): Span {
    return { start: first.start, end: Math.max(first.end, this.last.end), line: first.line }
  }

  nested<T>(parse: () => T): T {
    if (this.depth >= LIMITS.nesting) {
      refuse('limit', spanOf(this.peek()), `This is nested more than ${LIMITS.nesting} deep.`)
    }
    this.depth++
    try {
      return parse()
    } finally {
      this.depth--
    }
  }

  /** Parses what stands between the next token, an opening bracket, and `close`. */
  bracketed<T>(close: string, parse: () => T, isList = true): T {
    const open = this.next()
    this.brackets++
    try {
      const inside = this.nested(parse)
      this.expect(close, isList ? `"," or "${close}"` : undefined)
      return inside
    } catch (problem) {
      // An error on a later line that starts a statement is really this bracket, left open.
      if (this.reachedAnotherStatement(open)) {
        refuse('syntax', spanOf(open), `This "${open.text}" is never closed with "${close}".`)
      }
      throw problem
    } finally {
      this.brackets--
    }
  }

  private reachedAnotherStatement(open: Token): boolean {
    const { kind, line } = this.peek()
    if (kind === 'end') return true
    if (line === open.line) return false
    let first = this.position
    while (this.tokens[first - 1].line === line) first--
    return this.startsStatement(first)
  }

  private startsStatement(index: number): boolean {
    const [first, second] = [this.tokens[index], this.tokens[index + 1]]
    if (first.kind === 'end' || first.kind === 'disabled' || first.text === '}') return true
    return (
      first.kind === 'word' && (second.text === '=' || ['word', 'number'].includes(second.kind))
    )
  }

  /** Passes over a broken statement that began at `from`, with the lines that its brackets span. */
  recover(from: number): void {
    let open = 0
    for (this.position = from; this.peek().kind !== 'end'; this.next()) {
      const { kind, text } = this.peek()
      if (kind === 'newline' && (open <= 0 || this.startsStatement(this.position + 1))) return
      if (kind === 'symbol') open += Number('(['.includes(text)) - Number(')]'.includes(text))
    }
  }
}
