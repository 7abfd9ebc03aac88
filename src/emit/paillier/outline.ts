import { refuse } from '../../model/diagnostic.ts'
import {
  keySetOf,
  type PaillierKeySet,
  type PaillierPlan,
  type PaillierStep,
} from '../../model/paillier.ts'
import { lengthOf } from '../../model/values.ts'
import { paillierDigest } from '../halves/digest.ts'

/** Ciphertexts that go from one half to the other. */
interface Parcel {
  /** Unique among the inputs, or among the results. */
  name: string
  step: number
  count: number
  digits: number
}

/** What both halves, in either language, must agree on. */
export interface Outline {
  plan: PaillierPlan
  keySet: PaillierKeySet
  inputs: Parcel[]
  results: Parcel[]
  /** Stands for the key size and the steps, so that halves of different programs refuse each other. */
  path: string
  /** The JSON of a ciphertext: its decimal digits, and what surrounds them. */
  bytesPerValue: number
  /** The longest request that a server reads. */
  mostBytes: number
}

export const isInput = (step: PaillierStep): boolean =>
  step.op === 'load' || (step.op === 'encrypt' && step.input !== null)

export const decimalDigits = (bits: number): number => Math.ceil(bits * Math.log10(2))

export function outlineOf(plan: PaillierPlan): Outline {
  const { steps, outputs } = plan
  const keySet = keySetOf(plan, steps.at(0)?.keySet ?? plan.keySets[0].name)
  const foreign = steps.find((step) => step.keySet !== keySet.name)
  if (foreign) {
    refuse(
      'unsupported',
      foreign.span,
      'Generated Paillier code has one key set. Make a program for each.',
    )
  }
  const parcel = (name: string, step: number): Parcel => ({
    name,
    step,
    count: lengthOf(steps[step].shape),
    digits: steps[step].digits,
  })
  const taken = new Set<string>()
  const inputs = steps.flatMap((step, index) => {
    if (!isInput(step)) return []
    let name = step.name!
    for (let count = 2; taken.has(name); count++) name = `${step.name}_${count}`
    taken.add(name)
    return parcel(name, index)
  })
  const results = outputs.flatMap(({ name, step }) => (step === null ? [] : parcel(name, step)))
  const bytesPerValue = decimalDigits(2 * keySet.modulusBits) + 16
  const mostBytes = inputs.reduce(
    (total, { name, count }) => total + 6 * name.length + 16 + count * (bytesPerValue + 16),
    2 * bytesPerValue,
  )
  return {
    plan,
    keySet,
    inputs,
    results,
    path: `/paillier/v1/${paillierDigest(plan)}`,
    bytesPerValue,
    mostBytes,
  }
}
