import { textsOf } from '../circuit/text.ts'
import { refuse } from '../model/diagnostic.ts'
import type { FunctionDefinition } from './definition.ts'
import { columnOf, TABLE_OPTIONS, tableOptionsOf } from './table-operands.ts'

export const text: FunctionDefinition = {
  group: 'Data',
  operands: ['file', 'column'],
  options: TABLE_OPTIONS,
  schemes: ['bfv', 'bgv'],
  help: 'A column of a CSV file or a workbook as text, for ==, isin and groupsum.',
  words: 'table spreadsheet excel names strings category label',
  build(builder, [file, column], options) {
    const texts = builder.reader.texts(
      builder.textOf(file, 'The file name'),
      columnOf(builder, column),
      tableOptionsOf(builder, options),
    )
    if ('problem' in texts) refuse(texts.problem, builder.span, texts.message)
    builder.reserve(texts.length)
    return textsOf(builder, [texts.length], texts)
  },
}
