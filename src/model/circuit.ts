import type { RealFunctionName } from '../math/real-functions.ts'
import type { Comparison, Scalar } from '../math/scalar.ts'
import type { Span } from './diagnostic.ts'
import type { Op } from './operations.ts'
import type { Data, Input, Step } from './plan.ts'
import type { Reading, Shape, Tensor, Values } from './values.ts'

/** What is computed, on logical values. Nodes refer to earlier nodes by index. */
export interface Circuit {
  inputs: Input[]
  nodes: Node[]
  bindings: Binding[]
  outputs: CircuitOutput[]
  /** Whether some value is as long as the slot count, so that the circuit is for one degree only. */
  dependsOnDegree: boolean
}

export interface NodeFacts {
  operands: number[]
  shape: Shape
  /** `data` is known when compiling; `clear` is what `decode` gives while running. */
  holds: 'data' | Step['result']
  reading: Reading
  complex: boolean
  keySet: string
  span: Span
  name?: string
  /** A range that the user vouches for with `within`, and where. */
  claim?: { low: number; high: number; span: Span }
  /** On the result of a composite function: what it should be, whatever it was expanded into. */
  meaning?: { operands: number[]; evaluate: (operands: Tensor[]) => Values }
}

/** Written numbers, with the way that SEAL's encoders would place them. */
export interface Written extends Omit<Data, 'values'> {
  values: Values
}

/** A scale that is written as a number, or taken from another node. */
type ScaleSource = { exact: number } | { like: number }

export interface RawCall {
  kind: 'raw'
  op: Op
  origin: Span
  integer?: number
  scale?: ScaleSource
  level?: number
}

export type Pair = [rows: number, columns: number]

export type OrderName = 'max' | 'min' | 'argmax' | 'argmin' | 'sort'

/** The operations on arrays, by kind. Each has a file in `primitives/`. */
export interface PrimitiveBodies {
  add: object
  subtract: object
  multiply: object
  negate: object
  conjugate: object
  power: { exponent: number }
  polynomial: { coefficients: readonly Scalar[] }
  /** A real function. On a secret it is a polynomial; in the clear it is exact. */
  approximate: { fn: RealFunctionName }
  /** Compares its first operand with its second, or with 0. */
  compare: { comparison: Comparison }
  /** These three, and `order`, are for clear values alone. */
  divide: object
  raise: object
  floor: object
  /** Element `offset + Σ coordinate × stride` of its operand: a slice, a transposition, a reshape. */
  view: { offset: number; strides: number[] }
  /** NumPy's `take`; the second operand holds the indices. */
  take: { axis: number }
  /** Along the first axis. */
  concat: object
  /** A null axis stands for all of them. */
  sum: { axis: number | null }
  order: { fn: OrderName; axis: number | null }
  /** NumPy's `matmul`, with at most one side secret. */
  contract: object
  /** PyTorch's `conv2d` of `[N, C, H, W]` with a clear `[F, C / groups, h, w]`. */
  convolve: { stride: Pair; padding: Pair; dilation: Pair; groups: number }
  variance: object
}

export type PrimitiveKind = keyof PrimitiveBodies

export type PrimitiveBody<Kind extends PrimitiveKind = PrimitiveKind> = {
  [K in Kind]: { kind: K } & PrimitiveBodies[K]
}[Kind]

export type NodeBody =
  /** `input` is encrypted and `constant` stays clear. */
  | { kind: 'input' | 'constant'; data: Written; symmetric?: true }
  | { kind: 'load'; file: string; range: [low: number, high: number] | null }
  | RawCall
  | { kind: 'shaped' }
  | PrimitiveBody

export type Node = NodeFacts & NodeBody
export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind }

/** What a line gave a name to. */
interface Binding {
  name: string
  span: Span
  node: number | null
  /** The numbers, where they are written in the program or computed in the clear. */
  data: (Tensor & Written) | null
  rangeInferred: boolean
}

interface CircuitOutput {
  name: string
  node: number
  keySet: string
  span: Span
}

/** Whether a node's slots are exactly what SEAL calls made of them, padding included. */
export function isRaw({ kind }: { kind: string }): boolean {
  return kind === 'raw' || kind === 'load'
}

/** Whether the compiler picks the SEAL calls for a node. */
export function isManaged<Item extends { kind: string }>(
  node: Item,
): node is Extract<Item, { kind: PrimitiveKind }> {
  return !isRaw(node) && !['input', 'constant', 'shaped'].includes(node.kind)
}

/** The indices of these items and of all that they are computed from. */
export function ancestry(
  items: readonly { operands: readonly number[] }[],
  ends: Iterable<number>,
): Set<number> {
  const found = new Set(ends)
  for (const index of found) for (const operand of items[index].operands) found.add(operand)
  return found
}

/** For each item, the index of the last item that reads it, or its own. */
export function lastUses(items: readonly { operands: readonly number[] }[]): number[] {
  const last = items.map((_, index) => index)
  items.forEach(({ operands }, index) => operands.forEach((operand) => (last[operand] = index)))
  return last
}
