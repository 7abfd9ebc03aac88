// What a handle holds of a plan: the ciphertexts that one input turns into, or that one output needs.
import { ancestry } from '../model/circuit.ts'
import type { ClearValue } from '../model/clear.ts'
import { refuse } from '../model/diagnostic.ts'
import { traitsOf } from '../model/operations.ts'
import type { Opening, Output, Plan } from '../model/plan.ts'

/** The clear values that these are computed from, and themselves. */
function behind({ clear }: Plan, keys: number[]): ClearValue<Opening>[] {
  const graph: { operands: number[] }[] = []
  for (const [key, { operands }] of clear) graph[key] = { operands }
  return [...ancestry(graph, keys)].flatMap((key) => clear.get(key) ?? [])
}

function secretsBehind(plan: Plan, keys: number[]): number[] {
  const inputs = behind(plan, keys).flatMap((value) => (value.kind === 'input' ? value.input : []))
  return [...new Set(inputs)].filter((input) => plan.inputs[input].secret)
}

/** The steps that encrypt secret data, each with the inputs that it is made from. */
function encryptions(plan: Plan): { step: number; inputs: number[] }[] {
  return plan.steps.flatMap(({ op, operands }, step) => {
    const source = traitsOf(op).encrypts && plan.steps[operands[0]]?.data?.source
    return source ? [{ step, inputs: secretsBehind(plan, [source.value]) }] : []
  })
}

/** The steps that encrypt an input, as it is or in the encodings that queries read. */
export const encryptionSteps = (plan: Plan, input: number): number[] =>
  encryptions(plan).flatMap(({ step, inputs }) => (inputs.includes(input) ? step : []))

const checksAt = ({ clear }: Plan, isLate: boolean): number[] =>
  [...clear].flatMap(([key, { kind, stage }]) =>
    kind === 'check' && stage > 0 === isLate ? key : [],
  )

/** The checks that the client makes of one input before it encrypts. */
export const checksOfInput = (plan: Plan, input: number): number[] =>
  checksAt(plan, false).filter((key) => secretsBehind(plan, [key]).includes(input))

/** The guards, and the ranges of client lines after the answer. Every output must pass them all. */
export const checksOfResults = (plan: Plan): number[] => checksAt(plan, true)

const openingsBehind = (plan: Plan, keys: number[]): Opening[] =>
  behind(plan, keys).flatMap((value) => (value.kind === 'decrypt' ? value.opening : []))

/** What the key holder decrypts for an output, its own ciphertexts first. None if it has none of its own. */
export function openingsFor(plan: Plan, output: Output): Opening[] {
  const own = output.value === undefined ? [output] : openingsBehind(plan, [output.value])
  if (plan.steps[own.at(0)?.parts[0] ?? -1]?.result !== 'ciphertext') return []
  return [...new Set([...own, ...openingsBehind(plan, checksOfResults(plan))])]
}

/** Each method has one input or one output in hand, and nothing else of the client's. */
export function expectHandles(plan: Plan): void {
  const { steps, clear, outputs } = plan
  const late = [...checksOfResults(plan), ...outputs.flatMap(({ value }) => value ?? [])]
  const spans = [
    ...steps.filter(
      ({ data, stage }) => stage > 0 && data?.source && clear.get(data.source.value)?.stage,
    ),
    ...encryptions(plan).flatMap(({ step, inputs }) => (inputs.length > 1 ? steps[step] : [])),
    ...checksAt(plan, false).flatMap(
      (key) => (secretsBehind(plan, [key]).length > 1 && clear.get(key)) || [],
    ),
    ...late.flatMap((key) => (secretsBehind(plan, [key]).length > 0 && clear.get(key)) || []),
  ].map(({ span }) => span)
  if (spans.length === 0) return
  const message =
    'With handles, a client line may read one input before the request, or results after the answer. The method run takes any program, and so does generated code.'
  refuse('unsupported', spans[0], message)
}
