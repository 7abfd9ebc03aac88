import { polynomialOf } from '../kernels/functions.ts'
import { interpolateIntegers } from '../math/interpolation.ts'
import type { Interval } from '../math/interval.ts'
import { COMPARE, isComplex, type Scalar } from '../math/scalar.ts'
import { refuse } from '../model/diagnostic.ts'
import type { Elementwise, Use } from './primitive.ts'

/** An exact comparison is a polynomial through every value that the difference can have. */
export const MOST_COMPARED_VALUES = 2048

const ordered = (x: Scalar): bigint | number => (isComplex(x) ? x.re : x)

// Interpolating takes quadratic time, and each candidate degree and each keystroke asks again.
let latest = { key: '', coefficients: [0n] }

/** The polynomial through the answer for every value that the operand can have. */
function interpolated(
  { comparison, span }: Use<'compare'>,
  { low, high }: Interval,
  plainModulus: bigint,
): bigint[] {
  const key = [comparison, low, high, plainModulus].join()
  if (latest.key === key) return latest.coefficients
  const answers = Array.from({ length: high - low + 1 }, (_, i) =>
    BigInt(COMPARE[comparison](low + i, 0)),
  )
  const coefficients = interpolateIntegers(BigInt(low), answers, plainModulus)
  if (!coefficients) {
    const message = `This comparison must tell ${answers.length} differences apart, so the plain modulus must be a prime above that; ${plainModulus} is not.`
    refuse('overflow', span, message)
  }
  latest = { key, coefficients }
  return coefficients
}

/** Exact, as 0 or 1. A secret is compared with 0, under BFV and BGV. */
export const compare: Elementwise<'compare'> = {
  family: 'elementwise',
  value: ({ comparison }, x, y) => (COMPARE[comparison](ordered(x), ordered(y)) ? 1n : 0n),
  range: () => ({ low: 0, high: 1 }),
  gain: () => 0,
  kernel(use, { builder, ranges, plainModulus }, [x]) {
    if (plainModulus === null) throw new Error('An exact comparison needs a plain modulus')
    return polynomialOf(builder, x, interpolated(use, ranges[0], plainModulus))
  },
}
