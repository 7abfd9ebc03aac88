import { clear, scalar, type Value } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

export const csv: FunctionDefinition = {
  group: 'Data',
  operands: ['file', 'column'],
  schemes: ALL_SCHEMES,
  help: 'A column of a table; a list of columns gives a matrix.',
  build(builder, [file, columns]) {
    const column = (value: Value): string | number =>
      value.kind === 'text' ? value.text : builder.countOf(value, 'A column number', 1)
    const wanted =
      columns.kind === 'list'
        ? columns.items.map(column)
        : columns.kind === 'clear' && columns.shape.length > 0
          ? Array.from(columns.values, (value) => column(scalar(value)))
          : column(columns)
    const table = builder.reader.table(builder.textOf(file, 'The file name'), wanted)
    if ('problem' in table) refuse(table.problem, builder.span, table.message)
    builder.reserve(table.values.length, LIMITS.fileDataLength)
    return clear(table.shape, table.values)
  },
}
