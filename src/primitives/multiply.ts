import * as intervals from '../math/interval.ts'
import * as scalars from '../math/scalar.ts'
import { powerRange } from './power.ts'
import type { Elementwise } from './primitive.ts'

export const multiply: Elementwise<'multiply'> = {
  family: 'elementwise',
  value: (_, x, y, reduce) => reduce(scalars.multiply(x, y)),
  range: ({ complex }, x, y, same) => (same ? powerRange(x, 2, complex) : intervals.multiply(x, y)),
  gain: (_, position, operands) => intervals.radius(operands[1 - position]),
  kernel: null,
}
