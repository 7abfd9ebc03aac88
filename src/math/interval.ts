import { isComplex, largestMagnitude, type Scalar } from './scalar.ts'

export interface Interval {
  low: number
  high: number
}

export const UNBOUNDED: Interval = { low: -Infinity, high: Infinity }

export const point = (x: number): Interval => ({ low: x, high: x })
export const symmetric = (radius: number): Interval => ({ low: -radius, high: radius })
export const radius = ({ low, high }: Interval): number => Math.max(-low, high)
export const distanceFromZero = ({ low, high }: Interval): number => Math.max(0, low, -high)
export const width = ({ low, high }: Interval): number => high - low
export const isBounded = (x: Interval): boolean => Number.isFinite(radius(x))
export const widen = (x: Interval, by: number): Interval => add(x, symmetric(by))
export const negate = ({ low, high }: Interval): Interval => ({ low: -high, high: -low })
export const subtract = (a: Interval, b: Interval): Interval => add(a, negate(b))

export function around(values: readonly number[]): Interval {
  let [low, high] = [Infinity, -Infinity]
  for (const value of values) {
    low = Math.min(low, value)
    high = Math.max(high, value)
  }
  return Number.isNaN(low + high) ? UNBOUNDED : { low, high }
}

/** Complex values get ± their largest magnitude. */
export function ofValues(values: Iterable<Scalar>): Interval {
  let [low, high] = [Infinity, -Infinity]
  for (const value of values) {
    if (isComplex(value)) return symmetric(largestMagnitude(values))
    low = Math.min(low, Number(value))
    high = Math.max(high, Number(value))
  }
  return around([low, high])
}

export const hull = (parts: readonly Interval[]): Interval =>
  parts.reduce((a, b) => ({ low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) }))

export function add(a: Interval, b: Interval): Interval {
  const [low, high] = [a.low + b.low, a.high + b.high]
  return Number.isNaN(low) || Number.isNaN(high) ? UNBOUNDED : { low, high }
}

// Zero times an unbounded end is zero.
const times = (x: number, y: number): number => x * y || 0

export function multiply(a: Interval, b: Interval): Interval {
  const [p, q] = [times(a.low, b.low), times(a.low, b.high)]
  const [r, s] = [times(a.high, b.low), times(a.high, b.high)]
  return { low: Math.min(p, q, r, s), high: Math.max(p, q, r, s) }
}

/** The image under a function that is monotone between the given turning points. */
export function image(x: Interval, f: (x: number) => number, turns: number[] = []): Interval {
  const inside = turns.filter((turn) => turn > x.low && turn < x.high)
  return around([x.low, x.high, ...inside].map((at) => f(at)))
}

export const power = (x: Interval, k: number): Interval => image(x, (at) => at ** k, [0])

/** `count` pieces that cover the interval, or its integers. */
export function split(x: Interval, count: number, integers: boolean): Interval[] {
  const edge = (i: number): number => (i === count ? x.high : x.low + (width(x) * i) / count)
  return Array.from({ length: count }, (_, i) => {
    if (!Number.isFinite(width(x))) return x
    if (!integers) return { low: edge(i), high: edge(i + 1) }
    const low = Math.ceil(edge(i))
    return { low, high: Math.max(low, Math.floor(edge(i + 1))) }
  })
}
