import type { CircuitBuilder } from '../circuit/builder.ts'
import { clear, scalar, type Value } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { Column } from '../model/tables.ts'
import type { FunctionDefinition } from './definition.ts'
import { columnOf, TABLE_OPTIONS, tableOptionsOf } from './table-operands.ts'

function columnsOf(builder: CircuitBuilder, columns: Value): Column | Column[] {
  if (columns.kind === 'list') return columns.items.map((item) => columnOf(builder, item))
  if (columns.kind !== 'clear' || columns.shape.length === 0) return columnOf(builder, columns)
  return Array.from(columns.values, (value) => columnOf(builder, scalar(value)))
}

export const csv: FunctionDefinition = {
  group: 'Data',
  operands: ['file', 'column?'],
  options: TABLE_OPTIONS,
  schemes: ALL_SCHEMES,
  help: 'A column of a CSV file or a workbook. A list of columns gives a matrix, and so does none: all columns of numbers.',
  words: 'table spreadsheet excel xlsx read file',
  build(builder, operands, options) {
    const columns = operands.at(1)
    const table = builder.reader.table(
      builder.textOf(operands[0], 'The file name'),
      columns ? columnsOf(builder, columns) : null,
      tableOptionsOf(builder, options),
    )
    if ('problem' in table) refuse(table.problem, builder.span, table.message)
    builder.reserve(table.values.length, LIMITS.fileDataLength)
    return clear(table.shape, table.values)
  },
}
