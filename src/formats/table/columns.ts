// Takes columns from a table, or says which cell is in the way.
import { realPart, type Scalar } from '../../math/scalar.ts'
import { plural } from '../../model/figures.ts'
import type { Column, TableOptions } from '../../model/tables.ts'
import type { Tensor } from '../../model/values.ts'
import { FileFault } from '../fault.ts'
import { checkLength, tensorOf } from '../tensor.ts'
import { badRows, Doubt } from './doubt.ts'
import { EMPTY, NUMBER } from './grid.ts'
import { readingsOf } from './numbers.ts'
import { nameKey, quoted, type Row } from './row.ts'
import type { Book } from './sheets.ts'
import { findTable, type Table } from './table.ts'

function indexOf({ header, grid: { width } }: Table, column: Column): number {
  if (typeof column === 'number') {
    if (column <= width) return column - 1
    throw new FileFault(`has ${plural(width, 'column')}, so there is no column ${column}.`)
  }
  const key = nameKey(column)
  const places = header?.cells().flatMap((cell, at) => (nameKey(cell) === key ? at + 1 : [])) ?? []
  if (places.length === 1) return places[0] - 1
  throw new FileFault(
    `has the name ${quoted(column)} more than once in row ${header?.number}. Ask for column ${places[0]} or ${places[1]} by its number.`,
  )
}

/** The columns of numbers, without the row numbers that pandas and R write under no name. */
export function numericColumns({ header, grid, counted }: Table): number[] {
  const isIndex =
    header?.cells()[0] === '' &&
    counted.every((row) => Number.isInteger(grid.values[row * grid.width]))
  return grid.isNumeric.flatMap((is, column) => (is && !(isIndex && column === 0) ? column : []))
}

/**
 * A row with too many cells has pushed some to the right, and one with too few may have pulled
 * some to the left. Only the columns from `optional` on may be missing at the end of a row.
 */
function checkWidths({ sheet: { delimiter }, grid, counted }: Table, optional: number): void {
  if (delimiter === null) return
  const isLong = (row: Row): boolean =>
    row.width > grid.width && row.cells().slice(grid.width).some(Boolean)
  const odd = counted
    .map((at) => grid.rows[at])
    .filter((row) => row.width < optional || isLong(row))
  if (odd.length === 0) return
  const [{ width, number }] = odd
  const found = `has ${plural(width, 'cell')} in row ${number}, but the table has ${plural(grid.width, 'column')}`
  const finding =
    width < optional
      ? `${found}, and there is no telling which cell is missing.`
      : `${found}. A cell that contains ${quoted(delimiter)} needs quotation marks around it.`
  throw badRows(
    finding,
    odd.map((row) => row.number),
  )
}

/** Throws a FileFault unless the table has a clear layout and some data. */
export function settled(table: Table): Table {
  if (table.layoutDoubt) throw table.layoutDoubt
  if (table.counted.length === 0) throw new FileFault('has no rows of data.')
  return table
}

function placeOf({ header }: Table, row: Row, column: number): string {
  const name = header?.cells()[column]
  return `row ${row.number}, column ${name ? quoted(name) : column + 1}`
}

function checkCells(table: Table, columns: number[], isGood: (kind: number) => boolean): void {
  const { grid, counted } = table
  const badColumn = (at: number): number | undefined =>
    columns.find((column) => !isGood(grid.kinds[at * grid.width + column]))
  const bad = counted.filter((at) => badColumn(at) !== undefined)
  const column = bad.length > 0 ? badColumn(bad[0]) : undefined
  if (column === undefined) return
  const row = grid.rows[bad[0]]
  const finding =
    grid.kinds[bad[0] * grid.width + column] === EMPTY
      ? `has an empty cell in ${placeOf(table, row, column)}.`
      : `has ${quoted(row.cells()[column])} in ${placeOf(table, row, column)}, which is not a number.`
  throw badRows(
    finding,
    bad.map((at) => grid.rows[at].number),
  )
}

function checkMark(table: Table, column: number): void {
  const row = table.grid.unclear.get(column)
  if (!row) return
  const cell = row.cells()[column]
  const { '.': point, ',': comma } = readingsOf(cell)
  const shown = (value: Scalar | null): number => realPart(value ?? NaN)
  const [small, large] = [point, comma].map(shown).sort((a, b) => Math.abs(a) - Math.abs(b))
  throw new Doubt(`${quoted(cell)} in ${placeOf(table, row, column)} may be ${small} or ${large}`, [
    { label: String(shown(point)), options: { decimal: '.' } },
    { label: String(shown(comma)), options: { decimal: ',' } },
  ])
}

/** The given columns of the rows that count, as a matrix. Throws a FileFault. */
export function numbersOf(table: Table, columns: number[]): Tensor {
  const { grid, counted } = table
  if (columns.length === 0) throw new FileFault('has no column of numbers.')
  checkLength(counted.length * columns.length)
  checkWidths(table, grid.isNumeric.lastIndexOf(true) + 1)
  for (const column of columns) checkMark(table, column)
  if (table.totalsDoubt) throw table.totalsDoubt
  checkCells(table, columns, (kind) => kind === NUMBER)

  const values = new Float64Array(counted.length * columns.length)
  const exact = new Map<number, bigint>()
  let next = 0
  for (const at of counted) {
    for (const column of columns) {
      const place = at * grid.width + column
      const large = grid.exact.size > 0 ? grid.exact.get(place) : undefined
      if (large !== undefined) exact.set(next, large)
      values[next++] = grid.values[place]
    }
  }
  return tensorOf([counted.length, columns.length], values, exact)
}

/** One column as a vector; a list of them, or with null all that hold numbers, as a matrix. */
export function readColumns(
  book: Book,
  wanted: Column | Column[] | null,
  options: TableOptions,
): Tensor {
  const list = wanted === null ? null : [wanted].flat()
  const table = settled(findTable(book, options, list))
  const matrix = numbersOf(
    table,
    list?.map((column) => indexOf(table, column)) ?? numericColumns(table),
  )
  return wanted === null || Array.isArray(wanted) ? matrix : { ...matrix, shape: [matrix.shape[0]] }
}

/** One column of the rows that count, as it is written. Throws a FileFault. */
export function textsOf(table: Table, column: number): string[] {
  const { grid, counted } = table
  const isUsed = (other: number): boolean =>
    counted.some((at) => grid.kinds[at * grid.width + other] !== EMPTY)
  checkWidths(table, grid.isNumeric.findLastIndex((_, other) => isUsed(other)) + 1)
  if (table.totalsDoubt) throw table.totalsDoubt
  checkCells(table, [column], (kind) => kind !== EMPTY)
  return counted.map((at) => grid.rows[at].cells()[column])
}

export function readTexts(book: Book, wanted: Column, options: TableOptions): string[] {
  const table = settled(findTable(book, options, [wanted]))
  return textsOf(table, indexOf(table, wanted))
}
