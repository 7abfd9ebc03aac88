import { isSettingName } from '../../src/language/syntax.ts'
import { tokenize, type Token } from '../../src/language/tokens.ts'
import { isFunctionName } from '../../src/functions/table.ts'
import { isOp } from '../../src/model/operations.ts'

export const TONES = ['plain', 'keyword', 'call', 'number', 'string', 'comment'] as const
type Tone = (typeof TONES)[number]

export interface Piece {
  start: number
  text: string
  tone: Tone
}

const OPENERS = ['secret', 'public', 'output', 'for', 'fn']
const JOINERS = ['in', 'using', 'bits']

/** One line, cut into pieces that cover it. The parser's own tokens decide, so the two agree. */
export function highlight(line: string): Piece[] {
  const tokens = tokenize(line)
  const pieces: Piece[] = []
  let done = 0
  const put = (end: number, tone: Tone): void => {
    if (end > done) pieces.push({ start: done, text: line.slice(done, end), tone })
    done = end
  }
  tokens.forEach((token, index) => {
    // The tokenizer drops comments, so one lies in the gap before the end.
    const comment = token.kind === 'end' ? line.indexOf('#', done) : -1
    put(comment < 0 ? token.start : comment, 'plain')
    put(token.end, token.kind === 'end' ? 'comment' : toneOf(tokens, index))
  })
  return pieces
}

function toneOf(tokens: Token[], index: number): Tone {
  const { kind, text } = tokens[index]
  if (kind === 'number' || kind === 'string') return kind
  if (kind === 'disabled') return 'comment'
  if (kind !== 'word') return 'plain'
  if (isKeyword(tokens, index)) return 'keyword'
  if (tokens[index + 1].text === '(') return isOp(text) || isFunctionName(text) ? 'call' : 'plain'
  if (text === 'pi') return 'number'
  const isSettingValue = index === 1 && isSettingName(tokens[0].text) && tokens[0].text !== 'keys'
  return isSettingValue ? 'string' : 'plain'
}

/** No word is reserved: it is a keyword only where the grammar reads it as one. */
export function isKeyword(tokens: Token[], index: number): boolean {
  const [previous, { text }, next] = [tokens[index - 1], tokens[index], tokens[index + 1]]
  if (!previous || previous.text === '{') {
    const startsStatement = next.kind !== 'symbol' || next.text === '['
    return startsStatement && (OPENERS.includes(text) || isSettingName(text))
  }
  return JOINERS.includes(text) && endsValue(tokens, index - 1)
}

/** Whether an operator or a joining word, rather than a value, can come after this token. */
export function endsValue(tokens: Token[], index: number): boolean {
  const { kind, text } = tokens[index]
  if (kind === 'word') return !isKeyword(tokens, index) || text === 'bits'
  return kind === 'number' || kind === 'string' || text === ')' || text === ']'
}
