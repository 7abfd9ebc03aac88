// What `csv` and `text` can be told about a table.
import type { CircuitBuilder } from '../circuit/builder.ts'
import { scalar, type Value } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import type { Column, TableOptions } from '../model/tables.ts'
import type { Options } from './definition.ts'

export const TABLE_OPTIONS: Record<keyof TableOptions, string> = {
  sheet: 'first',
  header: 'auto',
  rows: 'all',
  skip: 'none',
  keep: 'none',
  delimiter: 'auto',
  decimal: 'auto',
}

export const columnOf = (builder: CircuitBuilder, value: Value): Column =>
  value.kind === 'text' ? value.text : builder.countOf(value, 'A column number', 1)

const rowsOf = (builder: CircuitBuilder, value: Value): number[] =>
  Array.from(builder.clearOf(value, 'A row number').values, (row) =>
    builder.countOf(scalar(row), 'A row number', 1),
  )

function spanOf(builder: CircuitBuilder, value: Value): TableOptions['rows'] {
  const rows = rowsOf(builder, value)
  if (rows.some((row, at) => row !== rows[0] + at)) {
    refuse('type', builder.span, 'rows takes a run such as 2..9. Leave single rows out with skip.')
  }
  return [rows[0], rows[0] + rows.length - 1]
}

function delimiterOf(builder: CircuitBuilder, value: Value): string {
  const delimiter = builder.textOf(value, 'The delimiter').replace('\\t', 'tab')
  if (/^(?:[^\p{L}\p{N}]|tab|none)$/u.test(delimiter)) return delimiter
  return refuse('type', builder.span, 'The delimiter is one sign such as ";", or "tab" or "none".')
}

function decimalOf(builder: CircuitBuilder, value: Value): TableOptions['decimal'] {
  const mark = builder.textOf(value, 'The decimal mark')
  if (mark === '.' || mark === ',') return mark
  return refuse('type', builder.span, 'The decimal mark is "." or ",".')
}

export function tableOptionsOf(builder: CircuitBuilder, options: Options): TableOptions {
  const { sheet, header, rows, skip, keep, delimiter, decimal } = options
  return {
    sheet: sheet && builder.textOf(sheet, 'The sheet'),
    header: header && builder.countOf(header, 'The row of headings', 0),
    rows: rows && spanOf(builder, rows),
    skip: skip && rowsOf(builder, skip),
    keep: keep && rowsOf(builder, keep),
    delimiter: delimiter && delimiterOf(builder, delimiter),
    decimal: decimal && decimalOf(builder, decimal),
  }
}
