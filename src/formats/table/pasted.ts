// Cells that are pasted into a form, read as a file with the same text would be.
import { plural } from '../../model/figures.ts'
import type { TableOptions } from '../../model/tables.ts'
import type { Tensor } from '../../model/values.ts'
import { attempt, FileFault } from '../fault.ts'
import { numericColumns } from './columns.ts'
import { EMPTY } from './grid.ts'
import { obstacleOf, pickColumns, previewedTable, type Obstacle } from './preview.ts'
import { openDelimited } from './sheets.ts'
import type { Table } from './table.ts'

export interface Pasted {
  matrix: Tensor
  /** What is not part of it, such as "row 5 (total)". */
  leftOut: string[]
}

const MAX_LISTED = 4

const isUsed = ({ grid }: Table, column: number): boolean =>
  grid.rows.some((_, row) => grid.kinds[row * grid.width + column] !== EMPTY)

function leftOutOf(table: Table, columns: number[]): string[] {
  const { header, omitted, grid } = table
  const rows = [...omitted].map(([{ number }, why]) => `row ${number} (${why})`)
  const others = grid.isNumeric.filter(
    (_, column) => !columns.includes(column) && isUsed(table, column),
  )
  return [
    ...(header ? [`row ${header.number} (headings)`] : []),
    ...rows.slice(0, MAX_LISTED),
    ...(rows.length > MAX_LISTED ? [plural(rows.length - MAX_LISTED, 'more row')] : []),
    ...(others.length > 0 ? [`${plural(others.length, 'column')} of labels`] : []),
  ]
}

export function readPasted(text: string, options: TableOptions): Pasted | Obstacle {
  const table = attempt(() =>
    previewedTable(openDelimited(new TextEncoder().encode(text)), options),
  )
  if (table instanceof FileFault) return obstacleOf(table)
  const numeric = numericColumns(table)
  // An empty column between numbers is a gap, which must not close unseen.
  const columns = table.grid.isNumeric.flatMap((isNumeric, column) => {
    const isBetween = column >= numeric[0] && column <= numeric[numeric.length - 1]
    return isBetween && (isNumeric || !isUsed(table, column)) ? column : []
  })
  const matrix = pickColumns(table, columns)
  return 'finding' in matrix ? matrix : { matrix, leftOut: leftOutOf(table, columns) }
}
