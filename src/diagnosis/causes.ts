import { valueOperands } from '../analysis/hazards.ts'
import { keyOf, keySetOf } from '../analysis/key-checks.ts'
import { labelOf } from '../analysis/labels.ts'
import { IntegerNoise } from '../analysis/noise.ts'
import type { Planned } from '../compiler/compile.ts'
import { formatScalar } from '../math/scalar.ts'
import type { Code } from '../model/diagnostic.ts'
import { formatScale } from '../model/figures.ts'
import { KEY_LABELS } from '../model/keys.ts'
import { coeffBits, describeParameters, modulusBitsAtLevel } from '../model/parameters.ts'
import type { Execution } from '../runtime/execution.ts'
import type { Measurement } from '../runtime/measure.ts'

type Cause = [code: Code, message: string]

/** Tells apart the reasons why the first wrong value of a run is wrong. */
export class Causes {
  private readonly compiled: Planned
  private readonly entries: Execution['entries']

  constructor(compiled: Planned, { entries }: Execution) {
    this.compiled = compiled
    this.entries = entries
  }

  private measured(index: number): Measurement | null {
    return this.entries[index]?.traced?.measurement ?? null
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
    if (source?.from !== 'file' || !expectedToLast || !hadRoom) return null
    return [
      'wrong-key',
      `${step.op} gives random numbers with the ${KEY_LABELS[kind!]} in "${source.file}", so that file was not made from ${secret}.`,
    ]
  }

  /** A sentence on the special prime, if this step switches keys and that prime is too small. */
  private smallSpecialPrime(index: number): string | null {
    const { plan } = this.compiled
    const kind = keyOf(plan.steps[index])
    const sizes = coeffBits(plan.parameters)
    const [special, largest] = [
      sizes.at(-1)!,
      Math.max(...sizes.slice(0, this.entries[index]!.state.level! + 1)),
    ]
    if ((kind !== 'relinKeys' && kind !== 'galoisKeys') || special > largest - 3) return null
    return `The last prime, the special one, has ${special} bits and the largest has ${largest}, so ${plan.steps[index].op} adds 2^${largest - special} times its usual noise. Make the last prime at least as large as the others.`
  }

  private noise(index: number): Cause {
    const { plan } = this.compiled
    const step = plan.steps[index]
    const before = valueOperands(step).flatMap(
      (operand) => this.measured(operand)?.noiseBudget ?? [],
    )
    const outcome = `The noise budget runs out here, so ${this.subject(index)} decrypts to wrong numbers and SEAL says nothing.`
    if (before.length === 0) {
      return [
        'noise-exhausted',
        `${outcome} Even a fresh ciphertext has no budget: the primes leave too little room beside the plain modulus (${describeParameters(plan.parameters)}).`,
      ]
    }
    const isProduct = /^(multiply|square|exponentiate)$/.test(step.op)
    const bgv =
      isProduct && plan.parameters.scheme === 'bgv'
        ? 'Under BGV a product multiplies the noises, unless modSwitchToNext shrinks them first.'
        : null
    const hint = this.smallSpecialPrime(index) ?? bgv
    return [
      'noise-exhausted',
      `${outcome} There were ${Math.min(...before)} bits left, and ${step.op} needs more.${hint ? ` ${hint}` : ''}`,
    ]
  }

  private ckks(index: number, allowedError: number): Cause {
    const { plan } = this.compiled
    const { level, scale } = this.entries[index]!.state
    const { largest, error } = this.measured(index)!
    const subject = this.subject(index)
    const room = level === null ? Infinity : modulusBitsAtLevel(plan.parameters, level)
    const needed = Math.log2(largest) + Math.log2(scale) + 1
    if (needed > room - 1 && error! > largest / 2 ** 16 && plan.steps[index].op !== 'setScale') {
      return [
        'overflow',
        `${subject} should reach ${formatScalar(largest, 4)}, which at scale ${formatScale(scale)} needs ${Math.ceil(needed)} bits, but the modulus of level ${level} has ${room}. It wraps around, and that ruins every slot.`,
      ]
    }
    const culprit = this.steepestLoss(index)
    const where =
      plan.steps[culprit].span.line === plan.steps[index].span.line
        ? ''
        : ` Most of that comes from line ${plan.steps[culprit].span.line}.`
    const opening = `${subject} is off by up to ${formatScalar(error!, 3)}, where ${formatScalar(allowedError, 3)} would be allowed.`
    return ['precision-lost', `${opening}${where} ${this.loss(culprit)}`]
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
    const { scale } = this.entries[index]!.state
    const before = this.entries[operands[0]]?.state.scale ?? scale
    const noise = `the noise of degree ${plan.parameters.degree} is about 2^${Math.log2(plan.parameters.degree)}`
    if (op === 'setScale') {
      return `setScale only overwrites the recorded scale, here ${formatScale(before)} with ${formatScale(scale)}, which multiplies every value by ${formatScalar(before / scale, 6)}. It is a rescale that brings a scale down.`
    }
    if (op.startsWith('rescale'))
      return `Dividing the scale ${formatScale(before)} by the prime leaves ${formatScale(scale)}, and ${noise}. A rescale belongs after a product, and the scale should be as large as the primes that it drops.`
    if (op === 'encryptZero')
      return 'encryptZero gives the scale 1, at which its noise is huge. Give it a scale with setScale.'
    if (/^(multiply|square)/.test(op))
      return "A product multiplies each operand's error by the other's values, so it needs a larger scale."
    return (
      this.smallSpecialPrime(index) ??
      `The scale is ${formatScale(scale)} and ${noise}, which leaves too few bits.`
    )
  }
}
