import type { Fit } from '../math/approximation.ts'
import type { Interval } from '../math/interval.ts'
import type { Scalar } from '../math/scalar.ts'
import { constant, type SlotBuilder } from './builder.ts'
import { filled, isClean, mapParts, offset, scaleAndClean, type Packed } from './packed.ts'
import { polynomial, type Basis } from './polynomial.ts'

/** A polynomial in the Chebyshev basis of `domain`, and how far its argument may be off. */
export interface Approximation extends Fit {
  domain: Interval
  /** As a fraction of half the domain. */
  allowedError: number
}

export function polynomialOf(
  builder: SlotBuilder,
  x: Packed,
  coefficients: readonly Scalar[],
  basis: Basis = 'powers',
): Packed {
  const one = builder.number(1)
  const masks = isClean(x) ? filled(builder, x.layout, one).parts : []
  return mapParts(builder, x, (part, i) =>
    polynomial(builder, part, coefficients, basis, masks[i] ?? constant(one)),
  )
}

/**
 * A function of values in the approximation's domain. Depth 1 to map that to -1..1, which also
 * zeroes the padding before it can blow up, then that of the polynomial. Error: the fit's.
 */
export function approximate(builder: SlotBuilder, x: Packed, approximation: Approximation): Packed {
  const { domain, series, slope, allowedError } = approximation
  const half = (domain.high - domain.low) / 2
  const mapped = offset(builder, scaleAndClean(builder, x, 1 / half), -(domain.low + half) / half)
  const argument = mapParts(builder, mapped, (part) =>
    builder.isolate(builder.bound(part, 1), allowedError),
  )
  const result = polynomialOf(builder, argument, series, 'chebyshev')
  return mapParts(builder, result, (part, i) => builder.rejoin(part, [mapped.parts[i]], slope))
}
