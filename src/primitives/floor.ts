import { realPart } from '../math/scalar.ts'
import { divide } from './divide.ts'
import type { Elementwise } from './primitive.ts'

/** In the clear: the largest integer that is at most x / y. Exact for integers of any size. */
export const floor: Elementwise<'floor'> = {
  family: 'elementwise',
  value(_, x, y) {
    if (typeof x === 'bigint' && typeof y === 'bigint' && y !== 0n)
      return x / y - BigInt(x % y !== 0n && x < 0n !== y < 0n)
    const quotient = Math.floor(realPart(x) / realPart(y))
    return Number.isFinite(quotient) ? BigInt(quotient) : NaN
  },
  range(use, x, y) {
    const { low, high } = divide.range({ ...use, kind: 'divide' }, x, y, false)
    // The product with a reciprocal can fall just short of a whole quotient.
    return { low: Math.floor(low), high: Math.floor(high + Math.abs(high) * 2 ** -50) }
  },
  gain: () => 0,
  kernel: null,
}
