import * as views from '../circuit/views.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'
import { countsOf } from './operands.ts'

export const fill: FunctionDefinition = {
  group: 'Data',
  operands: ['value', 'count'],
  schemes: ALL_SCHEMES,
  help: 'One value, repeated; a list of lengths gives an array.',
  build(builder, [item, sizes]) {
    if (builder.shapeOf(item).length > 0)
      refuse('type', builder.span, 'fill repeats one number, not a list.')
    return views.broadcast(builder, item, countsOf(builder, sizes, 'The count', 1))
  },
}
