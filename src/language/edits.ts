import type { Span } from '../model/diagnostic.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { parse } from './parser.ts'
import {
  DISABLED_MARK,
  SETTINGS,
  type Program,
  type SettingName,
  type StatementOf,
} from './syntax.ts'

// Edits change spans of the text, so the user's comments and layout stay.

export interface TextEdit {
  start: number
  end: number
  text: string
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let [edited, done] = ['', 0]
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    edited += text.slice(done, edit.start) + edit.text
    done = edit.end
  }
  return edited + text.slice(done)
}

export const textOf = (text: string, { start, end }: Span): string => text.slice(start, end)

const DISABLED_MARKS = new RegExp(String.raw`(?<=^[ \t\ufeff]*)${DISABLED_MARK}`, 'gm')

/** The text with every disabled line switched on, and everything at the offset that it had. */
export const withDisabledLines = (text: string): string =>
  text.replace(DISABLED_MARKS, ' '.repeat(DISABLED_MARK.length))

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n')

/** The whole lines that a span touches, with the comment and the line end after it. */
export function wholeLines(text: string, span: Span): { start: number; end: number } {
  let start = span.start
  while (start > 0 && !'\r\n\ufeff'.includes(text[start - 1])) start--
  const rest = /[^\r\n]*(\r\n?|\n)?/y
  rest.lastIndex = span.end
  return { start, end: span.end + (rest.exec(text)?.[0].length ?? 0) }
}

/** An edit that puts `line` at `offset`, which is the start of a line or the end of the text. */
export function insertLine(text: string, offset: number, line: string): TextEdit {
  const lineEnd = lineEndOf(text)
  const before = offset > 0 && !'\r\n\ufeff'.includes(text[offset - 1]) ? lineEnd : ''
  return { start: offset, end: offset, text: before + line + lineEnd }
}

export function findSetting(
  { statements }: Program,
  name: SettingName,
  keySet = MAIN_KEY_SET,
): StatementOf<'setting'> | undefined {
  return statements
    .filter((statement) => statement.kind === 'setting')
    .find((setting) => setting.name === name && (setting.using?.text ?? MAIN_KEY_SET) === keySet)
}

/** Writes a setting such as `degree 8192`, in its place or in the usual order. Null removes it. */
export function setSetting(
  text: string,
  name: SettingName,
  value: string | null,
  keySet = MAIN_KEY_SET,
): string {
  const program = parse(text)
  const existing = findSetting(program, name, keySet)
  if (value === null) {
    if (!existing) return text
    const lines = wholeLines(text, existing.span)
    const remark = text.slice(existing.span.end, lines.end).trimStart()
    return applyEdits(text, [{ ...lines, text: remark }])
  }
  const line = `${name} ${value}${keySet === MAIN_KEY_SET ? '' : ` using ${keySet}`}`
  if (existing) return applyEdits(text, [{ ...existing.span, text: line }])
  return applyEdits(text, [insertLine(text, settingOffset(program, name, keySet), line)])
}

/** Where a new line of this setting belongs. */
function settingOffset(program: Program, name: SettingName, keySet = MAIN_KEY_SET): number {
  const { text, statements } = program
  const order = Object.keys(SETTINGS)
  const rank = keySet === MAIN_KEY_SET ? order.indexOf(name) : Infinity
  const previous = statements.findLast(
    (statement) => statement.kind === 'setting' && order.indexOf(statement.name) <= rank,
  )
  if (previous) return wholeLines(text, previous.span).end
  return statements.length > 0 ? wholeLines(text, statements[0].span).start : text.length
}
