// Exact arithmetic modulo q < 2^50 on integers that are held in doubles, two to a vector. A residue
// is signed and need not be the smallest. `inverse` is 1 / q. Bounds are for the largest q.
//
// It all rests on a multiply-add that rounds once, which `isFused` checks.

export const VECTOR: usize = 16

/**
 * A sum with this has no bits after the point, if the other term is within ±2^51, and its low bits
 * are that term. It is passed around as `rounder`, because V8 builds a constant anew at each use.
 */
export const ROUNDER: f64 = f64(u64(3) << 51)

/** Given at run time, so that no compiler works it out for itself: x = 1 + 2^-30. */
export function isFused(x: f64): bool {
  const lanes = f64x2.splat(x)
  const rounded = f64x2.splat(x * x)
  const lost = f64x2.extract_lane(f64x2.relaxed_madd(lanes, lanes, f64x2.neg(rounded)), 0)
  const negated = f64x2.extract_lane(f64x2.relaxed_nmadd(lanes, lanes, rounded), 1)
  return lost == (x - 1) * (x - 1) && negated == -lost
}

function nearestQuotient(x: v128, inverse: v128, rounder: v128): v128 {
  return f64x2.sub(f64x2.relaxed_madd(x, inverse, rounder), rounder)
}

/** Within ±q/2, or a hair more. */
export function reduced(x: v128, q: v128, inverse: v128, rounder: v128): v128 {
  return f64x2.relaxed_nmadd(nearestQuotient(x, inverse, rounder), q, x)
}

/** For |xy| < 2^51 q. The result is within ±(q/2 + |xy| / 2^52). */
export function product(x: v128, y: v128, q: v128, inverse: v128, rounder: v128): v128 {
  const rounded = f64x2.mul(x, y)
  const excess = f64x2.relaxed_nmadd(x, y, rounded)
  return f64x2.sub(reduced(rounded, q, inverse, rounder), excess)
}

/** sum + xy, for |xy| ≤ 2^50 q. The result is within ±7q/8, so any number of terms can follow. */
export function plusProduct(
  sum: v128,
  x: v128,
  y: v128,
  q: v128,
  inverse: v128,
  rounder: v128,
): v128 {
  const rounded = f64x2.mul(x, y)
  const excess = f64x2.relaxed_nmadd(x, y, rounded)
  const quotient = nearestQuotient(f64x2.add(rounded, sum), inverse, rounder)
  return f64x2.add(f64x2.relaxed_nmadd(quotient, q, rounded), f64x2.sub(sum, excess))
}

/** For words below 2^51. */
export function fromWords(words: v128, rounder: v128): v128 {
  return f64x2.sub(v128.or(words, rounder), rounder)
}

/** The words from 0 to q − 1, for |x| < q. */
export function toWords(x: v128, q: v128, rounder: v128): v128 {
  const lifted = f64x2.add(x, v128.and(q, f64x2.lt(x, f64x2.splat(0))))
  return v128.xor(f64x2.add(lifted, rounder), rounder)
}

/** A word below q in both lanes, within ±q/2. */
export function centred(x: u64, q: u64): v128 {
  return f64x2.splat(f64(x > q / 2 ? i64(x - q) : i64(x)))
}
