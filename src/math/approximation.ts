import * as chebyshev from './chebyshev.ts'
import { nextPowerOfTwo } from './modular.ts'

export const MAX_DEGREE = 4095

/** A Chebyshev series on -1..1 that stands in for a function. */
export interface Fit {
  series: number[]
  /** The largest error, outside the gap if there is one. */
  error: number
  /** The largest slope there, which is how much it magnifies an error in its argument. */
  slope: number
}

/** The largest magnitude of `size` along a series, outside the gap. */
function largest(
  series: number[],
  size: (value: number, t: number) => number,
  gap: number,
): number {
  const points = 8 * nextPowerOfTwo(series.length + 32)
  let most = Math.abs(size(chebyshev.evaluate(series, gap), gap))
  chebyshev.sample(series, points).forEach((value, k) => {
    const t = Math.cos((Math.PI * k) / points)
    if (Math.abs(t) >= gap) most = Math.max(most, Math.abs(size(value, t)))
  })
  return most
}

type Candidate = Omit<Fit, 'slope'>

function measure(series: number[], f: (t: number) => number, gap = 0): Candidate {
  // Eight points to a ripple miss its peak by under 2%.
  return { series, error: 1.02 * largest(series, (value, t) => value - f(t), gap) }
}

function withSlope({ series, error }: Candidate, gap = 0): Fit {
  return { series, error, slope: largest(chebyshev.differentiate(series), (value) => value, gap) }
}

/** The fit with the least n in 0..most that is within the tolerance; errors fall as n grows. */
function smallest(
  fitOf: (n: number) => Candidate,
  most: number,
  tolerance: number,
): Candidate | null {
  let [failing, passing] = [-1, 1]
  let best = fitOf(passing)
  while (!(best.error <= tolerance)) {
    if (passing === most) return null
    failing = passing
    passing = Math.min(most, 2 * passing + 1)
    best = fitOf(passing)
  }
  while (passing - failing > 1) {
    const middle = (failing + passing) >> 1
    const fit = fitOf(middle)
    if (fit.error <= tolerance) [passing, best] = [middle, fit]
    else failing = middle
  }
  return best
}

/**
 * The series cut at `degree`, with `share` of each later term folded back onto an earlier one.
 * Cutting is near the best for a smooth function. A steep end, such as that of sqrt at 0, is
 * missed by half as much with half of the tail folded back.
 */
function shortened(full: number[], degree: number, share: number): number[] {
  const series = full.slice(0, degree + 1)
  for (let k = degree + 1; k < full.length && degree > 0; k++) {
    const turn = k % (2 * degree)
    series[Math.min(turn, 2 * degree - turn)] += share * full[k]
  }
  return series
}

/** The shortest Chebyshev series found within the tolerance, or null past MAX_DEGREE. */
export function fitSmooth(f: (t: number) => number, tolerance: number): Fit | null {
  const found = smallest(
    (degree) => {
      const full = chebyshev.interpolate(f, 8 * nextPowerOfTwo(degree + 16))
      // Symmetry leaves every other term at rounding size; dropping those saves their products.
      const negligible = tolerance / (64 * (degree + 1))
      const [cut, folded] = [0, 0.5].map((share) =>
        measure(
          shortened(full, degree, share).map((c) => (Math.abs(c) < negligible ? 0 : c)),
          f,
        ),
      )
      return folded.error < cut.error ? folded : cut
    },
    MAX_DEGREE,
    tolerance,
  )
  return found && withSlope(found)
}

/** No polynomial of degree d is nearer to |t| than about 0.2802 / d (Bernstein's constant). */
const ABS_ERROR_TIMES_DEGREE = 0.295

/** About the degree at which `fitAbs` is within the tolerance. */
export const degreeOfAbs = (tolerance: number): number =>
  2 * Math.max(1, Math.ceil(ABS_ERROR_TIMES_DEGREE / tolerance / 2))

/**
 * |t| on all of -1..1, with no gap. The share of the tail that is folded back and the addition to
 * the last term even out the ripples, to within 5% of the best polynomial.
 */
export function fitAbs(tolerance: number): Fit | null {
  const term = (k: number): number =>
    k % 2 ? 0 : ((k === 0 ? 2 : 4) / Math.PI / (k * k - 1)) * (k % 4 ? 1 : -1)
  for (
    let degree = degreeOfAbs(tolerance);
    degree <= MAX_DEGREE;
    degree += 2 * Math.ceil(degree / 256)
  ) {
    const full = Array.from({ length: 64 * degree }, (_, k) => term(k))
    const series = shortened(full, degree, 0.15)
    series[degree] += (Math.sign(term(degree)) * 0.26) / degree
    const fit = measure(series, Math.abs)
    // Its ripples are steep, but the error allows for them: an operand's error moves |t| no further.
    if (fit.error <= tolerance) return { ...fit, slope: 1 }
  }
  return null
}

/**
 * An odd polynomial of degree 2m + 1 that is near ±1 outside the gap and monotone inside it.
 * It is the integral of a Dolph-Chebyshev window: of all even polynomials of its degree, that
 * one peaks highest at 0 for a given ripple outside the gap.
 */
function signSeries(m: number, gap: number): number[] {
  const window = (t: number): number => {
    const x = Math.max(-1, (1 + gap ** 2 - 2 * t ** 2) / (1 - gap ** 2))
    return x > 1 ? Math.cosh(m * Math.acosh(x)) : Math.cos(m * Math.acos(x))
  }
  const slope = chebyshev.interpolate(window, nextPowerOfTwo(2 * m + 2)).slice(0, 2 * m + 1)
  const step = chebyshev.integrate(slope.map((c, k) => (k % 2 ? 0 : c)))
  const height = chebyshev.evaluate(step, 1)
  return step.map((c) => c / height)
}

export function fitSign(gap: number, tolerance: number): Fit | null {
  const fitOf = (m: number): Candidate => measure(signSeries(m, gap), Math.sign, gap)
  const found = smallest(fitOf, (MAX_DEGREE - 3) / 2, tolerance)
  return found && withSlope(found, gap)
}

/** |t| as t times a fit of its sign: of a far lower degree than `fitAbs`, but with the gap. */
export function absFromSign({ series }: Fit, gap: number): Fit {
  return withSlope(measure(chebyshev.timesArgument(series), Math.abs, gap), gap)
}
