// What a dialog shows of a table, and what the columns that are ticked in it would give.
import type { Column, TableChoice, TableOptions } from '../../model/tables.ts'
import type { Tensor } from '../../model/values.ts'
import { attempt, FileFault } from '../fault.ts'
import { numbersOf, numericColumns, settled, textsOf } from './columns.ts'
import { TableFault } from './doubt.ts'
import { nameKey, type Row } from './row.ts'
import type { Book } from './sheets.ts'
import { findTable, type Omission, type Table } from './table.ts'

export interface PreviewRow {
  number: number
  cells: string[]
  role: 'heading' | 'data' | Omission
  /** How many rows before it are not shown. */
  hiddenBefore: number
}

export interface TablePreview {
  sheetNames: string[]
  /** `key` is how `csv` asks for it: by name where that can be written and is its alone. */
  columns: { label: string; key: Column; numeric: boolean }[]
  /** The indices of all the columns of numbers, shown or not. */
  numericColumns: number[]
  /** The first and the last rows, and those that are left out or in doubt. */
  rows: PreviewRow[]
  rowCount: number
  omittedCount: number
}

/** Why the ticked columns cannot be read, and the ways out. */
export interface Obstacle {
  /** A sentence that lacks its subject. */
  finding: string
  choices: TableChoice[]
}

const [FIRST_ROWS, LAST_ROWS, SPECIAL_ROWS, SHOWN_COLUMNS, SHOWN_CHARACTERS] = [5, 3, 12, 200, 80]

export function obstacleOf(fault: FileFault): Obstacle {
  if (fault instanceof TableFault) return { finding: fault.finding, choices: fault.choices }
  return { finding: fault.message, choices: [] }
}

function columnsOf({ header, grid }: Table): TablePreview['columns'] {
  const titles = header?.cells() ?? []
  const keys = titles.map(nameKey)
  return grid.isNumeric.slice(0, SHOWN_COLUMNS).map((numeric, at) => {
    const title = titles.at(at)?.replace(/\s+/g, ' ') ?? ''
    const isOwn = keys.indexOf(keys[at]) === keys.lastIndexOf(keys[at])
    return {
      label: title.slice(0, SHOWN_CHARACTERS) || `Column ${at + 1}`,
      key: isOwn && /^[^"\\\p{Cc}]{1,80}$/u.test(title) ? title : at + 1,
      numeric,
    }
  })
}

function rowsOf(table: Table, width: number, doubtful: number[]): PreviewRow[] {
  const { sheet, header, grid, counted, omitted } = table
  const omissions = [...omitted.keys()]
  const shown = new Set<Row | null>([
    header,
    ...[...counted.slice(0, FIRST_ROWS), ...counted.slice(-LAST_ROWS)].map((at) => grid.rows[at]),
    ...omissions.slice(0, SPECIAL_ROWS),
    ...omissions.slice(-LAST_ROWS),
  ])
  const numbers = new Set(doubtful)
  const rows: PreviewRow[] = []
  let hiddenBefore = 0
  for (const row of sheet.rows) {
    if (!shown.has(row) && !numbers.has(row.number)) {
      hiddenBefore++
      continue
    }
    const cells = row.cells()
    rows.push({
      number: row.number,
      cells: Array.from({ length: width }, (_, at) =>
        (cells.at(at) ?? '').slice(0, SHOWN_CHARACTERS),
      ),
      role: row === header ? 'heading' : (omitted.get(row) ?? 'data'),
      hiddenBefore,
    })
    hiddenBefore = 0
  }
  return rows
}

/** The table as a dialog finds it: no name is taken on trust to settle a doubt. */
export const previewedTable = (book: Book, options: TableOptions): Table =>
  findTable(book, options, [1])

export function pickColumns(table: Table, columns: number[]): Tensor | Obstacle {
  const matrix = attempt(() => numbersOf(settled(table), columns))
  return matrix instanceof FileFault ? obstacleOf(matrix) : matrix
}

export function pickTexts(table: Table, column: number): string[] | Obstacle {
  const texts = attempt(() => textsOf(settled(table), column))
  return texts instanceof FileFault ? obstacleOf(texts) : texts
}

export function previewTable(
  book: Book,
  table: Table,
  options: TableOptions,
  obstacle: Obstacle | null,
): TablePreview {
  const columns = columnsOf(table)
  const doubtful = obstacle?.choices.flatMap(({ options: { skip = [] } }) => skip) ?? []
  const listed = [...doubtful.slice(0, SPECIAL_ROWS), ...(options.keep ?? [])]
  return {
    sheetNames: book.sheetNames,
    columns,
    numericColumns: numericColumns(table),
    rows: rowsOf(table, columns.length, listed),
    rowCount: table.counted.length,
    omittedCount: table.omitted.size,
  }
}
