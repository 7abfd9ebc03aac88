import * as views from '../circuit/views.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import { describeShape, lengthOf } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'
import { writtenShape } from './operands.ts'

export const reshape: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'shape'],
  schemes: ALL_SCHEMES,
  help: 'The same values, row by row, in another shape. One length may be -1, for the rest.',
  build(builder, [x, sizes]) {
    const [from, written] = [builder.shapeOf(x), writtenShape(builder, sizes, -1)]
    const given = written.filter((size) => size > 0)
    if (written.includes(0) || given.length < written.length - 1)
      refuse('type', builder.span, 'Each length must be at least 1, and only one may be -1.')
    const rest = Math.max(1, Math.floor(lengthOf(from) / lengthOf(given)))
    const to = written.map((size) => (size < 0 ? rest : size))
    if (lengthOf(from) !== lengthOf(to)) {
      const message = `reshape keeps every value, but ${describeShape(from)} has ${lengthOf(from)} and ${describeShape(to)} has ${lengthOf(to)}.`
      refuse('type', builder.span, message)
    }
    return views.reshape(builder, x, to)
  },
}
