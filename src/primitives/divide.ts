import { distanceFromZero, multiply, radius, UNBOUNDED } from '../math/interval.ts'
import * as scalars from '../math/scalar.ts'
import type { Elementwise } from './primitive.ts'

/** In the clear. Integers that divide stay exact. */
export const divide: Elementwise<'divide'> = {
  family: 'elementwise',
  value: (_, x, y) => (scalars.isZero(y) ? NaN : scalars.divide(x, y)),
  range(_, x, y) {
    if (y.low <= 0 && y.high >= 0) return UNBOUNDED
    return multiply(x, { low: 1 / y.high, high: 1 / y.low })
  },
  gain(_, position, [x, y]) {
    const nearest = distanceFromZero(y)
    return position === 0 ? 1 / nearest : radius(x) / nearest ** 2
  },
  kernel: null,
}
