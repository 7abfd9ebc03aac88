// Index arithmetic for arrays that lie by rows: the last axis varies fastest, as in NumPy.

type Sizes = readonly number[]

export const productOf = (sizes: Sizes): number => sizes.reduce((a, b) => a * b, 1)

export const sameSizes = (a: Sizes, b: Sizes): boolean =>
  a.length === b.length && a.every((size, axis) => size === b[axis])

/** How far apart neighbours along each axis lie. */
export const stridesOf = (shape: Sizes): number[] =>
  shape.map((_, axis) => productOf(shape.slice(axis + 1)))

/** `offset + Σ coordinate × stride`, for each element of `shape` in turn. */
export function stridedIndices(shape: Sizes, strides: Sizes, offset = 0): Int32Array {
  const indices = new Int32Array(productOf(shape))
  indices[0] = offset
  let filled = 1
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const end = filled * shape[axis]
    for (let i = filled; i < end; i++) indices[i] = indices[i - filled] + strides[axis]
    filled = end
  }
  return indices
}

export const upTo = (count: number): Int32Array => stridedIndices([count], [1])

export function coordinatesOf(index: number, shape: Sizes): number[] {
  return stridesOf(shape).map((stride, axis) => Math.floor(index / stride) % shape[axis])
}

/** NumPy's rule: from the last axis back, sizes must agree or be 1. Null where they do not. */
export function broadcastShape(a: Sizes, b: Sizes): number[] | null {
  const [long, short] = a.length >= b.length ? [a, b] : [b, a]
  const padded = [...Array<number>(long.length - short.length).fill(1), ...short]
  const agree = long.every((size, axis) => size === 1 || [1, size].includes(padded[axis]))
  return agree ? long.map((size, axis) => Math.max(size, padded[axis])) : null
}

/** The strides that read an array of shape `from` as if it were repeated to shape `to`. */
export function broadcastStrides(from: Sizes, to: Sizes): number[] {
  const own = stridesOf(from).map((stride, axis) => (from[axis] === 1 ? 0 : stride))
  return [...Array<number>(to.length - from.length).fill(0), ...own]
}

export const broadcastIndices = (from: Sizes, to: Sizes): Int32Array =>
  stridedIndices(to, broadcastStrides(from, to))

/** A shape as three axes: all before one axis, that axis, and all after. Null stands for all axes. */
export function aroundAxis(
  shape: Sizes,
  axis: number | null,
): { outer: number; count: number; inner: number } {
  if (axis === null) return { outer: 1, count: productOf(shape), inner: 1 }
  return {
    outer: productOf(shape.slice(0, axis)),
    count: shape[axis],
    inner: productOf(shape.slice(axis + 1)),
  }
}

/** Calls `visit` with the indices of each run along an axis, in the order of the other axes. */
export function mapRuns<T>(
  shape: Sizes,
  axis: number | null,
  visit: (indices: Int32Array) => T,
): T[] {
  const { outer, count, inner } = aroundAxis(shape, axis)
  const starts = stridedIndices([outer, inner], [count * inner, 1])
  return Array.from(starts, (start) => visit(stridedIndices([count], [inner], start)))
}
