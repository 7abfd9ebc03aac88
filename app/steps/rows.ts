import { textOf, wholeLines } from '../../src/language/edits.ts'
import { lineAt, startWithComments } from '../../src/language/statement-edits.ts'
import type { Program, Statement, StatementOf } from '../../src/language/syntax.ts'

/** One line of the step list. A loop takes a row for its head, one for each step, and one for its end. */
export interface Row {
  statement: Statement
  part: 'whole' | 'head' | 'end'
  /** The same for the same statement after other lines have changed. */
  id: string
  line: number
  lastLine: number
  depth: number
  /** The stretch of the program that the row stands for. */
  start: number
  end: number
  text: string
}

/** Whether the head, each step and the closing brace have lines of their own. */
function isLaidOut(text: string, { span, over, body }: StatementOf<'for'>): boolean {
  const firstInside = body[0]?.span.start ?? span.end - 1
  const lastInside = body.at(-1)?.span.end ?? over.span.end
  const breaks = (from: number, to: number): boolean => /[\r\n]/.test(text.slice(from, to))
  const isClosed = text[span.end - 1] === '}'
  return isClosed && breaks(over.span.end, firstInside) && breaks(lastInside, span.end - 1)
}

const commentText = (lines: string): string => lines.replace(/^\s*#+ ?/gm, '').trim()

function buildRows({ text, statements }: Program): Row[] {
  const rows: Row[] = []
  const seen = new Map<string, number>()

  function add(
    statement: Statement,
    part: Row['part'],
    depth: number,
    from: number,
    end: number,
  ): void {
    const span = { ...statement.span, start: from, end }
    const shown = statement.kind === 'disabled' ? statement.text : textOf(text, span)
    seen.set(shown, (seen.get(shown) ?? 0) + 1)
    const lineOf = (offset: number): number =>
      offset === statement.span.start
        ? span.line
        : span.line + lineAt(text.slice(statement.span.start, offset), Infinity) - 1
    rows.push({
      statement,
      part,
      id: `${seen.get(shown)}:${shown}`,
      line: lineOf(from),
      lastLine: lineOf(end),
      depth,
      start: from,
      end,
      text: shown,
    })
  }

  function addAll(block: Statement[], depth: number): void {
    for (const statement of block) {
      const { start, end } = statement.span
      if (statement.kind === 'for' && isLaidOut(text, statement)) {
        add(statement, 'head', depth, start, text.indexOf('{', statement.over.span.end) + 1)
        addAll(statement.body, depth + 1)
        add(statement, 'end', depth, end - 1, end)
      } else if (statement.kind !== 'setting') add(statement, 'whole', depth, start, end)
    }
  }

  addAll(statements, 0)
  return rows
}

const built = new WeakMap<Program, Row[]>()

/** Every statement but the settings, which have panels of their own. */
export function rowsOf(program: Program): Row[] {
  const rows = built.get(program) ?? buildRows(program)
  built.set(program, rows)
  return rows
}

export function commentsOf(
  { text }: Program,
  { start, end, line }: Row,
): { above: string; beside: string } {
  const lines = wholeLines(text, { start, end, line })
  return {
    above: commentText(text.slice(startWithComments(text, { start, end, line }), lines.start)),
    beside: commentText(text.slice(end, lines.end)),
  }
}

export function rowOnLine(rows: Row[], line: number): Row | undefined {
  let [low, high] = [0, rows.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (rows[middle].lastLine < line) low = middle + 1
    else high = middle
  }
  return rows[low]?.line <= line ? rows[low] : undefined
}

/** The start of the line before a row and its comments, or of the line after it. */
export function offsetBeside({ text }: Program, row: Row, side: 'above' | 'below'): number {
  const span = { start: row.start, end: row.end, line: row.line }
  return side === 'above' ? startWithComments(text, span) : wholeLines(text, span).end
}

/** The row that a statement would pass in moving one place; a loop moves as a whole. */
export function neighbour(rows: Row[], row: Row, side: 'above' | 'below'): Row | undefined {
  if (side === 'above') return rows[rows.indexOf(row) - 1]
  return rows[rows.findLastIndex(({ statement }) => statement === row.statement) + 1]
}

/** The last line that must run for this row to be done: for a row in a loop, all of the loop. */
export function lastLineToRun(rows: Row[], row: Row): number {
  const ends = ({ depth, part, line }: Row): boolean =>
    line >= row.line && depth === 0 && part !== 'head'
  return (rows.find(ends) ?? row).lastLine
}

/** The comment above an opening setting, which no row shows: its first line, and the rest. */
export function introOf({ text, statements: [first] }: Program): [string, string] | null {
  const comment = first?.kind === 'setting' && commentText(text.slice(0, first.span.start))
  if (!comment) return null
  const [title, ...rest] = comment.split(/\r?\n/)
  return [title, rest.join(' ')]
}

/** Whether the program has nothing but settings. */
export const isBlank = ({ statements }: Program): boolean =>
  statements.every(({ kind }) => kind === 'setting')

const SHORTEST_FOLDED_RUN = 4

const readsPublicFile = ({ statement }: Row): boolean =>
  statement.kind === 'data' &&
  !statement.secret &&
  statement.value.kind === 'call' &&
  ['csv', 'npy'].includes(statement.value.callee.text)

/** For each row in a long run of public values from files, such as a model's weights: that run. */
export function runsOfWeights(rows: Row[]): Map<Row, Row[]> {
  const runs: Row[][] = [[]]
  for (const row of rows) {
    if (readsPublicFile(row)) runs[runs.length - 1].push(row)
    else if (runs[runs.length - 1].length > 0) runs.push([])
  }
  const long = runs.filter(({ length }) => length >= SHORTEST_FOLDED_RUN)
  return new Map(long.flatMap((run) => run.map((row) => [row, run] as const)))
}
