import type { Scalar } from '../math/scalar.ts'
import type { Span } from '../model/diagnostic.ts'
import type { Input } from '../model/plan.ts'
import type { Protocol } from './halves/protocol.ts'
import type { Wire } from './halves/wire.ts'
import type { ProjectFile } from './module/module.ts'
import { handoversOf, inputsReadBy, shownIn, type Graph, type Handover } from './program/flow.ts'
import { argumentsOf } from './program/inputs.ts'
import type { Side, Target } from './targets.ts'
import type { Backend } from './targets/backend.ts'

/** One source file to write. */
interface Assignment {
  backend: Backend
  wire: Wire | null
  /** In a project, the files that the program loads. */
  data: ProjectFile[]
  /** The step of the compiled plan that a step of this side makes or lowers. */
  originalOf(step: number): number
}

/** An output's values in plain arithmetic, and how far each may be off. Integers may not be. */
export type Expected = Record<string, { values: Scalar[]; errors?: number[] }>

/** A program without errors, under any scheme. */
export interface Subject {
  /** The targets that take its scheme, and why any other does not. */
  targets: readonly Target[]
  mismatch(target: Target): { span: Span; message: string }
  /** For each step of its plan, its line in the program. */
  sourceLines: number[]
  /** Throws a Refusal for a half of a program that cannot be split. */
  assign(target: Target, side: Side, inProject: boolean): Assignment
  protocol(client: Target): Protocol
  /** The README's paragraphs on what was chosen, and why. */
  parameters: string[]
  expected(): Expected
}

/** What crosses in each stage of a split, and the replaceable public values that both sides read. */
export function crossingsOf(graph: Graph, inputs: Input[]): [Handover[], string[]] {
  const { vertices } = graph
  const shown = shownIn(graph)
  const [client, server] = (['client', 'server'] as const).map((side) =>
    inputsReadBy(side, vertices, shown),
  )
  const shared = argumentsOf(inputs, null, () => 'real').filter(
    ({ secret }, index) => !secret && client.has(index) && server.has(index),
  )
  return [handoversOf(vertices, shown), shared.map(({ field }) => field)]
}
