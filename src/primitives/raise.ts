import { around, UNBOUNDED } from '../math/interval.ts'
import { bitLength } from '../math/modular.ts'
import * as scalars from '../math/scalar.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { powerRange } from './power.ts'
import type { Elementwise } from './primitive.ts'

/** In the clear: any number to any real power. Integers to whole powers stay exact. */
export const raise: Elementwise<'raise'> = {
  family: 'elementwise',
  value({ span }, x, y) {
    const exponent = scalars.asInteger(y)
    if (scalars.isComplex(y) || (scalars.isComplex(x) && exponent === null))
      refuse('unsupported', span, 'Powers with complex numbers need a whole exponent.')
    if (exponent === null) return scalars.realPart(x) ** scalars.realPart(y)
    const times = exponent < 0n ? -exponent : exponent
    if (typeof x === 'bigint' && (bitLength(x) - 1) * Number(times) > LIMITS.integerBits)
      refuse('limit', span, `This integer would have more than ${LIMITS.integerBits} bits.`)
    const result = scalars.power(x, times)
    if (exponent >= 0n) return result
    return scalars.isZero(result) ? Infinity : scalars.divide(1n, result)
  },
  range({ complex }, x, y) {
    const isWhole = y.low === y.high && Number.isInteger(y.low)
    if (isWhole && (y.low >= 0 || x.high < 0)) return powerRange(x, y.low, complex)
    if (x.low < 0) return UNBOUNDED
    return around([x.low, x.high].flatMap((base) => [base ** y.low, base ** y.high]))
  },
  gain: () => Infinity,
  kernel: null,
}
