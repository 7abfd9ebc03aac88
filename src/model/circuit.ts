import type { RealFunctionName } from '../math/real-functions.ts'
import type { Comparison, Scalar } from '../math/scalar.ts'
import type { Span } from './diagnostic.ts'
import type { Op } from './operations.ts'
import type { Ends, Range, Reading, Shape, Tensor, Values } from './values.ts'

/** What is computed, on logical values. Nodes refer to earlier nodes by index. */
export interface Circuit {
  inputs: Input[]
  nodes: Node[]
  bindings: Binding[]
  outputs: CircuitOutput[]
  /** Whether some value is as long as the slot count, so that the circuit is for one degree only. */
  dependsOnDegree: boolean
  /** The constant 1, which masks are made of. */
  one: number
  /** The nodes whose lengths the program reads, so that they cannot have more or fewer rows. */
  shapesRead: Set<number>
  /** For each `for` loop that holds no other: the first node of each round, and the one after all. */
  loops: number[][]
}

/** The data of a `secret` or `public` line. Its values are bigints under BFV and BGV. */
export interface Input extends Tensor {
  /** Two inputs can share a name, since a name may be assigned again. */
  name: string
  secret: boolean
  /** The parameters hold for any secret data in this range. */
  range: Range
  /** Where the written range differs from value to value: its ends, which broadcast to the shape. */
  ends?: Ends
  /** Whether other values in range can take the place of these: a secret, or a `public` with `in`. */
  replaceable: boolean
  /** For text, whose values are its hashes. */
  texts?: string[]
  span: Span
}

export interface Claim {
  low: number
  high: number
  span: Span
}

/** A check on data that only the server's work can make. Both are clauses, in lower case. */
export interface Guard {
  /** What is wrong when it fails. */
  problem: string
  /** What the client learns from it. */
  shows: string
}

export interface NodeFacts {
  operands: number[]
  shape: Shape
  /** `data` is never encrypted; `clear` is what `decode` gives while running. */
  holds: 'data' | 'ciphertext' | 'plaintext' | 'clear'
  /** Set on data that only the key holder can compute. */
  clientOnly?: true
  /** For data: whether it is exact integers. */
  integers?: true
  /** How many times the client has decrypted on the way here. */
  stage: number
  reading: Reading
  complex: boolean
  keySet: string
  span: Span
  name?: string
  /** A range that the user vouches for with `within`, and where. */
  claim?: Claim
  /** Set on the nodes that the compiler has added to check the data. They come last. */
  guard?: Guard
  /** On the result of a composite function: what it should be, whatever it was expanded into. */
  meaning?: { operands: number[]; evaluate: (operands: Tensor[]) => Values }
  /** What a composite function knows of its result, and its primitives do not show. */
  known?: { low: number; high: number }
  /** Set where it is known to be 0 or 1. */
  isFlag?: true
  /** For the client's data that a query reads: the form in which it is sent, such as "16 bits". */
  encoding?: string
}

/** Written numbers, with the way that SEAL's encoders would place them. */
export interface Written {
  values: Values
  period: number | null
  reading: Reading
  /** As in `Data`. */
  blind?: number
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
}

export type PrimitiveKind = keyof PrimitiveBodies

export type PrimitiveBody<Kind extends PrimitiveKind = PrimitiveKind> = {
  [K in Kind]: { kind: K } & PrimitiveBodies[K]
}[Kind]

/** Stops the work if a value is outside its range. Its own values are those of its operand. */
export interface RangeCheck {
  kind: 'check'
  ends: Ends
}

export type NodeBody =
  /** A secret, encrypted. */
  | { kind: 'input'; data: Written & { input: number }; symmetric?: true }
  | { kind: 'constant'; data: Written }
  /** An input in the clear: a `public` with a range, or a secret as a client line reads it. */
  | { kind: 'given'; input: number; period: number | null }
  /** The client reads a ciphertext, or encrypts what it has computed. */
  | { kind: 'decrypt' }
  | { kind: 'encrypt' }
  | RangeCheck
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
  data: (Tensor & Written & { input?: number }) | null
  rangeInferred: boolean
  /** For text: its first items, where they are known. */
  texts?: string[]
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

const SOURCES = ['input', 'constant', 'given', 'decrypt', 'encrypt', 'check', 'shaped']

/** Whether a node is a primitive. On secrets, the compiler picks the SEAL calls for it. */
export function isManaged<Item extends { kind: string }>(
  node: Item,
): node is Extract<Item, { kind: PrimitiveKind }> {
  return !isRaw(node) && !SOURCES.includes(node.kind)
}

/** The encrypted nodes that the client reads: outputs, and the operands of its lines. */
export function handedOver({ nodes, outputs }: Circuit): number[] {
  const decrypted = nodes.flatMap(({ kind, operands }) => (kind === 'decrypt' ? operands : []))
  const read = new Set([...outputs.map(({ node }) => node), ...decrypted])
  return [...read].filter((index) => nodes[index].holds !== 'data')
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
