import { scalar } from '../circuit/values.ts'
import * as views from '../circuit/views.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import { describeShape } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'
import { axisOf } from './operands.ts'

export const transpose: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'axes?'],
  schemes: ALL_SCHEMES,
  help: 'A matrix with its rows as columns. An array gets its axes in the given order, or reversed.',
  build(builder, [x, axes]) {
    const shape = builder.shapeOf(x)
    if (!axes) return views.transpose(builder, x, [...shape.keys()].reverse())
    const { values } = builder.clearOf(axes, 'The axes')
    const order = Array.from(values, (axis) => axisOf(builder, x, scalar(axis)))
    if (order.length !== shape.length || new Set(order).size < shape.length)
      refuse(
        'type',
        builder.span,
        `The list must name each of the ${shape.length} axes of ${describeShape(shape)} once.`,
      )
    return views.transpose(builder, x, order)
  },
}
