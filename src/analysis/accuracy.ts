// What "right" means for real numbers. Verdicts, the choice of parameters, the budgets of
// approximations, Paillier's digits and the checks in generated code all ask here.
import { distanceFromZero, isBounded, radius, type Interval } from '../math/interval.ts'
import { distance, magnitude, type Scalar } from '../math/scalar.ts'
import { hasWrittenPrimes, type Settings } from '../model/settings.ts'
import type { Tolerance } from '../model/values.ts'

const DEFAULT_BITS = 20
const BITS_WITH_APPROXIMATIONS = 10
/** Each value may be off by this share of itself. */
const OWN_SHARE = 2 ** -10
/** Past this magnitude the bits of `precision` are relative to it. */
const LARGEST_ABSOLUTE = 2 ** 16
/** Where nothing is promised, a value is wrong once it is off by this share of its size. */
const GROSS_SHARE = 1 / 16

/** What a program asks of its real outputs. */
export interface Precision {
  bits: number
  /** Whether the program has a `precision` line. */
  written: boolean
  /** False under hand-written parameters without that line, where the bits are only reported. */
  promised: boolean
  /**
   * How far the compiler's aim falls back where no secure parameters suit all data in range: from 0,
   * the whole rule, to 1, the bits of `precision` alone. Verdicts take no notice of it.
   */
  concession: number
}

export function precisionOf(settings: Omit<Settings, 'scheme'>, approximates: boolean): Precision {
  const written = settings.precisionBits !== null
  return {
    bits: settings.precisionBits ?? (approximates ? BITS_WITH_APPROXIMATIONS : DEFAULT_BITS),
    written,
    promised: written || !(hasWrittenPrimes(settings) || settings.scaleBits !== null),
    concession: settings.concession ?? 0,
  }
}

/** `largest` is the greatest magnitude that the range of the whole output allows. */
export function toleranceOf({ bits, written }: Precision, largest: number): Tolerance {
  const ceiling = 2 ** -bits * Math.max(1, largest / LARGEST_ABSOLUTE)
  const floor = written ? 2 ** -bits : OWN_SHARE * (Math.min(1, largest) || 1)
  return { ceiling, floor: Math.min(floor, ceiling) }
}

/** A round is like a rounding: `precision` holds for each stretch, and the floor for the whole. */
export const afterRounds = (tolerance: Tolerance, stage: number): Tolerance =>
  stage > 0 ? { ...tolerance, ceiling: Infinity } : tolerance

/** The error allowed in one value of this magnitude. */
export function allowedError({ ceiling, floor }: Tolerance, size: number): number {
  return Math.min(ceiling, Math.max(floor, OWN_SHARE * size))
}

/** The error allowed under hand-written parameters, in all values of a vector of this size. */
export const grossError = (size: number): number => GROSS_SHARE * size

export const sizeOfRange = (range: Interval, otherwise = 1): number =>
  isBounded(range) ? radius(range) : otherwise

/**
 * The error that the compiler aims to stay under, so that a value anywhere in `own` is right.
 * `whole` is the range of the output that the value belongs to, and `needed` what the client's lines ask.
 */
export function aimedError(
  precision: Precision,
  whole: Interval,
  own = whole,
  needed = Infinity,
): number {
  const tolerance = toleranceOf(precision, sizeOfRange(whole))
  const strict = Math.min(needed, allowedError(tolerance, distanceFromZero(own)))
  return strict * (tolerance.ceiling / strict) ** precision.concession
}

/** The least magnitude that vouches for a computed value whose error is at most `errorBound`. */
export function trustedFrom(tolerance: Tolerance, errorBound: number): number {
  if (errorBound <= tolerance.floor) return 0
  return errorBound <= tolerance.ceiling ? errorBound / OWN_SHARE + errorBound : Infinity
}

/** A value that is further off than it may be. */
export interface Miss {
  position: number
  error: number
  allowed: number
}

/** The value that passes its allowance by the largest factor; null if all are right. */
export function worstMiss(
  values: ArrayLike<Scalar>,
  expected: ArrayLike<Scalar>,
  allowedAt: (size: number) => number,
): Miss | null {
  let worst: Miss | null = null
  for (let position = 0; position < expected.length; position++) {
    const off = distance(values[position], expected[position])
    const error = Number.isNaN(off) ? Infinity : off
    const allowed = allowedAt(magnitude(expected[position]))
    if (error <= allowed && Number.isFinite(error)) continue
    if (!worst || error / allowed > worst.error / worst.allowed)
      worst = { position, error, allowed }
  }
  return worst
}
