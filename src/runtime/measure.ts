import type { Content, SlotArithmetic } from '../analysis/slot-arithmetic.ts'
import type { Engine, Held } from '../engines/seal/engine.ts'
import { SealError } from '../engines/seal/errors.ts'
import { distance, isComplex, largestMagnitude, magnitude, type Scalar } from '../math/scalar.ts'
import { hasBatching, modulusBitsAtLevel, type SealParameters } from '../model/parameters.ts'
import type { Step } from '../model/plan.ts'
import type { Reading } from '../model/values.ts'

const PREVIEW_LENGTH = 8

/** A decrypted value against what it should be, over all its slots. */
export interface Measurement {
  /** The largest error under CKKS, and the count of wrong slots otherwise. Null if not known. */
  error: number | null
  /** The largest magnitude that was expected. */
  largest: number
  noiseBudget: number | null
  /** Whether it looks like uniformly random numbers, as it does under the wrong key. */
  random: boolean
  preview: Scalar[]
}

export function largestError(values: readonly Scalar[], expected: readonly Scalar[]): number {
  let largest = 0
  for (let i = 0; i < expected.length; i++)
    largest = Math.max(largest, distance(values[i], expected[i]))
  return Number.isNaN(largest) ? Infinity : largest
}

/** Looks inside values with the secret key. */
export class Gauge {
  private readonly engine: Engine
  private readonly parameters: SealParameters
  private readonly slots: SlotArithmetic
  private readonly batching: boolean

  constructor(engine: Engine, parameters: SealParameters, slots: SlotArithmetic) {
    this.engine = engine
    this.parameters = parameters
    this.slots = slots
    this.batching = hasBatching(parameters)
  }

  /** Null without the secret key, and for a value that SEAL cannot decode as it is. */
  read(
    step: Step,
    held: Held,
    content: Content | null,
  ): { values: Scalar[]; reading: Reading; measurement: Measurement } | null {
    const { engine, slots, parameters } = this
    if (step.result === 'ciphertext' && !engine.hasSecretKey(step.keySet)) return null
    const reading = this.batching ? (content?.reading ?? 'slots') : 'coefficients'
    const expected = content && slots.read(content, reading)
    const largest = largestMagnitude(content?.values ?? [])
    const options = { reading, complex: content?.values.some(isComplex) ?? false }
    const errorOf = (values: Scalar[]): number | null => {
      if (!expected) return null
      if (parameters.plainModulus === null) return largestError(values, expected)
      return expected.filter(
        (value, i) => value !== values[i] && slots.reduce(value) !== slots.reduce(values[i]),
      ).length
    }
    try {
      let reads = engine.measure(held, step.keySet, {
        ...options,
        upTo: expected ? largest : undefined,
      })
      let error = reads && errorOf(reads.values)
      // A value that is far off may have been cut short by the quick way of reading it.
      if (parameters.plainModulus === null && error !== null && error > 1 / 16) {
        reads = engine.measure(held, step.keySet, options)
        error = reads && errorOf(reads.values)
      }
      if (!reads) return null
      const { values, noiseBudget } = reads
      const random = noiseBudget === null ? this.fillsModulus(held, values) : noiseBudget === 0
      return {
        values,
        reading,
        measurement: {
          error,
          largest,
          noiseBudget,
          random,
          preview: values.slice(0, PREVIEW_LENGTH),
        },
      }
    } catch (problem) {
      if (problem instanceof SealError) return null
      throw problem
    }
  }

  /** Uniform coefficients give slots of about √(degree / 24) times the modulus; data stays below it. */
  private fillsModulus(held: Held, values: Scalar[]): boolean {
    const { level, scale } = this.engine.stateOf(held)
    if (this.parameters.plainModulus !== null || level === null) return false
    const typical = values
      .slice(0, 255)
      .map(magnitude)
      .sort((a, b) => a - b)[127]
    return !(Math.log2(typical) + Math.log2(scale) < modulusBitsAtLevel(this.parameters, level))
  }
}
