import type { Truth } from '../analysis/circuit-oracle.ts'
import { valueOperands } from '../analysis/hazards.ts'
import { keyOf, keySetOf } from '../analysis/key-checks.ts'
import { labelOf } from '../analysis/labels.ts'
import { IntegerNoise } from '../analysis/noise.ts'
import type { Planned } from '../compiler/compile.ts'
import { formatScalar, largestMagnitude } from '../math/scalar.ts'
import type { Code } from '../model/diagnostic.ts'
import { formatScale, plural } from '../model/figures.ts'
import { KEY_LABELS } from '../model/keys.ts'
import { multiplies, traitsOf } from '../model/operations.ts'
import { coeffBits, describeParameters, modulusBitsAtLevel } from '../model/parameters.ts'
import type { Plan, State, Step } from '../model/plan.ts'
import type { Execution } from '../runtime/execution.ts'
import type { Measurement } from '../runtime/measure.ts'

type Cause = [code: Code, message: string]

const setsScale = ({ op }: Step): boolean => traitsOf(op).setsScale === true

/** Why a product with data that is not 0 is a product with 0, if its scale is the reason. */
export function roundsToZero({ steps }: Plan, step: Step): string | null {
  const traits = traitsOf(step.op)
  const { data, scale } = traits.withPlain && multiplies(traits) ? steps[step.operands[1]] : step
  const largest = largestMagnitude(data?.values ?? [])
  if (scale === undefined || largest === 0) return null
  return `The data of this product is at most ${formatScalar(largest, 3)}, and at the scale ${formatScale(scale)} it rounds to 0. SEAL refuses a product with 0, since anyone could read it. The data needs a larger scale.`
}

/** Tells apart the reasons why the first wrong value of a run is wrong. */
export class Causes {
  private readonly compiled: Planned
  private readonly entries: Execution['entries']
  private readonly truth: Truth

  constructor(compiled: Planned, { entries }: Execution, truth: Truth) {
    this.truth = truth
    this.compiled = compiled
    this.entries = entries
  }

  private measured(index: number): Measurement | null {
    return this.entries[index]?.traced?.measurement ?? null
  }

  private stateOf(index: number): State {
    return this.entries[index]?.state ?? this.compiled.schedule.values[index]
  }

  /** The name that the line of a step gives its result, even if a later call on it is the one named. */
  private subject(index: number): string {
    const { plan } = this.compiled
    const { span, name } = plan.steps[index]
    if (name) return name
    const named = plan.steps.find(
      (step, i) => i > index && step.name && step.span.line === span.line,
    )
    return named?.name ?? labelOf(plan, index)
  }

  of(index: number, allowedError: number): Cause {
    const { plan, hazards } = this.compiled
    const hazard = hazards.get(index)
    if (hazard) return [hazard.code, hazard.message]
    return (
      this.wrongKey(index) ??
      (plan.parameters.scheme === 'ckks' ? this.ckks(index, allowedError) : this.noise(index))
    )
  }

  private wrongKey(index: number): Cause | null {
    const { plan, schedule } = this.compiled
    const step = plan.steps[index]
    if (!this.measured(index)?.random) return null
    const { sources } = keySetOf(plan, step.keySet)
    const secret =
      sources.secretKey.from === 'file'
        ? `the secret key in "${sources.secretKey.file}"`
        : 'the secret key that was generated here'
    if (step.load) {
      const otherwise =
        plan.parameters.scheme === 'ckks'
          ? 'its values outgrew the modulus'
          : 'its noise budget ran out'
      const advice =
        sources.secretKey.from === 'file'
          ? `Either it was encrypted for another key, or ${otherwise} before it was saved.`
          : 'Load the key that it was encrypted for, with secretKey load("f").'
      return [
        'wrong-key',
        `"${step.load.file}" decrypts to random numbers under ${secret}. ${advice}`,
      ]
    }
    const kind = keyOf(step)
    const source = kind && kind !== 'secretKey' ? sources[kind] : null
    const expectedToLast =
      plan.parameters.scheme === 'ckks' || IntegerNoise.budget(schedule.values[index].noise) > 0
    const hadRoom = step.operands.every(
      (operand) => (this.measured(operand)?.noiseBudget ?? Infinity) > 2,
    )
    if (!kind || source?.from !== 'file' || !expectedToLast || !hadRoom) return null
    return [
      'wrong-key',
      `${step.op} gives random numbers with the ${KEY_LABELS[kind]} in "${source.file}", so that file was not made from ${secret}.`,
    ]
  }

  /** A sentence on the special prime, if this step switches keys and that prime is too small. */
  private smallSpecialPrime(index: number): string | null {
    const { plan } = this.compiled
    const kind = keyOf(plan.steps[index])
    const sizes = coeffBits(plan.parameters)
    const special = sizes[sizes.length - 1]
    const largest = Math.max(...sizes.slice(0, (this.stateOf(index).level ?? 0) + 1))
    if ((kind !== 'relinKeys' && kind !== 'galoisKeys') || special > largest - 3) return null
    return `The last prime, the special one, has ${special} bits and the largest has ${largest}, so ${plan.steps[index].op} adds 2^${largest - special} times its usual noise. Make the last prime at least as large as the others.`
  }

  private noise(index: number): Cause {
    const { plan } = this.compiled
    const step = plan.steps[index]
    const before = valueOperands(step).flatMap(
      (operand) => this.measured(operand)?.noiseBudget ?? [],
    )
    const outcome =
      this.measured(index)?.error === 0
        ? `The noise budget runs out here. This time ${this.subject(index)} still decrypts right, but that is luck: with other keys or data it gives wrong numbers, and SEAL says nothing.`
        : `The noise budget runs out here, so ${this.subject(index)} decrypts to wrong numbers and SEAL says nothing.`
    if (before.length === 0) {
      return [
        'noise-exhausted',
        `${outcome} Even a fresh ciphertext has no budget: the primes leave too little room beside the plain modulus (${describeParameters(plan.parameters)}).`,
      ]
    }
    const isProduct = multiplies(traitsOf(step.op)) && !traitsOf(step.op).withPlain
    const bgv =
      isProduct && plan.parameters.scheme === 'bgv'
        ? 'Under BGV a product multiplies the noises, unless modSwitchToNext shrinks them first.'
        : null
    const hint = this.smallSpecialPrime(index) ?? bgv
    return [
      'noise-exhausted',
      `${outcome} Its operands had ${plural(Math.min(...before), 'bit')} left, and ${step.op} needs more.${hint ? ` ${hint}` : ''}`,
    ]
  }

  private ckks(index: number, allowedError: number): Cause {
    const { plan } = this.compiled
    const { level, scale } = this.stateOf(index)
    const largest = this.measured(index)?.largest ?? 0
    const error = this.measured(index)?.error ?? Infinity
    const subject = this.subject(index)
    const room = level === null ? Infinity : modulusBitsAtLevel(plan.parameters, level)
    const bitsFor = (size: number): number => Math.log2(size) + Math.log2(scale) + 1
    const outgrows = (size: number): boolean => bitsFor(size) > room - 1
    if (outgrows(largest) && error > largest / 2 ** 16 && !setsScale(plan.steps[index])) {
      const figures = `${formatScalar(largest, 4)}, which at scale ${formatScale(scale)} needs ${Math.ceil(bitsFor(largest))} bits, but the modulus of level ${level} has ${room}. It wraps around, and that ruins every slot.`
      const own = this.ownLargest(index)
      if (own === null || outgrows(own)) return ['overflow', `${subject} should reach ${figures}`]
      return [
        'overflow',
        `The values of ${subject} reach only ${formatScalar(own, 4)}, but every call also works on the unused slots, and a single number that is added goes into all of them. Those reach ${figures}`,
      ]
    }
    const culprit = this.steepestLoss(index)
    const where =
      plan.steps[culprit].span.line === plan.steps[index].span.line
        ? ''
        : ` Most of that comes from line ${plan.steps[culprit].span.line}.`
    const opening = `${subject} is off by up to ${formatScalar(error, 3)}, where ${formatScalar(allowedError, 3)} would be allowed.`
    return ['precision-lost', `${opening}${where} ${this.loss(culprit)}`]
  }

  /** The largest magnitude in the slots that hold the user's values, if the step is a value of theirs. */
  private ownLargest(index: number): number | null {
    const { parts } = this.compiled.schedule
    const extremes =
      this.truth.extremes[parts.findIndex((held) => held?.some(({ step }) => step === index))]
    return extremes ? Number(extremes.high) : null
  }

  /** The step, on the way to this one, where the error grew most beside the size of the values. */
  private steepestLoss(index: number): number {
    const relative = (i: number): number => {
      const measurement = this.measured(i)
      return (measurement?.error ?? 0) / Math.max(1, measurement?.largest ?? 1)
    }
    let [culprit, steepest] = [index, 0]
    for (let at: number | undefined = index; at !== undefined;) {
      const worst: number | undefined = valueOperands(this.compiled.plan.steps[at]).sort(
        (a, b) => relative(b) - relative(a),
      )[0]
      const growth = relative(at) / Math.max(worst === undefined ? 0 : relative(worst), 2 ** -20)
      if (growth > steepest) [culprit, steepest] = [at, growth]
      at = worst
    }
    return culprit
  }

  private loss(index: number): string {
    const { plan } = this.compiled
    const { op, operands } = plan.steps[index]
    const traits = traitsOf(op)
    const { scale } = this.stateOf(index)
    const before = this.entries[operands[0]]?.state.scale ?? scale
    const noise = `the noise of degree ${plan.parameters.degree} is about 2^${Math.log2(plan.parameters.degree)}`
    if (setsScale(plan.steps[index])) {
      return `setScale only overwrites the recorded scale, here ${formatScale(before)} with ${formatScale(scale)}, which multiplies every value by ${formatScalar(before / scale, 6)}. It is a rescale that brings a scale down.`
    }
    if (traits.descent === 'rescale')
      return `Dividing the scale ${formatScale(before)} by the prime leaves ${formatScale(scale)}, and ${noise}. A rescale belongs after a product, and the scale should be as large as the primes that it drops.`
    if (traits.effect === 'zero')
      return 'encryptZero gives the scale 1, at which its noise is huge. Give it a scale with setScale.'
    if (multiplies(traits))
      return "A product multiplies each operand's error by the other's values, so it needs a larger scale."
    return (
      this.smallSpecialPrime(index) ??
      `The scale is ${formatScale(scale)} and ${noise}, which leaves too few bits.`
    )
  }
}
