import * as intervals from '../math/interval.ts'
import { radius, symmetric, type Interval } from '../math/interval.ts'
import { multiply, type Scalar } from '../math/scalar.ts'
import type { Elementwise, Reduce } from './primitive.ts'

/** The range of a complex value is ± its magnitude. */
export const powerRange = (x: Interval, exponent: number, complex: boolean): Interval =>
  complex ? symmetric(radius(x) ** exponent) : intervals.power(x, exponent)

function bySquaring(base: Scalar, exponent: number, reduce: Reduce): Scalar {
  if (exponent === 0) return typeof base === 'bigint' ? 1n : 1
  if (exponent === 1) return base
  const half = bySquaring(reduce(multiply(base, base)), Math.floor(exponent / 2), reduce)
  return exponent % 2 ? reduce(multiply(half, base)) : half
}

/** A secret to a whole power. */
export const power: Elementwise<'power'> = {
  family: 'elementwise',
  value: ({ exponent }, x, _, reduce) => bySquaring(x, exponent, reduce),
  range: ({ exponent, complex }, x) => powerRange(x, exponent, complex),
  gain: ({ exponent }, _, [x]) => exponent * radius(x) ** (exponent - 1),
  kernel: null,
}
