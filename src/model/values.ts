import { broadcastIndices, productOf, sameSizes } from '../math/indexing.ts'
import type { Scalar } from '../math/scalar.ts'

/** `[]` is a scalar, `[n]` a vector and `[rows, columns]` a matrix; there are up to six axes. */
export type Shape = readonly number[]

export const lengthOf = (shape: Shape): number => productOf(shape)

export function describeShape(shape: Shape): string {
  if (shape.length === 0) return 'a scalar'
  if (shape.length === 1) return `a vector of ${shape[0]}`
  return `a ${shape.join(' × ')} ${shape.length === 2 ? 'matrix' : 'array'}`
}

/** A list of numbers, or for large data a `Float64Array` of reals or a `BigInt64Array` of integers. */
export interface Values extends ArrayLike<Scalar>, Iterable<Scalar> {
  some(test: (value: Scalar) => boolean): boolean
  every(test: (value: Scalar) => boolean): boolean
  slice(start?: number, end?: number): Values
}

/** Values of the same kind, with `values[indices[i]]` in place i. */
export function picked(values: Values, indices: Int32Array): Values {
  if (values instanceof Float64Array) return new Float64Array(indices).map((index) => values[index])
  if (values instanceof BigInt64Array)
    return new BigInt64Array(indices.length).map((_, i) => values[indices[i]])
  const result: Scalar[] = []
  for (let i = 0; i < indices.length; i++) result.push(values[indices[i]])
  return result
}

/** Numbers in the clear, by rows: the last axis varies fastest. */
export interface Tensor {
  shape: Shape
  values: Values
}

/** The ends of a written range. Both broadcast against the data. */
export interface Ends {
  low: Tensor
  high: Tensor
}

/** The values of a tensor, repeated to fill a shape that it broadcasts to. */
export const broadcastTo = ({ shape, values }: Tensor, to: Shape): Values =>
  sameSizes(shape, to) ? values : picked(values, broadcastIndices(shape, to))

/** Both ends included. For complex data it bounds the real and the imaginary part alike. */
export interface Range {
  low: bigint | number
  high: bigint | number
}

/**
 * The content of a plaintext or a ciphertext: `values`, then zeros up to `period`, repeated.
 * A scalar has period 1; data as SEAL's encoders place it has the period null, for no repeat.
 */
export interface Slots {
  values: readonly Scalar[]
  period: number | null
}

/** Where the numbers of a plaintext are: in its slots, or in its polynomial, lowest power first. */
export type Reading = 'slots' | 'coefficients'

export function slotAt({ values, period }: Slots, index: number, zero: Scalar): Scalar {
  return values[period === null ? index : index % period] ?? zero
}

export function firstSlots(slots: Slots, count: number, zero: Scalar): Scalar[] {
  const first: Scalar[] = []
  for (let i = 0; i < count; i++) first.push(slotAt(slots, i, zero))
  return first
}

export type Nested<T> = T | Nested<T>[]

/** The same numbers as lists in lists, as the shape asks. */
export function nest<T>(values: ArrayLike<T>, shape: Shape, start = 0): Nested<T> {
  if (shape.length === 0) return values[start]
  const [count, ...item] = shape
  const size = lengthOf(item)
  return Array.from({ length: count }, (_, i) => nest(values, item, start + i * size))
}

/** The errors allowed in one real output: a share of each value, held between these two. */
export interface Tolerance {
  /** What the bits of `precision` allow. */
  ceiling: number
  /** What a value of 0 is allowed. */
  floor: number
}
