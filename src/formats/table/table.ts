// Finds the table in a sheet: its heading, the rows that count, and those that do not.
import type { TableOptions } from '../../model/tables.ts'
import type { Doubt } from './doubt.ts'
import { readGrid, type Grid } from './grid.ts'
import { findHeading, hasData, isComment, type Heading } from './heading.ts'
import { commonest, nameKey, UNIT_SEPARATOR, type Row, type Sheet } from './row.ts'
import type { Book, Wanted } from './sheets.ts'
import { findTotals } from './totals.ts'

export type Omission = 'title' | 'note' | 'repeated headings' | 'total' | 'left out'

export interface Table {
  sheet: Sheet
  header: Row | null
  /** The data, with its totals. */
  grid: Grid
  /** The indices of the grid's rows that count. */
  counted: number[]
  /** Every row that is neither the heading nor counted, and why. */
  omitted: Map<Row, Omission>
  /** About the delimiter or the heading, on which all else depends. */
  layoutDoubt: Doubt | null
  totalsDoubt: Doubt | null
}

function noteFinder(rows: Row[], header: Row | null): (row: Row, at: number) => Omission | null {
  const keyOf = (row: Row): string => row.cells().map(nameKey).join()
  const headerKey = header && keyOf(header)
  const firstWidth = header?.joined.indexOf(UNIT_SEPARATOR)
  const opening = header?.joined.slice(0, 2).toLowerCase()
  const isRepeat = (row: Row): boolean =>
    row.joined.indexOf(UNIT_SEPARATOR) === firstWidth &&
    row.joined.slice(0, 2).toLowerCase() === opening &&
    keyOf(row) === headerKey
  // oxlint-disable-next-line no-control-regex -- It stands between cells.
  const isRule = ({ joined }: Row): boolean => /^\x1f?:?[-=]{3}[-=:+ \x1f]*$/.test(joined)
  const isAside = (row: Row): boolean =>
    row.filled === 1 && (isComment(row) || /^\(\d+ rows?\b/.test(row.joined))
  // Lone texts at the end are footnotes only where a blank row sets them apart.
  const lastData = rows.findLastIndex((row) => row.filled > 1 || hasData(row))
  const footnotes = rows.findIndex((row, at) => at > lastData && row.followsBlank)
  return (row, at) => {
    if (isRepeat(row)) return 'repeated headings'
    const isFootnote = footnotes > 0 && lastData >= 0 && at >= footnotes
    return isFootnote || isAside(row) || (at === 0 && isRule(row)) ? 'note' : null
  }
}

function assemble(sheet: Sheet, { header, start }: Heading, options: TableOptions): Table {
  const omitted = new Map<Row, Omission>()
  for (const row of sheet.rows.slice(0, start)) if (row !== header) omitted.set(row, 'title')
  const below = sheet.rows.slice(start)
  const asNote = noteFinder(below, header)
  const [first, last] = options.rows ?? [0, Infinity]
  const [skipped, kept] = [new Set(options.skip), new Set(options.keep)]
  const rows = below.filter((row, at) => {
    const isLeftOut = skipped.has(row.number) || row.number < first || row.number > last
    const omission = kept.has(row.number) ? null : isLeftOut ? 'left out' : asNote(row, at)
    if (omission) omitted.set(row, omission)
    return !omission
  })

  const widths = rows.slice(0, 1000).map((row) => row.width)
  const width =
    sheet.delimiter === null
      ? rows.reduce((widest, row) => Math.max(widest, row.width), header?.width ?? 0)
      : (header?.width ?? commonest(widths)[0])
  const grid = readGrid(rows, width, sheet.delimiter, options.decimal)
  const totals = options.rows ? null : findTotals(grid, options.keep ?? [])
  const counted: number[] = []
  rows.forEach((row, at) => (totals?.rows.has(at) ? omitted.set(row, 'total') : counted.push(at)))
  return {
    sheet,
    header,
    grid,
    counted,
    omitted,
    layoutDoubt: null,
    totalsDoubt: totals?.doubt ?? null,
  }
}

/** The last table of each sheet, which serves all the columns that a program reads from it. */
const tables = new WeakMap<Sheet, { key: string; table: Table }>()

export function findTable(book: Book, options: TableOptions, wanted: Wanted): Table {
  const { sheet, doubt } = book.sheet(options, wanted)
  const names = wanted?.filter((column) => typeof column === 'string') ?? []
  const heading = findHeading(sheet.rows, options, names)
  const key = JSON.stringify([heading.start, heading.header?.number, options])
  const known = tables.get(sheet)
  const table = known?.key === key ? known.table : assemble(sheet, heading, options)
  tables.set(sheet, { key, table })
  return { ...table, layoutDoubt: doubt ?? heading.doubt }
}
