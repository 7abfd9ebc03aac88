import { traitsOf } from '../../../model/operations.ts'
import type { Plan } from '../../../model/plan.ts'
import { clearIndices, clearVertices } from '../../program/clear.ts'
import type { Graph, Vertex } from '../../program/flow.ts'
import { lastOfEachName } from '../../program/outputs.ts'
import type { Side } from '../../targets.ts'

const clientTurnFrom = (turn: number): number => turn + (turn % 2)
const serverTurnFrom = (turn: number): number => turn + 1 - (turn % 2)

/**
 * Whose turn each step and each clear value is. A single file whose only rounds are raw calls of
 * `decrypt` has one stage, and makes those calls while it evaluates.
 */
export function sealGraph(plan: Plan, side: Side): Graph {
  const { steps, clear } = plan
  const indexOf = clearIndices(clear, steps.length)
  const outputs = lastOfEachName(plan.outputs).map(({ name, span, parts, value }) => {
    const isComputed = value !== undefined && clear.get(value)?.kind !== 'constant'
    return { name, span, operands: isComputed ? [indexOf(value)] : parts }
  })
  const operands = steps.map((step) =>
    step.data?.source ? [indexOf(step.data.source.value)] : step.operands,
  )
  const read = new Set([...operands, ...outputs.map((output) => output.operands)].flat())
  const clearWork = (latest: number): Vertex[] =>
    clearVertices(
      clear,
      steps.length,
      ({ parts }) => parts,
      (index) => read.has(index),
      latest,
    )

  const unlimited = clearWork(Infinity)
  const hasClientRounds = operands.flat().some((index) => unlimited[index - steps.length]?.turn)
  const isOneStage = side === 'whole' && !hasClientRounds
  const ofClear = isOneStage ? clearWork(2) : unlimited

  const turns: (number | null)[] = []
  steps.forEach(({ op, result, stage }, index) => {
    const earlier = operands[index].flatMap(
      (i) => (i < steps.length ? turns[i] : ofClear[i - steps.length].turn) ?? [],
    )
    const from = Math.max(isOneStage ? 0 : 2 * stage, ...earlier)
    const isFresh = op === 'load' || traitsOf(op).encrypts
    if (result !== 'ciphertext') {
      turns.push(
        earlier.length === 0
          ? null
          : op === 'decrypt'
            ? clientTurnFrom(Math.max(1, ...earlier))
            : Math.max(...earlier),
      )
    } else if (isOneStage) turns.push(isFresh && earlier.length === 0 ? 0 : 1)
    else turns.push(isFresh ? clientTurnFrom(from) : serverTurnFrom(from))
  })

  // A plaintext is made in the first turn that reads it, and in the last if none does.
  const vertices = [...turns, ...ofClear.map(({ turn }) => turn)]
  const last = isOneStage
    ? 2
    : vertices.reduce<number>((most, turn) => Math.max(most, clientTurnFrom(turn ?? 0)), 2)
  const firstRead = new Map<number, number>()
  for (let index = steps.length - 1; index >= 0; index--) {
    if (steps[index].result !== 'ciphertext' && (turns[index] !== null || !read.has(index))) {
      turns[index] = firstRead.get(index) ?? last
    }
    for (const operand of operands[index])
      firstRead.set(operand, Math.min(turns[index] ?? last, firstRead.get(operand) ?? last))
  }

  const shownAs = new Map(
    plan.outputs.flatMap(({ name, parts }) => parts.map((part) => [part, name])),
  )
  const ofSteps = steps.map(({ result, span, name, data }, index): Vertex => ({
    operands: operands[index],
    holds: result === 'clear' ? 'numbers' : result,
    turn: turns[index],
    span,
    name: name ?? shownAs.get(index),
    hasData: !!data && !data.source,
  }))
  return { vertices: [...ofSteps, ...ofClear], outputs }
}
