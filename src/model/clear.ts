import type { Guard, PrimitiveBody, RangeCheck } from './circuit.ts'
import type { Span } from './diagnostic.ts'
import type { Shape, Values } from './values.ts'

/**
 * An array that one side computes in the clear: for a client line, or from a `public` with a range.
 * `Opening` says how a scheme's ciphertexts are read.
 */
export type ClearValue<Opening> = {
  /** Keys of earlier clear values. */
  operands: number[]
  shape: Shape
  /** Exact integers; otherwise reals, or under CKKS perhaps complex numbers. */
  integers: boolean
  complex: boolean
  /** Which sides need it. The client computes it just before the server's work of this stage. */
  onClient: boolean
  onServer: boolean
  stage: number
  name?: string
  /** Set on the values of a guard. When its check fails, their numbers mean nothing. */
  guard?: Guard
  span: Span
} & (
  | { kind: 'input'; input: number }
  | { kind: 'constant'; values: Values }
  /** A result of the stage before. Reals are clamped to `low..high`, which only noise can leave. */
  | { kind: 'decrypt'; opening: Opening; low: number; high: number }
  /** A real may be outside by `slack`, since what was decrypted has an error. It is then clamped. */
  | (RangeCheck & { slack: number })
  | PrimitiveBody
)

/** By node of the circuit, each after those that it reads. */
export type ClearWork<Opening> = ReadonlyMap<number, ClearValue<Opening>>

/** Inputs and outputs whose first axes are the same rows, which no step mixes. */
export interface FreeRows {
  /** How many rows one run of the plan takes. */
  count: number
  /** Indices of inputs, and names of outputs. */
  inputs: number[]
  outputs: string[]
}
