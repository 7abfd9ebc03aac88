import { grossError } from '../analysis/accuracy.ts'
import { valueOperands } from '../analysis/hazards.ts'
import { IntegerNoise } from '../analysis/noise.ts'
import type { Planned } from '../compiler/compile.ts'
import { traitsOf } from '../model/operations.ts'
import type { Verdict } from '../model/results.ts'
import type { Execution } from '../runtime/execution.ts'
import type { Measurement } from '../runtime/measure.ts'
import { isAdditive, sizesOf } from './sizes.ts'

/** A value that the compiler made is held against this share of what it can be, at the least. */
const SHARE_OF_POSSIBLE = 2 ** -12

/** Whether only measuring can tell that the noise budget lasts. */
export function budgetIsInDoubt({ plan, schedule }: Planned): boolean {
  if (plan.parameters.plainModulus === null) return false
  return schedule.capacity.bits < 0 || plan.steps.some(({ load }) => load)
}

/** Each step of a run against what the plan says that it should hold. */
export class StepVerdicts {
  readonly verdicts: Verdict[] = []
  private readonly compiled: Planned
  private readonly entries: Execution['entries']
  private readonly sizes: number[]
  private readonly loads: boolean
  /** Integers that came out right without a noise budget, and those made from them. */
  private readonly lucky = new Set<number>()

  constructor(compiled: Planned, { entries }: Execution) {
    const { steps, parameters } = compiled.plan
    this.compiled = compiled
    this.entries = entries
    this.loads = steps.some(({ load }) => load)
    this.sizes = sizesOf(
      steps.map((step, index) => ({
        operands: valueOperands(step),
        largest: this.measured(index)?.largest ?? 0,
        adds: isAdditive(traitsOf(step.op).effect),
      })),
    )
    const unscaledZeros = new Set<number>()
    steps.forEach((step, index) => {
      // Under CKKS a fresh zero has scale 1 until it is given one, and means nothing till then.
      const awaitsScale =
        traitsOf(step.op).effect === 'zero' ||
        (step.operands.length > 0 && valueOperands(step).every((i) => unscaledZeros.has(i)))
      if (awaitsScale && parameters.scheme === 'ckks' && entries[index]?.state.scale === 1)
        unscaledZeros.add(index)
      this.verdicts.push(unscaledZeros.has(index) ? 'unchecked' : this.judge(index))
    })
  }

  measured(index: number): Measurement | null {
    return this.entries[index]?.traced?.measurement ?? null
  }

  errorAt(index: number): number | null {
    return this.measured(index)?.error ?? null
  }

  isWrong(index: number): boolean {
    return this.verdicts[index] === 'wrong'
  }

  /** Whether a step is wrong in a way that comparing its numbers does not show. */
  isRuined(index: number): boolean {
    return this.lucky.has(index) || (this.isWrong(index) && this.errorAt(index) === null)
  }

  /** With no budget left a value may still decrypt right, but under the next keys it may not. */
  private isExhausted(index: number): boolean {
    if (this.measured(index)?.noiseBudget !== 0) return false
    return this.loads || IntegerNoise.budget(this.compiled.schedule.values[index].noise) < 0
  }

  /** The error past which a step is wrong whatever its part in the program. */
  allowedAt(index: number): number {
    const { plan, prepared } = this.compiled
    if (plan.parameters.scheme !== 'ckks') return 0
    // The compiler lets a small value be coarse where the outputs do not depend on its digits.
    const isOwnAffair = plan.steps[index].raw && !prepared.precision.promised
    return Math.max(this.ownAllowance(index), isOwnAffair ? 0 : grossError(1))
  }

  private ownAllowance(index: number): number {
    const { plan, schedule } = this.compiled
    const possible = plan.steps[index].raw ? 0 : schedule.values[index].magnitude
    return grossError(Math.max(this.sizes[index], possible * SHARE_OF_POSSIBLE))
  }

  private judge(index: number): Verdict {
    const step = this.compiled.plan.steps[index]
    const error = this.errorAt(index)
    if (!this.entries[index]) return 'unchecked'
    const inherits = valueOperands(step).some((operand) => this.isWrong(operand))
    if (error === null)
      return inherits || (step.load && this.measured(index)?.random) ? 'wrong' : 'unchecked'
    const owesLuck = valueOperands(step).some((operand) => this.lucky.has(operand))
    if (error === 0 && (owesLuck || this.isExhausted(index))) this.lucky.add(index)
    if (this.lucky.has(index) || !(error <= this.allowedAt(index))) return 'wrong'
    return step.name && error > this.ownAllowance(index) ? 'unchecked' : 'right'
  }
}
