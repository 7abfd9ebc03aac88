import { applyEdits, textOf } from './edits.ts'
import type { Program, StatementOf } from './syntax.ts'

/** Turns a server's line into a client line, or back. On the server a range becomes a claim. */
export function moveToOtherSide({ text }: Program, statement: StatementOf<'assign'>): string {
  const { span, name, value, range, client } = statement
  const word = { start: span.start, end: name.span.start, text: client ? '' : 'client ' }
  if (!range) return applyEdits(text, [word])
  const ends = range.kind === 'binary' ? [range.left, range.right] : [range]
  const claim = `within(${[value, ...ends].map((part) => textOf(text, part.span)).join(', ')})`
  return applyEdits(text, [word, { start: value.span.start, end: range.span.end, text: claim }])
}
