import type { SlotBuilder } from '../kernels/builder.ts'
import type { Approximation } from '../kernels/functions.ts'
import type { Packed } from '../kernels/packed.ts'
import type { Interval } from '../math/interval.ts'
import type { RowMap } from '../math/linear.ts'
import type { Scalar } from '../math/scalar.ts'
import type { PrimitiveBody, PrimitiveKind } from '../model/circuit.ts'
import type { Span } from '../model/diagnostic.ts'
import type { Shape, Tensor, Values } from '../model/values.ts'

/** One use of a primitive: its settings, the shape of its result, and where it is written. */
export type Use<Kind extends PrimitiveKind = PrimitiveKind> = PrimitiveBody<Kind> & {
  shape: Shape
  span: Span
  complex: boolean
}

/** Keeps an integer small where only its residue matters, and otherwise leaves it alone. */
export type Reduce = (x: Scalar) => Scalar

interface KernelContext {
  builder: SlotBuilder
  plainModulus: bigint | null
  /** Of each operand, over all its values. */
  ranges: Interval[]
  approximation: Approximation | undefined
}

/** Works value by value, on operands that broadcast. A missing second operand is 0. */
export interface Elementwise<Kind extends PrimitiveKind> {
  family: 'elementwise'
  value(use: Use<Kind>, x: Scalar, y: Scalar, reduce: Reduce): Scalar
  /** `same` says that both operands are one and the same value. */
  range(use: Use<Kind>, x: Interval, y: Interval, same: boolean): Interval
  /** How much an error in the operand at `position` can grow. */
  gain(use: Use<Kind>, position: number, operands: Interval[]): number
  /** Null for one that is only done in the clear, or that is made as part of a larger product. */
  kernel: ((use: Use<Kind>, context: KernelContext, operands: Packed[]) => Packed) | null
}

/** Only moves values, so it needs no kernel of its own. */
export interface Gather<Kind extends PrimitiveKind> {
  family: 'gather'
  evaluate(use: Use<Kind>, operands: Tensor[]): Values
  /** For each element of the result, its index in the operand at `position`, or -1. */
  sources(use: Use<Kind>, operands: Operand[], position: number): Int32Array
}

/** Sums of products with clear weights. Its range, gain and kernel follow from its map. */
export interface Linear<Kind extends PrimitiveKind> {
  family: 'linear'
  evaluate(use: Use<Kind>, operands: Tensor[]): Values
  /** `position` is that of the operand that it is linear in; the other one holds the weights. */
  map(use: Use<Kind>, operands: Operand[], position: number): RowMap
}

/** Reads whole arrays, and is not linear. */
export interface Whole<Kind extends PrimitiveKind> {
  family: 'whole'
  evaluate(use: Use<Kind>, operands: Tensor[]): Values
  range(use: Use<Kind>, x: Interval, shape: Shape): Interval
  gain(x: Interval): number
}

/** An operand as far as it is known while compiling. */
export interface Operand {
  shape: Shape
  values?: Values
}

export type Primitive<Kind extends PrimitiveKind = PrimitiveKind> =
  Elementwise<Kind> | Gather<Kind> | Linear<Kind> | Whole<Kind>
