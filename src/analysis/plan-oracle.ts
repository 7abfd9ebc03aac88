import type { Plan } from '../model/plan.ts'
import { SlotArithmetic, type Content } from './slot-arithmetic.ts'

/** What SEAL should hold after each call of a plan, in every slot, modulo the plain modulus. */
export class PlanOracle {
  readonly slots: SlotArithmetic
  private readonly plan: Plan
  private readonly contents = new Map<number, Content | null>()

  constructor(plan: Plan) {
    this.plan = plan
    this.slots = new SlotArithmetic(plan.parameters, plan.parameters.plainModulus)
  }

  /** Call in the order of the plan. Null for a loaded value that is not known, and all after it. */
  advance(index: number): Content | null {
    const content = this.compute(index)
    this.contents.set(index, content)
    return content
  }

  /** Takes a step's content as given: a loaded value, or a step that an earlier run worked out. */
  assume(index: number, content: Content | null): void {
    this.contents.set(index, content)
  }

  forget(index: number): void {
    this.contents.delete(index)
  }

  private compute(index: number): Content | null {
    const { op, operands, data, integer } = this.plan.steps[index]
    if (data) return { values: data.values, period: data.period, reading: data.reading }
    if (op === 'load') return null
    const known = operands.map((operand) => this.contents.get(operand) ?? null)
    return known.every((content) => content !== null) ? this.slots.apply(op, known, integer) : null
  }
}
