// An interval for each element of an array.
import { aroundAxis, broadcastIndices, broadcastShape, productOf, sameSizes } from './indexing.ts'
import { around, type Interval } from './interval.ts'

type Sizes = readonly number[]

/** The shape broadcasts to that of the array, so a batch of rows that are alike costs one row. */
export interface Bounds {
  shape: Sizes
  low: Float64Array
  high: Float64Array
}

export function uniform({ low, high }: Interval): Bounds {
  return { shape: [], low: Float64Array.of(low), high: Float64Array.of(high) }
}

export function tabulate(shape: Sizes, intervalAt: (i: number) => Interval): Bounds {
  const length = productOf(shape)
  const bounds = { shape, low: new Float64Array(length), high: new Float64Array(length) }
  for (let i = 0; i < length; i++) {
    const { low, high } = intervalAt(i)
    bounds.low[i] = Number.isNaN(low) ? -Infinity : low
    bounds.high[i] = Number.isNaN(high) ? Infinity : high
  }
  return bounds
}

export const at = ({ low, high }: Bounds, i: number): Interval => ({ low: low[i], high: high[i] })

export const mapBounds = (x: Bounds, rule: (x: Interval) => Interval): Bounds =>
  tabulate(x.shape, (i) => rule(at(x, i)))

export function zipBounds(
  x: Bounds,
  y: Bounds,
  rule: (x: Interval, y: Interval) => Interval,
): Bounds {
  const shape = broadcastShape(x.shape, y.shape)
  if (!shape)
    throw new Error(`Bounds of shapes [${x.shape.join()}] and [${y.shape.join()}] do not pair`)
  const [first, second] = [expand(x, shape), expand(y, shape)]
  return tabulate(shape, (i) => rule(at(first, i), at(second, i)))
}

export function hullOf({ low, high }: Bounds): Interval {
  let [least, most] = [Infinity, -Infinity]
  for (let i = 0; i < low.length; i++) {
    if (low[i] < least) least = low[i]
    if (high[i] > most) most = high[i]
  }
  return around([least, most])
}

/** The shape with axes of size 1 in front, up to this many axes. */
export const padded = (shape: Sizes, rank: number): number[] => [
  ...Array<number>(rank - shape.length).fill(1),
  ...shape,
]

/** The interval at `indices[i]` in place i. */
export function pick(x: Bounds, shape: Sizes, indices: Int32Array): Bounds {
  const picked = (ends: Float64Array): Float64Array => {
    const result = new Float64Array(indices.length)
    for (let i = 0; i < indices.length; i++) result[i] = ends[indices[i]]
    return result
  }
  const low = picked(x.low)
  return { shape, low, high: x.low === x.high ? low : picked(x.high) }
}

/** The same bounds, repeated to a shape that they broadcast to. */
export function expand(x: Bounds, shape: Sizes): Bounds {
  if (productOf(shape) === x.low.length) return sameSizes(x.shape, shape) ? x : { ...x, shape }
  return pick(x, shape, broadcastIndices(x.shape, shape))
}

type Merge = (a: number, b: number) => number

/** Merges the ends along one axis, which is left with size 1. */
export function mergeAlong(x: Bounds, axis: number, lows: Merge, highs: Merge): Bounds {
  const { count, inner } = aroundAxis(x.shape, axis)
  if (count === 1) return x
  return tabulate(x.shape.with(axis, 1), (i) => {
    const start = Math.floor(i / inner) * count * inner + (i % inner)
    const merged = at(x, start)
    for (let k = 1; k < count; k++) {
      merged.low = lows(merged.low, x.low[start + k * inner])
      merged.high = highs(merged.high, x.high[start + k * inner])
    }
    return merged
  })
}

export const hullAlong = (x: Bounds, axis: number): Bounds =>
  mergeAlong(x, axis, Math.min, Math.max)

function variesAlong({ shape, low, high }: Bounds, axis: number): boolean {
  const { count, inner } = aroundAxis(shape, axis)
  for (let start = 0; start < low.length; start += count * inner) {
    for (let i = start + inner; i < start + count * inner; i++)
      if (low[i] !== low[i - inner] || high[i] !== high[i - inner]) return true
  }
  return false
}

/** The same bounds, with size 1 on every axis along which they do not change. */
export function compress(x: Bounds): Bounds {
  return x.shape.reduce(
    (rest, size, axis) => (size === 1 || variesAlong(rest, axis) ? rest : hullAlong(rest, axis)),
    x,
  )
}
