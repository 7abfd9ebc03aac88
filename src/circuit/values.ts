import type { Scalar } from '../math/scalar.ts'
import type { Written } from '../model/circuit.ts'
import type { Shape, Tensor, Values } from '../model/values.ts'

/** Numbers that are known while compiling, with the way they would lie in a plaintext. */
export interface Clear extends Tensor, Written {
  kind: 'clear'
  symmetric?: true
  /** The name of the line that made them. */
  name?: string
  /** Set where they are those of this input, whole. */
  input?: number
  /** Set where they follow from a `public` with a range: the node that computes them, and those inputs. */
  replaceable?: { node: number; inputs: number[] }
  /** An integer past 2^53 became a real on the way here, so a whole value may not be the true one. */
  rounded?: true
}

/** An array of text, as the hashes that stand for it. */
export interface Texts {
  kind: 'texts'
  codes: Value
}

/** What an expression stands for. */
export type Value =
  | Clear
  | Texts
  | { kind: 'node'; index: number }
  | { kind: 'text'; text: string }
  /** A list with text in it: the columns of `csv`, or data. */
  | { kind: 'list'; items: Value[] }

export function clear(shape: Shape, values: Values): Clear {
  return { kind: 'clear', shape, values, period: shape.length === 0 ? 1 : null, reading: 'slots' }
}

export const scalar = (value: Scalar): Clear => clear([], [value])

/** Whole numbers as a vector. */
export const integers = (values: Iterable<number>): Clear => {
  const whole = BigInt64Array.from(values, BigInt)
  return clear([whole.length], whole)
}
