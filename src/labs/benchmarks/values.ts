// The data that the suites work on, and how a result is held against plain arithmetic.

const MODULUS = 2 ** 31 - 1

/** Numbers between 0 and 1, the same on every run (the generator of Park and Miller). */
export function reals(count: number, seed: number): number[] {
  let state = (seed * 1_000_003) % MODULUS
  return Array.from({ length: count }, () => (state = (state * 48_271) % MODULUS) / MODULUS)
}

export function integers(count: number, seed: number, low: number, high: number): number[] {
  return reals(count, seed).map((share) => low + Math.floor(share * (high - low + 1)))
}

/** The mean absolute percentage error, as a fraction. No expected value may be zero. */
export function meanRelativeError(got: readonly number[], wanted: readonly number[]): number {
  const total = wanted.reduce((sum, value, at) => sum + Math.abs((got[at] - value) / value), 0)
  return total / wanted.length
}

/** The first value that is further off than `tolerance`, in words; null if there is none. */
export function firstMismatch(
  got: readonly number[],
  wanted: readonly number[],
  tolerance = 0,
): string | null {
  const at = wanted.findIndex((value, place) => !(Math.abs(got[place] - value) <= tolerance))
  if (at < 0) return null
  const [shown, meant] = [got[at], wanted[at]].map((x) =>
    Number.isInteger(x) ? x : Number(x?.toPrecision(6)),
  )
  return `Value ${at} is ${shown}, not ${meant}.`
}
