import { tokenize, type Token } from '../../src/language/tokens.ts'

/** Where a cursor stands in a statement that may be half written. */
export interface Place {
  /** The statement's tokens before the word being typed, then an `end` token. */
  tokens: Token[]
  /** The innermost call whose brackets are open, and the operand that the cursor is in. */
  call: { name: string; operand: number } | null
  inBrackets: boolean
  /** Where the word or string being typed starts. */
  start: number
  inside: 'code' | 'string' | 'comment' | 'number'
}

export function placeAt(text: string, offset: number): Place {
  const all = tokenize(text.slice(0, offset))
  const [end] = all.splice(-1)
  let tokens: Token[] = []
  let open: { name: string | null; operand: number }[] = []
  for (const [index, token] of all.entries()) {
    const previous = tokens.at(-1)
    // A bracket left open further up must not swallow the lines below it.
    const continues = open.length > 0 && !startsStatement(all, index + 1)
    if (token.kind === 'newline' ? !continues : token.text === '{') [tokens, open] = [[], []]
    else if (token.kind !== 'newline') tokens.push(token)
    if (token.kind !== 'symbol') continue
    if (token.text === '(' || token.text === '[') {
      const isCall = token.text === '(' && previous?.kind === 'word'
      open.push({ name: isCall ? previous.text : null, operand: 0 })
    } else if (token.text === ')' || token.text === ']') open.pop()
    else if (token.text === ',' && open.length > 0) open[open.length - 1].operand++
  }

  const inner = open.findLast(({ name }) => name !== null)
  const call = inner?.name ? { name: inner.name, operand: inner.operand } : null
  const place = (inside: Place['inside'], start = offset): Place => ({
    tokens: [...tokens.filter((token) => token.start < start), end],
    call,
    inBrackets: open.length > 0,
    start,
    inside,
  })
  const last = all.at(-1)
  const quote = tokens.find(({ text, line }) => line === end.line && (text === '"' || text === "'"))
  if (quote) return place('string', quote.end)
  if (last?.kind === 'disabled' || text.slice(last?.end ?? 0, offset).includes('#')) {
    return place('comment')
  }
  if (last?.end !== offset) return place('code')
  if (last.kind === 'number') return place('number', last.start)
  return place('code', last.kind === 'word' ? last.start : offset)
}

function startsStatement(tokens: Token[], index: number): boolean {
  const [first, second] = [tokens.at(index), tokens.at(index + 1)]
  return first?.kind === 'word' && (second?.text === '=' || second?.kind === 'word')
}
