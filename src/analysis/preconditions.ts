import { refuse, type Code, type Span } from '../model/diagnostic.ts'
import { formatScale, plural } from '../model/figures.ts'
import * as parameters from '../model/parameters.ts'
import type { Plan, State, Step } from '../model/plan.ts'
import { asSentence, labelOf } from './labels.ts'

const MAX_SIZE = 16

export type Call = Pick<
  Step,
  'operands' | 'integer' | 'scale' | 'level' | 'data' | 'load' | 'decoding'
> & {
  op: string
  span: Span
}

/** One call under scrutiny, with the conditions that calls share. */
export class Check {
  readonly call: Call
  readonly a: State
  readonly b: State
  readonly parameters: parameters.Parameters
  readonly top: number
  readonly isCkks: boolean
  /** Whether ciphertexts of this scheme are normally in NTT form. */
  readonly usualNtt: boolean
  private readonly plan: Plan

  constructor(plan: Plan, states: State[], call: Call) {
    this.plan = plan
    this.call = call
    this.a = states[call.operands[0]]
    this.b = states[call.operands[1]] ?? this.a
    this.parameters = plan.parameters
    this.top = parameters.topLevel(plan.parameters)
    this.isCkks = plan.parameters.scheme === 'ckks'
    this.usualNtt = plan.parameters.scheme !== 'bfv'
  }

  fail(code: Code, message: string): never {
    refuse(code, this.call.span, asSentence(message))
  }

  name(position: number): string {
    return labelOf(this.plan, this.call.operands[position] ?? this.call.operands[0])
  }

  isPlaintext(position: number): boolean {
    return this.plan.steps[this.call.operands[position]].result === 'plaintext'
  }

  form(position: number, ntt = this.usualNtt): void {
    if ([this.a, this.b][position].ntt === ntt) return
    const scheme = this.parameters.scheme.toUpperCase()
    const [is, needs] = ntt ? ['is not', 'in'] : ['is', 'out of']
    const action = this.call.op === 'output' ? 'reading it' : this.call.op
    this.fail(
      'ntt-form',
      `${this.name(position)} ${is} in NTT form, but under ${scheme} ${action} needs it ${needs} that form.`,
    )
  }

  sameLevel(): void {
    if (this.a.level === this.b.level) return
    this.fail(
      'level-mismatch',
      `${this.name(0)} is on level ${this.a.level} and ${this.name(1)} on level ${this.b.level}, but ${this.call.op} needs both on the same level.`,
    )
  }

  sameScale(): void {
    const [a, b] = [this.a.scale, this.b.scale]
    if (Math.abs(a - b) < Number.EPSILON * Math.max(a, b, 1)) return
    const close = Math.abs(Math.log2(a / b)) < 1
    const cause = close
      ? ' A rescale divides by a prime, which is only close to a power of two.'
      : ''
    this.fail(
      'scale-mismatch',
      `${this.name(0)} has scale ${formatScale(a)} and ${this.name(1)} has ${formatScale(b)}, but ${this.call.op} needs them equal.${cause}`,
    )
  }

  scaleFits(scale: number, level: number, subject = 'The result would have', spare = 0): void {
    const bits = parameters.modulusBitsAtLevel(this.parameters, level)
    if (!this.isCkks || (scale > 0 && Math.trunc(Math.log2(scale)) + spare < bits)) return
    const opening = `${subject} scale ${formatScale(scale)}, but the modulus of level ${level} has only ${bits} bits.`
    if (level > 0)
      this.fail(
        'scale-out-of-bounds',
        this.call.op === 'encode'
          ? opening
          : `${opening} Each product multiplies the scales, and a rescale brings them back.`,
      )
    const special = parameters.hasSpecialPrime(this.parameters)
      ? '; the last prime of the list holds no data'
      : ''
    this.fail('chain-exhausted', `${opening} That is the last level${special}.`)
  }

  /** The level one below the operand's, or that of the second operand. */
  lowerLevel(): number {
    const level = this.a.level!
    if (this.call.operands.length === 1) {
      if (level > 0) return level - 1
      const { length } = this.parameters.primes
      this.fail(
        'chain-exhausted',
        `${this.name(0)} is already on level 0, so ${this.call.op} has nowhere to go. With ${plural(length, 'prime')} the chain allows ${plural(this.top, 'such step')}.`,
      )
    }
    if (this.b.level === null)
      this.fail('ntt-form', `${this.name(1)} has no level: it is a plaintext outside NTT form.`)
    if (this.b.level <= level) return this.b.level
    return this.fail(
      'level-mismatch',
      `${this.name(0)} is on level ${level}, below level ${this.b.level} of ${this.name(1)}, and a value can only move down.`,
    )
  }

  batching(what: string): void {
    if (parameters.hasBatching(this.parameters)) return
    const { plainModulus, degree } = this.parameters
    this.fail(
      'batching-unavailable',
      `${what} needs slots, but the plain modulus ${plainModulus} gives none: it must be a prime that is 1 modulo ${2 * degree}, twice the degree.`,
    )
  }

  product(): State {
    const { a, b } = this
    this.sameLevel()
    this.form(0)
    this.form(1)
    const size = a.size + b.size - 1
    if (size > MAX_SIZE) {
      this.fail(
        'not-relinearized',
        `The product would have ${size} polynomials, and SEAL allows ${MAX_SIZE}. Relinearize after each product.`,
      )
    }
    this.scaleFits(a.scale * b.scale, a.level!)
    return { ...a, size, scale: a.scale * b.scale }
  }

  relinearized(): void {
    if (this.a.size === 2) return
    this.fail(
      'not-relinearized',
      `${this.name(0)} has ${this.a.size} polynomials, as a product has until it is relinearized, but ${this.call.op} needs 2.`,
    )
  }
}
