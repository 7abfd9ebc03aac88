import * as arithmetic from '../circuit/arithmetic.ts'
import * as arrays from '../circuit/arrays.ts'
import type { CircuitBuilder } from '../circuit/builder.ts'
import type { Value } from '../circuit/values.ts'
import * as views from '../circuit/views.ts'
import { aroundAxis } from '../math/indexing.ts'
import { refuse } from '../model/diagnostic.ts'
import { lengthOf } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'
import { optionalAxis } from './operands.ts'

/** The greatest or least value along an axis. On a secret it is a tournament of pairs. */
export function extreme(
  builder: CircuitBuilder,
  fn: 'max' | 'min',
  x: Value,
  axis: number | null,
): Value {
  if (!builder.isSecret(x)) return arrays.order(builder, fn, x, axis)
  const shape = builder.shapeOf(x)
  const along = axis ?? 0
  let rest = axis === null ? views.reshape(builder, x, [lengthOf(shape)]) : x
  for (let { count } = aroundAxis(shape, axis); count > 1; count = Math.ceil(count / 2)) {
    // With an odd count, the halves share the middle value.
    const half = Math.ceil(count / 2)
    const halves = [0, count - half].map((start) =>
      views.slice(builder, rest, along, { start, count: half }),
    )
    rest = arithmetic.realFunction(builder, fn, ...halves)
  }
  return views.reshape(builder, rest, arrays.withoutAxis(shape, axis))
}

const extremeOrPair = (fn: 'max' | 'min', help: string): FunctionDefinition => ({
  group: 'Approximated',
  operands: ['x', 'y?'],
  options: { axis: 'all' },
  schemes: ['ckks'],
  help,
  build(builder, [x, y], { axis }) {
    if (!y) return extreme(builder, fn, x, optionalAxis(builder, x, axis))
    if (axis) refuse('type', builder.span, `${fn} takes a second operand or an axis, not both.`)
    return arithmetic.realFunction(builder, fn, x, y)
  },
})

export const max = extremeOrPair(
  'max',
  'The larger of x and y, or the largest value of x; right unless they are very close.',
)
export const min = extremeOrPair(
  'min',
  'The smaller of x and y, or the smallest value of x; right unless they are very close.',
)
