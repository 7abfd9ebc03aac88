/** By name, or by number from 1. */
export type Column = string | number

/** What a program can say about a table. Rows are numbered as a spreadsheet shows them. */
export interface TableOptions {
  sheet?: string
  /** The row of headings; 0 for none. */
  header?: number
  /** The first and the last row that count. No totals are looked for among them. */
  rows?: [first: number, last: number]
  /** Rows that do not count. */
  skip?: number[]
  /** Rows that count, although they look like totals. */
  keep?: number[]
  /** One character, "tab", or "none" for a single column. */
  delimiter?: string
  decimal?: '.' | ','
}

/** One way to read an ambiguous table. */
export interface TableChoice {
  /** Completes "It means …", such as "two columns". */
  label: string
  options: TableOptions
}

/** The options with a choice made. A row that it skips is no longer kept, and the other way round. */
export function withChoice(options: TableOptions, choice: TableOptions): TableOptions {
  const merged = (own: 'skip' | 'keep', other: 'skip' | 'keep'): number[] => {
    const stay = (options[own] ?? []).filter((row) => !choice[other]?.includes(row))
    return [...new Set([...stay, ...(choice[own] ?? [])])].sort((a, b) => a - b)
  }
  return { ...options, ...choice, skip: merged('skip', 'keep'), keep: merged('keep', 'skip') }
}

/** The options as the named arguments of a call, such as `header: 2`. */
export function writeTableOptions(options: TableOptions): string[] {
  const { sheet, header, rows, skip = [], keep = [], delimiter, decimal } = options
  const list = (numbers: number[]): string | false =>
    numbers.length > 0 && (numbers.length === 1 ? String(numbers[0]) : `[${numbers.join(', ')}]`)
  const written = {
    sheet: sheet !== undefined && writeText(sheet),
    delimiter: delimiter !== undefined && writeText(delimiter),
    decimal: decimal !== undefined && writeText(decimal),
    header: header !== undefined && String(header),
    rows: rows !== undefined && rows.join('..'),
    skip: list(skip),
    keep: list(keep),
  }
  return Object.entries(written).flatMap(([name, value]) => (value ? `${name}: ${value}` : []))
}

/** A string of the language has no escapes, so the readers take ' where a name has ". */
export const writeText = (text: string): string =>
  text.includes('"') && !text.includes("'") ? `'${text}'` : `"${text.replaceAll('"', "'")}"`

/** Whether `writeText` gives just this text. Data must, since it is compared exactly. */
export const isQuotable = (text: string): boolean =>
  !/[\r\n]/.test(text) && !(text.includes('"') && text.includes("'"))

export const writeColumn = (column: Column): string =>
  typeof column === 'string' ? writeText(column) : String(column)
