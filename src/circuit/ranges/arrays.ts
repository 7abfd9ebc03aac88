// Bounds through the primitives that move or add up values. Along an axis where an operand's bounds
// do not change, and which the primitive leaves alone, only one place is worked out.
import * as bounds from '../../math/bounds.ts'
import { expand, padded, type Bounds } from '../../math/bounds.ts'
import { aroundAxis, broadcastStrides, stridedIndices, stridesOf } from '../../math/indexing.ts'
import * as intervals from '../../math/interval.ts'
import { lengthOf, type Shape } from '../../model/values.ts'
import { productShape } from '../../primitives/contract.ts'
import type { Operand, Use } from '../../primitives/primitive.ts'
import { primitiveOf } from '../../primitives/table.ts'

/** An operand, with bounds that have as many axes as it has. */
export interface Bounded extends Operand {
  bounds: Bounds
}

/** Bounds on the result of any primitive that is not elementwise. */
export function throughArray(use: Use, operands: Bounded[]): Bounds {
  if (use.kind === 'view') return viewed(use, operands[0])
  if (use.kind === 'take') return taken(use, operands)
  if (use.kind === 'concat') return joined(use, operands)
  if (use.kind === 'sum') return summed(use, operands[0])
  const primitive = primitiveOf(use)
  if (primitive.family === 'linear') return weighted(use, operands)
  const hulls = operands.map((operand) => bounds.hullOf(operand.bounds))
  return bounds.uniform(
    primitive.family === 'whole'
      ? primitive.range(use, hulls[0], operands[0].shape)
      : intervals.hull(hulls),
  )
}

/** Each run of neighbouring axes with equal bounds, as the strides just inside and outside it. */
function uniformRuns({ shape, bounds: own }: Bounded): { inner: number; outer: number }[] {
  const runs: { inner: number; outer: number }[] = []
  stridesOf(shape).forEach((inner, axis) => {
    if (own.shape[axis] > 1) return
    const [previous, outer] = [runs.at(-1), inner * shape[axis]]
    if (previous?.inner === outer) previous.inner = inner
    else runs.push({ inner, outer })
  })
  return runs
}

/** Whether the axes of a view either move by whole blocks of this size, or stay inside one. */
function respectsBlocks({ shape, strides, offset }: Use<'view'>, block: number): boolean {
  const moves = strides.map((stride, axis) => (stride % block ? stride * (shape[axis] - 1) : 0))
  const reach = (ends: number[]): number => ends.reduce((a, b) => a + b, offset % block)
  return reach(moves.filter((by) => by < 0)) >= 0 && reach(moves.filter((by) => by > 0)) < block
}

function viewed(use: Use<'view'>, x: Bounded): Bounds {
  if (x.bounds.low.length === 1) return { ...x.bounds, shape: [] }
  const runs = uniformRuns(x).filter(({ outer }) => respectsBlocks(use, outer))
  const isUniform = (stride: number): boolean =>
    stride === 0 || runs.some(({ inner, outer }) => stride % inner === 0 && stride % outer !== 0)
  const shape = use.shape.map((size, axis) => (isUniform(use.strides[axis]) ? 1 : size))
  const [full, stored] = [stridesOf(x.shape), broadcastStrides(x.bounds.shape, x.shape)]
  const places = stridedIndices(shape, use.strides, use.offset).map((index) =>
    stored.reduce(
      (place, stride, axis) => place + stride * (Math.floor(index / full[axis]) % x.shape[axis]),
      0,
    ),
  )
  return bounds.pick(x.bounds, shape, places)
}

function taken(use: Use<'take'>, [x, indices]: Bounded[]): Bounds {
  const { axis } = use
  const stored = x.bounds.shape
  const primitive = primitiveOf(use)
  if (indices.values && stored[axis] > 1 && primitive.family === 'gather') {
    const shape = stored.toSpliced(axis, 1, ...indices.shape)
    return bounds.pick(x.bounds, shape, primitive.sources(use, [{ shape: stored }, indices], 0))
  }
  const shape = stored.toSpliced(axis, 1, ...indices.shape.map(() => 1))
  return { ...bounds.hullAlong(x.bounds, axis), shape }
}

function joined(use: Use<'concat'>, parts: Bounded[]): Bounds {
  const shape = use.shape.map((size, axis) =>
    axis === 0 || parts.some((part) => part.bounds.shape[axis] > 1) ? size : 1,
  )
  const [low, high] = [new Float64Array(lengthOf(shape)), new Float64Array(lengthOf(shape))]
  let start = 0
  for (const part of parts) {
    const filled = expand(part.bounds, shape.with(0, part.shape[0] ?? 1))
    low.set(filled.low, start)
    high.set(filled.high, start)
    start += filled.low.length
  }
  return { shape, low, high }
}

function summed({ axis }: Use<'sum'>, x: Bounded): Bounds {
  const stored = axis === null ? { ...x.bounds, shape: [x.bounds.low.length] } : x.bounds
  const along = axis ?? 0
  const repeats = intervals.point(aroundAxis(x.shape, axis).count / stored.shape[along])
  const plus = (a: number, b: number): number => a + b
  const totals = bounds.mergeAlong(stored, along, plus, plus)
  const shape = stored.shape.toSpliced(along, 1)
  return bounds.mapBounds({ ...totals, shape }, (total) => intervals.multiply(total, repeats))
}

/** The shapes of a weighted sum and its operands, with one place for each axis of equal results. */
function distinctPart(use: Use, [a, b]: Bounded[]): [result: Shape, left: Shape, right: Shape] {
  if (use.kind === 'convolve') {
    const [images] = a.bounds.shape
    return [use.shape.with(0, images), a.shape.with(0, images), b.shape]
  }
  if (use.kind !== 'contract') return [use.shape, a.shape, b.shape]
  const inner = a.shape[a.shape.length - 1]
  const left = a.bounds.shape.with(-1, inner)
  const right = b.bounds.shape.with(b.shape.length > 1 ? -2 : 0, inner)
  return [padded(productShape(left, right) ?? use.shape, use.shape.length), left, right]
}

// Zero times an unbounded end is zero.
const times = (x: number, y: number): number => x * y || 0

function weighted(use: Use, operands: Bounded[]): Bounds {
  const primitive = primitiveOf(use)
  if (primitive.family !== 'linear') throw new Error(`${use.kind} is not linear`)
  const [shape, ...shapes] = distinctPart(use, operands)
  const [x, y] = shapes.map((own, position) => expand(operands[position].bounds, own))
  const map = primitive.map({ ...use, shape }, [x, y], 0)
  const [lefts, rights] = [new Int32Array(map.terms), new Int32Array(map.terms)]
  return bounds.tabulate(shape, (result) => {
    map.row(result, lefts, rights)
    let [low, high] = [0, 0]
    for (let k = 0; k < map.terms; k++) {
      const i = lefts[k]
      const j = rights[k]
      if (i < 0) continue
      const p = times(x.low[i], y.low[j])
      const q = times(x.low[i], y.high[j])
      const r = times(x.high[i], y.low[j])
      const s = times(x.high[i], y.high[j])
      low += Math.min(p, q, r, s)
      high += Math.max(p, q, r, s)
    }
    return { low, high }
  })
}
