import type { Scalar } from '../math/scalar.ts'

/** `[]` is a scalar, `[n]` a vector and `[rows, columns]` a matrix. */
export type Shape = readonly number[]

export const lengthOf = (shape: Shape): number => shape.reduce((a, b) => a * b, 1)

export function describeShape(shape: Shape): string {
  if (shape.length === 0) return 'a scalar'
  return shape.length === 1 ? `a vector of ${shape[0]}` : `a ${shape[0]} × ${shape[1]} matrix`
}

/** Numbers in the clear; a matrix lies by rows. */
export interface Tensor {
  shape: Shape
  values: readonly Scalar[]
}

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

/** The same numbers in one row, or as a list of rows, as the shape asks. */
export function nest<T>(values: readonly T[], shape: Shape): T | T[] | T[][] {
  if (shape.length === 0) return values[0]
  if (shape.length === 1) return [...values]
  const [rows, columns] = shape
  return Array.from({ length: rows }, (_, row) => values.slice(row * columns, (row + 1) * columns))
}

/** The errors allowed in one real output: a share of each value, held between these two. */
export interface Tolerance {
  /** What the bits of `precision` allow. */
  ceiling: number
  /** What a value of 0 is allowed. */
  floor: number
}
