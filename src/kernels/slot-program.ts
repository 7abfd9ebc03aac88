import type { Node } from '../model/circuit.ts'
import type { Span } from '../model/diagnostic.ts'
import type { Placement } from '../model/placement.ts'
import type { Data } from '../model/plan.ts'

/** Whole-ciphertext arithmetic, with no word yet of levels, scales or relinearization. */
export type SlotOperation =
  /** `withPublicKey` is for data that a raw call reads, or that the evaluating side encrypts. */
  | { kind: 'encrypt'; data: Data; withPublicKey: boolean }
  /** Clear data that a raw call encodes in its own way. */
  | { kind: 'data'; data: Data }
  | { kind: 'raw'; source: Extract<Node, { kind: 'raw' | 'load' }> }
  | { kind: 'add' | 'subtract' | 'multiply' | 'negate' }
  | { kind: 'addPlain' | 'subPlain' | 'multiplyPlain'; data: Data }
  /** Adds fresh random numbers in the slots that the data marks. */
  | { kind: 'blind'; data: Data }
  /** Step 0 swaps the rows or conjugates. A fold goes on to add up `summed` slots of the result. */
  | { kind: 'rotate'; step: number; summed?: number }
  /** Adds a fresh zero, so that what follows cannot cancel to a transparent ciphertext. */
  | { kind: 'refresh' }
  /**
   * These two bracket a kernel and make no call. Inside, the operand counts as exact; `rejoin`
   * adds `gain` times its error back, which is far tighter than following it through every step.
   */
  | { kind: 'isolate'; allowedError: number }
  | { kind: 'rejoin'; gain: number }

export type SlotNode = SlotOperation & {
  operands: number[]
  /** A bound on every slot, padding included. */
  magnitude: number
  /** Products in a row that lead here and cost a level. */
  depth: number
  keySet: string
  stage: number
  span: Span
  name?: string
}

/** The ciphertexts in which a value of the circuit can be read. */
export interface Shown {
  parts: number[]
  placements: Placement[]
  /** Whether they go to the client. */
  leaves: boolean
}

export interface SlotProgram {
  nodes: SlotNode[]
  /** By node of the circuit; null for one that has no name and is not handed over. */
  shown: (Shown | null)[]
  /** For each repeat: the first node of each round, and the one after the last. */
  repeats: number[][]
}
