import type { Program } from '../../language/syntax.ts'
import type { Interval } from '../../math/interval.ts'
import type { Circuit } from '../../model/circuit.ts'
import type { Diagnostic } from '../../model/diagnostic.ts'
import { plural } from '../../model/figures.ts'

/** A program on the way to a fix, compiled under whichever scheme it has. */
export interface Draft {
  program: Program
  diagnostics: Diagnostic[]
  circuit: Circuit
  /** The products in a row that a node takes by itself. */
  depthOf(node: number): number
  /** What a node can be for any data in range, and what it is for the data at hand. */
  rangeOf(node: number): Interval
  extentOf(node: number): Interval | null
  /** What a request would take, as a phrase. Null without a plan. */
  cost(): string | null
}

/** Null for a text that gives no circuit. */
export type Drafter = (text: string) => Draft | null

export const roundsOf = ({ circuit }: Draft): number =>
  circuit.nodes.reduce(
    (most, { holds, stage }) => (holds === 'data' ? most : Math.max(most, stage)),
    0,
  )

export const describeRounds = (rounds: number): string =>
  rounds > 0 ? plural(rounds, 'extra round') : 'no extra round'
