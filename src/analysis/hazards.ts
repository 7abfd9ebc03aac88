import { ancestry } from '../model/circuit.ts'
import { error, warning, type Code, type Diagnostic } from '../model/diagnostic.ts'
import { traitsOf } from '../model/operations.ts'
import { openingsOf, type Plan, type State, type Step } from '../model/plan.ts'
import { keyOf } from './key-checks.ts'
import { asSentence, labelOf } from './labels.ts'

/** Calls that SEAL accepts without a word, and that are certain to ruin the value. By step. */
export function hazards(plan: Plan, states: readonly (State | null)[]): Map<number, Diagnostic> {
  const shown = valueAncestry(plan)
  const found = new Map<number, Diagnostic>()
  const ruined = new Set<number>()
  plan.steps.forEach((step, index) => {
    const inherited = valueOperands(step).some((operand) => ruined.has(operand))
    const hazard = states[index] && !inherited ? hazardOf(plan, states, step, index) : null
    if (hazard)
      found.set(index, {
        ...(shown.has(index) ? error : warning)(hazard[0], step.span, asSentence(hazard[1])),
        step: index,
      })
    if (hazard || inherited) ruined.add(index)
  })
  plan.outputs.forEach(({ name, parts, keySet, span }, position) => {
    const step = plan.steps[parts[0]]
    if (step?.result !== 'ciphertext' || step.keySet === keySet || ruined.has(parts[0])) return
    const message = `${name} is encrypted under key set ${step.keySet}, but this decrypts it with the secret key of ${keySet}. SEAL cannot tell, and gives random numbers.`
    found.set(-1 - position, error('wrong-key', span, message))
  })
  return found
}

/** The operands whose values go into a step's result; a `like` only lends its level. */
export function valueOperands({ op, operands }: Pick<Step, 'op' | 'operands'>): number[] {
  return traitsOf(op).followsLevel ? operands.slice(0, 1) : operands
}

/** The steps whose values go into these, or into any output. */
export function valueAncestry(
  plan: Plan,
  ends = openingsOf(plan).flatMap(({ parts }) => parts),
): Set<number> {
  return ancestry(
    plan.steps.map((step) => ({ operands: valueOperands(step) })),
    ends,
  )
}

function hazardOf(
  plan: Plan,
  states: readonly (State | null)[],
  step: Step,
  index: number,
): [Code, string] | null {
  const { op, keySet } = step
  const ciphertexts = valueOperands(step).filter(
    (operand) => plan.steps[operand].result === 'ciphertext',
  )
  const foreign = ciphertexts.find((operand) => plan.steps[operand].keySet !== keySet)
  if (foreign !== undefined) {
    const opening = `${labelOf(plan, foreign)} is encrypted under key set ${plan.steps[foreign].keySet}`
    const idle =
      step.integer === (traitsOf(op).effect === 'power' ? 1 : 0) ||
      (keyOf(step) === 'relinKeys' && step.integer === undefined && states[foreign]?.size === 2)
    if (keyOf(step))
      return idle
        ? null
        : [
            'wrong-key',
            `${opening}, but ${op} uses the keys of ${keySet}. SEAL cannot tell, and gives random numbers.`,
          ]
    return [
      'wrong-key',
      `${opening} and ${labelOf(plan, ciphertexts[0])} under ${keySet}. No key can decrypt what ${op} makes of the two.`,
    ]
  }
  if (
    traitsOf(op).descent === 'reduce' &&
    plan.parameters.scheme === 'bfv' &&
    states[index]?.level !== states[step.operands[0]]?.level
  ) {
    return [
      'noise-exhausted',
      `BFV keeps the value in the high bits of the modulus, and ${op} cuts the modulus without scaling it down, which leaves only noise.`,
    ]
  }
  return null
}
