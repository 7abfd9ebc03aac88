import type { PaillierPlan, PaillierStep } from '../../../model/paillier.ts'
import { clearIndices, clearVertices } from '../../program/clear.ts'
import type { Graph, Vertex } from '../../program/flow.ts'
import { lastOfEachName } from '../../program/outputs.ts'

/** The steps, then the clear values, then the inputs that are encrypted as they are. */
export function paillierGraph({ steps, clear, inputs, outputs: all }: PaillierPlan): Graph {
  const indexOf = clearIndices(clear, steps.length)
  const sourceOf = (step: PaillierStep): number[] => {
    if (step.op === 'encrypt' && step.input !== null)
      return [steps.length + clear.size + step.input]
    return 'plain' in step && step.plain.source !== undefined ? [indexOf(step.plain.source)] : []
  }
  /** The server encrypts public data that `concat` puts beside secrets. */
  const isOfClient = (step: PaillierStep): boolean =>
    step.op === 'load' ||
    (step.op === 'encrypt' &&
      (step.input !== null || clear.get(step.plain.source ?? -1)?.onServer === false))

  const ofSteps = steps.map((step): Vertex => ({
    operands: [...step.operands, ...sourceOf(step)],
    holds: 'ciphertext',
    turn: 2 * step.stage + Number(!isOfClient(step)),
    span: step.span,
    name: step.name,
    hasData: 'plain' in step && sourceOf(step).length === 0,
  }))
  const outputs = lastOfEachName(all).map(({ name, span, step, value }) => {
    const isComputed = value !== undefined && clear.get(value)?.kind !== 'constant'
    return { name, span, operands: isComputed ? [indexOf(value)] : step === null ? [] : [step] }
  })
  const read = new Set([...ofSteps, ...outputs].flatMap(({ operands }) => operands))
  const ofClear = clearVertices(
    clear,
    steps.length,
    ({ step }) => [step],
    (index) => read.has(index),
    Infinity,
  )
  const ofInputs = inputs.map(({ span }, input): Vertex => ({
    operands: [],
    holds: 'tensor',
    turn: null,
    span,
    input,
  }))
  return { vertices: [...ofSteps, ...ofClear, ...ofInputs], outputs }
}
