// Guards for `within`: a function of the value that is small inside the claimed range, or 0 for
// integers, and is not outside it.
import { claimMargin } from '../../circuit/ranges.ts'
import { LARGEST_FACTOR } from '../../kernels/disguise.ts'
import { symmetric, width, type Interval } from '../../math/interval.ts'
import { formatScalar } from '../../math/scalar.ts'
import type { Claim } from '../../model/circuit.ts'
import { MAX_PRIME_BITS } from '../../model/parameters.ts'
import { lengthOf } from '../../model/values.ts'
import { MOST_COMPARED_VALUES } from '../../primitives/compare.ts'
import { GuardBuilder, type Guarded } from './guard-builder.ts'

/** The random number that is added is up to this many times what a true claim can give. */
const COVER = 32
/** A value far outside overflows the modulus. Each slot then passes by chance, under once in 256. */
const FEWEST_REALS = 5
/** A random residue is 0 less than once in 2^13, and would then hide a broken claim. */
const INTEGER_COPIES = 3

function builderFor(guarded: Guarded, index: number, claim: Claim, shows: string): GuardBuilder {
  const range = `${formatScalar(claim.low)}..${formatScalar(claim.high)}`
  return new GuardBuilder(guarded, guarded.circuit.nodes[index], claim.span, {
    problem: `a value is outside the ${range} that within vouches for`,
    shows: `which values of within are outside ${range}${shows}`,
  })
}

/**
 * A Chebyshev polynomial, by doubling: it stays within ±1 on the claimed range, and no other of
 * its degree grows as fast outside. What it lets pass is within `claimMargin` of the range.
 */
export function guardRealClaim(guarded: Guarded, index: number, claim: Claim): void {
  const builder = builderFor(guarded, index, claim, ', and roughly how far')
  const margin = claimMargin(claim)
  // A quarter of the margin is for the error of a value that is truly inside.
  const half = width(claim) / 2 + margin / 4
  const centre = (claim.low + claim.high) / 2 / half
  const scaledRange = { low: centre - 1, high: centre + 1 }
  const scaled = builder.add({ kind: 'multiply' }, [index, builder.constant(1 / half)], scaledRange)
  let chebyshev = builder.add(
    { kind: 'subtract' },
    [scaled, builder.constant(centre)],
    symmetric(1),
  )

  const [allowedNoise, cover] = [LARGEST_FACTOR, COVER * LARGEST_FACTOR]
  const limit = LARGEST_FACTOR + cover + allowedNoise
  const refusedFrom = 1.25 * (limit + cover + allowedNoise)
  for (let atMargin = (width(claim) / 2 + margin) / half; atMargin < refusedFrom;) {
    chebyshev = builder.add(
      { kind: 'polynomial', coefficients: [-1, 0, 2] },
      [chebyshev],
      symmetric(1),
    )
    atMargin = 2 * atMargin ** 2 - 1
  }
  const copies = Math.ceil(FEWEST_REALS / lengthOf(guarded.circuit.nodes[index].shape))
  builder.expectSmall(builder.repeated(chebyshev, copies), limit, { allowedNoise, cover })
}

/** How far outside its claim a value can be. The plain modulus must be larger, or it wraps into it. */
const furthestOut = (claim: Claim, unclaimed: Interval): number =>
  Math.max(unclaimed.high - claim.low, claim.high - unclaimed.low)

export function canGuardIntegers(claim: Claim, unclaimed: Interval): boolean {
  return (
    width(claim) < MOST_COMPARED_VALUES && furthestOut(claim, unclaimed) < 2 ** (MAX_PRIME_BITS - 1)
  )
}

/**
 * `x > high`, as the polynomial through low..high + 1. It has as many roots as its degree, so it
 * is 0 on the claimed range and on no other residue.
 */
export function guardIntegerClaim(
  guarded: Guarded,
  index: number,
  claim: Claim,
  unclaimed: Interval,
): void {
  const builder = builderFor(guarded, index, claim, '')
  const top = builder.constant(BigInt(claim.high))
  const excess = builder.add({ kind: 'subtract' }, [index, top], { low: -width(claim), high: 1 })
  const residues = symmetric(Math.ceil(furthestOut(claim, unclaimed) / 2))
  const outside = builder.add({ kind: 'compare', comparison: '>' }, [excess], residues)
  builder.expectSmall(builder.repeated(outside, INTEGER_COPIES), 0n, {
    allowedNoise: Infinity,
    cover: 0,
  })
}
