import { textOf, usesOf, type Part, type Snippet } from '../module/snippet.ts'

// The layout that every language shares.

export const WIDTH = 100

/** One line of generated code. */
export interface Line {
  text: string
  uses?: readonly string[]
  /** The steps of the plan that it carries out. */
  steps?: readonly number[]
}

export function linesOf(part: Part): Line[] {
  const uses = usesOf([part])
  return textOf(part)
    .split('\n')
    .map((text, i) => (i === 0 ? { text, uses } : { text }))
}

export const contentOf = (lines: Line[]): string => lines.map(({ text }) => `${text}\n`).join('')

export const indentBy = (margin: string, lines: Line[]): Line[] =>
  lines.map((line) => ({ ...line, text: line.text && margin + line.text }))

/** The parts that have any lines, with so many blank lines between them. */
export const apart = (blanks: number, parts: Line[][]): Line[] =>
  parts
    .filter((part) => part.length > 0)
    .flatMap((part, i) => (i === 0 ? part : [...linesOf('\n'.repeat(blanks - 1)), ...part]))

/** As many words to a line as fit in `width`. */
export function fill(words: string[], width: number): string[] {
  const rows: string[] = []
  for (const word of words) {
    const last = rows.length - 1
    if (last >= 0 && rows[last].length + word.length < width) rows[last] += ` ${word}`
    else rows.push(word)
  }
  return rows
}

export interface Bracketing {
  /** Many items to a line, where one line is too few. */
  packed?: boolean
  room?: number
  /** Between the brackets and the items of a single line. */
  padding?: string
  /** False where a comma may not follow the last item. */
  trailing?: boolean
}

/** Items between brackets: on one line if they fit, else indented on lines of their own. */
export function bracketed(
  indent: string,
  [open, close]: [Part, Part],
  items: readonly Part[],
  { packed = false, room = 76, padding = '', trailing = true }: Bracketing = {},
): Snippet {
  const uses = usesOf([open, close, ...items])
  const texts = items.map(textOf)
  const inside = texts.length > 0 ? padding + texts.join(', ') + padding : ''
  const oneLine = textOf(open) + inside + textOf(close)
  const isFlat = !inside.includes('\n')
  if (inside === '' || (isFlat && oneLine.length <= room)) return { text: oneLine, uses }
  const entries = texts.map((text, i) => (trailing || i < texts.length - 1 ? `${text},` : text))
  const rows =
    packed && isFlat ? fill(entries, WIDTH - 16) : entries.flatMap((entry) => entry.split('\n'))
  const text = [textOf(open), ...rows.map((row) => indent + row), textOf(close)].join('\n')
  return { text, uses }
}
