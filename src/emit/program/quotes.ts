import { allStatements, type Program, type Statement } from '../../language/syntax.ts'
import type { Span } from '../../model/diagnostic.ts'
import { sourcesOfSecrets } from './secret-sources.ts'

const MAX_LINES = 16
const MAX_CHARACTERS = 200

function numbered(line: number, text: string): string {
  const shown = [...text.slice(0, 2 * MAX_CHARACTERS)].slice(0, MAX_CHARACTERS).join('')
  return `${line} | ${shown}${shown === text ? '' : ' …'}`
}

function withoutData(statement: Statement): string {
  if (statement.kind === 'assign') return `${statement.name.text} = …`
  if (statement.kind !== 'data') return ''
  return `${statement.secret ? 'secret' : 'public'} ${statement.name.text} = …`
}

/**
 * The program's lines, for comments. A line that leads to no code of its own (a comment, a clear
 * value, the head of a loop) is quoted along with the next line that does.
 */
export class Quotes {
  /** The lines before the first that has code, but for the comment right above that one. */
  readonly opening: string[]
  private readonly lines: string[]
  private readonly anchors: Set<number>
  private readonly data = new Map<number, string>()
  private readonly quoted = new Set<number>()

  /** `anchors` are the lines that have code. Where `shown` is given, no other line is quoted. */
  constructor(program: Program, anchors: Set<number>, shown: Set<number> | null) {
    this.lines = ['', ...program.text.replace(/^\ufeff/, '').split(/\r\n|\r|\n/)]
    this.anchors = anchors
    // Secret data stands in one place, so that it is not left behind in a comment when replaced.
    const hidden = new Set([...sourcesOfSecrets(program).values()].flat())
    for (const statement of allStatements(program.statements)) {
      const { span } = statement
      const isHidden = hidden.has(statement) || statement.kind === 'disabled'
      if (statement.kind !== 'data' && !isHidden) continue
      const length = program.text.slice(span.start, span.end).split(/\r\n|\r|\n/).length
      for (let line = span.line + 1; line < span.line + length; line++) this.lines[line] = ''
      this.data.set(span.line, isHidden ? withoutData(statement) : this.lines[span.line])
    }
    if (shown) {
      this.lines = this.lines.map((text, line) => (shown.has(line) ? text : ''))
      for (const line of this.data.keys()) if (!shown.has(line)) this.data.delete(line)
    }
    let end = [...this.anchors].reduce((a, b) => Math.min(a, b), this.lines.length)
    while (end < this.lines.length && this.lines[end - 1].trimStart().startsWith('#')) end--
    this.opening = this.take(1, end - 1)
  }

  /** The line of a span and, the first time, those that go with it. */
  at({ line }: Span): string[] {
    const isSpare = (other: number): boolean => !this.anchors.has(other) && !this.quoted.has(other)
    let [first, last] = [line, line]
    while (first > 1 && isSpare(first - 1)) first--
    let open = this.openBrackets(line)
    while (open > 0 && last + 1 < this.lines.length && isSpare(last + 1)) {
      open += this.openBrackets(++last)
    }
    return [...this.take(first, line - 1), ...this.take(line, last)]
  }

  private openBrackets(line: number): number {
    if (this.data.has(line)) return 0
    const code = (this.lines[line] ?? '').replace(/"[^"]*"|#.*/g, '')
    return code.split(/[([]/).length - code.split(/[)\]]/).length
  }

  private take(first: number, last: number): string[] {
    const quotes: string[] = []
    for (let line = first; line <= last; line++) {
      this.quoted.add(line)
      const text = (this.data.get(line) ?? this.lines[line] ?? '').trim()
      if (text !== '' && text !== '}') quotes.push(numbered(line, text))
    }
    return quotes.length > MAX_LINES ? [...quotes.slice(0, MAX_LINES), '…'] : quotes
  }
}
