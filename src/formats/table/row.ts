/** No cell holds this character, so as a delimiter it leaves a row in one piece. */
export const UNIT_SEPARATOR = '\x1f'

/** A row that is not blank. Its cells lie in one string, at a fifth of the memory of a list. */
export class Row {
  /** As a spreadsheet numbers it. */
  readonly number: number
  readonly joined: string
  /** How many cells it has, and how many of those are not empty. */
  readonly width: number
  readonly filled: number
  readonly followsBlank: boolean

  constructor(number: number, cells: string[], previous: Row | undefined) {
    this.number = number
    this.joined = cells.join(UNIT_SEPARATOR)
    this.width = cells.length
    this.filled = cells.reduce((count, cell) => count + Number(cell !== ''), 0)
    this.followsBlank = previous !== undefined && previous.number + 1 < number
  }

  /** Trimmed, and split anew at each call. */
  cells(): string[] {
    return this.joined.split(UNIT_SEPARATOR)
  }
}

export function addRow(rows: Row[], number: number, rawCells: string[]): void {
  const row = new Row(
    number,
    rawCells.map((cell) => cell.trim()),
    rows.at(-1),
  )
  if (row.filled > 0) rows.push(row)
}

/** The rows of a text file under one delimiter, or of one sheet of a workbook. */
export interface Sheet {
  rows: Row[]
  /** Null in a workbook, whose cells cannot slip and whose numbers have a decimal point. */
  delimiter: string | null
}

/** The commonest of some counts, the larger on a tie, and how often it occurs. */
export function commonest(counts: number[]): [count: number, times: number] {
  const times = new Map<number, number>()
  for (const count of counts) times.set(count, (times.get(count) ?? 0) + 1)
  return [...times].reduce((a, b) => ((b[1] - a[1] || b[0] - a[0]) > 0 ? b : a), [0, 0])
}

/** A user's text for a message: quoted, and cut where it is long. */
export const quoted = (cell: string): string =>
  JSON.stringify(cell.length > 40 ? `${cell.slice(0, 40)}…` : cell)

/** Names are compared by this. */
export const nameKey = (name: string): string =>
  name.normalize('NFKC').replaceAll('"', "'").replace(/\s+/g, ' ').trim().toLowerCase()
