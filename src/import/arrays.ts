// Arrays for evaluating a graph. They share no code with the language's, which they check.
import { LIMITS } from '../model/limits.ts'
import { lengthOf, type Shape } from '../model/values.ts'
import { reject } from './fault.ts'

export interface NdArray {
  shape: Shape
  /** By rows. */
  data: Float64Array
  isInteger?: boolean
  /** An array of texts holds positions in this list. */
  texts?: string[]
}

export const count = (length: number): number[] => Array.from({ length }, (_, at) => at)
export const showShape = (shape: Shape): string => `[${shape.join(', ')}]`
export const sameShape = (a: Shape, b: Shape): boolean => String(a) === String(b)

const MAX_AXES = 16

export function checkShape(shape: Shape): void {
  if (shape.length > MAX_AXES || !shape.every((size) => Number.isInteger(size) && size >= 0)) {
    reject(`has the impossible shape ${showShape(shape.slice(0, MAX_AXES))}`)
  }
  // An empty array may not hide long axes, which would still be walked.
  if (lengthOf(shape.map((size) => size || 1)) > LIMITS.fileDataLength) {
    reject(
      `needs an array of ${showShape(shape)}, more than the ${LIMITS.fileDataLength} numbers that a value may have`,
    )
  }
}

export function zeros(shape: Shape): NdArray {
  checkShape(shape)
  return { shape, data: new Float64Array(lengthOf(shape)) }
}

export const scalar = (value: number): NdArray => ({ shape: [], data: Float64Array.of(value) })

export const vector = (values: ArrayLike<number>): NdArray => ({
  shape: [values.length],
  data: Float64Array.from(values),
})

export const integers = (values: ArrayLike<number>): NdArray => ({
  ...vector(values),
  isInteger: true,
})

export function reshape(x: NdArray, shape: Shape): NdArray {
  checkShape(shape)
  if (lengthOf(shape) !== x.data.length)
    reject(`cannot give ${showShape(x.shape)} the shape ${showShape(shape)}`)
  return { ...x, shape }
}

export const map = ({ shape, data }: NdArray, f: (x: number) => number): NdArray => ({
  shape,
  data: data.map((x) => f(x)),
})

/** From 0, for an axis that may count from the end. */
export function axisOf(axis: number, rank: number): number {
  if (!Number.isInteger(axis) || axis < -rank || axis >= rank)
    reject(`names axis ${axis} of an array with ${rank}`)
  return axis < 0 ? axis + rank : axis
}

const stridesOf = (shape: Shape): number[] =>
  shape.map((_, axis) => lengthOf(shape.slice(axis + 1)))

/** Each number is found at the sum of one offset for each axis; a NaN among them gives `fill`. */
function byOffsets(x: NdArray, offsets: number[][], fill = 0): NdArray {
  const { shape, data } = zeros(offsets.map(({ length }) => length))
  let next = 0
  const walk = (axis: number, base: number): void => {
    if (axis === offsets.length) data[next++] = Number.isNaN(base) ? fill : x.data[base]
    else for (const offset of offsets[axis]) walk(axis + 1, base + offset)
  }
  walk(0, 0)
  return { ...x, shape, data }
}

/** The given positions along one axis; NaN stands for `fill`. */
export function take(x: NdArray, axis: number, positions: number[], fill = 0): NdArray {
  const offsets = stridesOf(x.shape).map((stride, other) =>
    (other === axis ? positions : count(x.shape[other])).map((at) => at * stride),
  )
  return byOffsets(x, offsets, fill)
}

export function transpose(x: NdArray, order: number[] = count(x.shape.length).reverse()): NdArray {
  if (
    !sameShape(
      order.toSorted((a, b) => a - b),
      count(x.shape.length),
    )
  ) {
    reject(`cannot put ${x.shape.length} axes in the order ${showShape(order)}`)
  }
  const strides = stridesOf(x.shape)
  return byOffsets(
    x,
    order.map((axis) => count(x.shape[axis]).map((at) => at * strides[axis])),
  )
}

/** With axes of size 1 in front, up to this rank. */
export const padShape = (shape: Shape, rank: number): number[] => [
  ...count(Math.max(0, rank - shape.length)).map(() => 1),
  ...shape,
]

export function broadcastShape(a: Shape, b: Shape): number[] {
  const other = padShape(b, a.length)
  return padShape(a, b.length).map((size, axis) => {
    if (size !== other[axis] && size !== 1 && other[axis] !== 1) {
      reject(`cannot combine ${showShape(a)} with ${showShape(b)}`)
    }
    return size === 1 ? other[axis] : size
  })
}

export function broadcast(x: NdArray, shape: Shape): NdArray {
  if (!sameShape(broadcastShape(x.shape, shape), shape)) {
    reject(`cannot spread ${showShape(x.shape)} over ${showShape(shape)}`)
  }
  checkShape(shape)
  if (lengthOf(shape) === x.data.length) return { ...x, shape }
  const own = padShape(x.shape, shape.length)
  const strides = stridesOf(own).map((stride, axis) => (own[axis] === 1 ? 0 : stride))
  return byOffsets(
    x,
    shape.map((size, axis) => count(size).map((at) => at * strides[axis])),
  )
}

export function zip(a: NdArray, b: NdArray, f: (x: number, y: number) => number): NdArray {
  const shape = broadcastShape(a.shape, b.shape)
  const other = broadcast(b, shape).data
  return { shape, data: broadcast(a, shape).data.map((x, at) => f(x, other[at])) }
}

export const plus = (a: NdArray, b: NdArray): NdArray => zip(a, b, (x, y) => x + y)
export const times = (a: NdArray, b: NdArray): NdArray => zip(a, b, (x, y) => x * y)

export function concat(parts: NdArray[], axis: number): NdArray {
  const [first] = parts
  const others = ({ shape }: NdArray): string =>
    String(shape.map((size, at) => (at === axis ? '' : size)))
  const odd = parts.find(
    (part) => part.shape.length !== first.shape.length || others(part) !== others(first),
  )
  if (odd) reject(`cannot join ${showShape(first.shape)} and ${showShape(odd.shape)}`)
  const { shape, data } = zeros(
    first.shape.with(
      axis,
      parts.reduce((sum, part) => sum + part.shape[axis], 0),
    ),
  )
  let next = 0
  for (let outer = 0; outer < lengthOf(shape.slice(0, axis)); outer++) {
    for (const part of parts) {
      const run = lengthOf(part.shape.slice(axis))
      data.set(part.data.subarray(outer * run, (outer + 1) * run), next)
      next += run
    }
  }
  return { shape, data, isInteger: first.isInteger }
}

/** `f` of the numbers along some axes, which keep the size 1. */
export function reduce(x: NdArray, axes: number[], f: (values: Float64Array) => number): NdArray {
  const kept = count(x.shape.length).filter((axis) => !axes.includes(axis))
  const { data: ordered } = transpose(x, [...kept, ...axes])
  const run = lengthOf(axes.map((axis) => x.shape[axis]))
  const { shape, data } = zeros(x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size)))
  return { shape, data: data.map((_, at) => f(ordered.subarray(at * run, (at + 1) * run))) }
}

export const sumOf = (values: Float64Array): number => values.reduce((sum, x) => sum + x, 0)
export const meanOf = (values: Float64Array): number => sumOf(values) / values.length
export const maxOf = (values: Float64Array): number =>
  values.reduce((a, b) => Math.max(a, b), -Infinity)
export const minOf = (values: Float64Array): number =>
  values.reduce((a, b) => Math.min(a, b), Infinity)

const MAX_PRODUCTS = 1e9

export function checkWork(products: number): void {
  if (products > MAX_PRODUCTS) {
    reject(
      `takes ${products.toPrecision(2)} products for each row, more than the limit of a billion`,
    )
  }
}

/** NumPy's `matmul`. */
export function matmul(left: NdArray, right: NdArray): NdArray {
  const a = left.shape.length === 1 ? reshape(left, [1, left.data.length]) : left
  const b = right.shape.length === 1 ? reshape(right, [right.data.length, 1]) : right
  const [[rows, inner], [otherInner, columns]] = [a.shape.slice(-2), b.shape.slice(-2)]
  if (a.shape.length < 2 || b.shape.length < 2 || inner !== otherInner) {
    reject(`cannot multiply ${showShape(left.shape)} by ${showShape(right.shape)}`)
  }
  const stack = broadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2))
  const { data } = zeros([...stack, rows, columns])
  checkWork(data.length * inner)
  const { data: p } = broadcast(a, [...stack, rows, inner])
  const { data: q } = broadcast(b, [...stack, inner, columns])
  for (let row = 0; row < lengthOf(stack) * rows; row++) {
    const start = Math.floor(row / rows) * inner * columns
    for (let k = 0; k < inner; k++) {
      const factor = p[row * inner + k]
      for (let j = 0; j < columns; j++)
        data[row * columns + j] += factor * q[start + k * columns + j]
    }
  }
  return {
    shape: [...stack, ...(a === left ? [rows] : []), ...(b === right ? [columns] : [])],
    data,
  }
}
