import { CkksNoise, IntegerNoise, type Estimate } from '../analysis/noise.ts'
import { modularInverse, reduce } from '../math/modular.ts'
import { largestMagnitude } from '../math/scalar.ts'
import { refuse, START, type Span } from '../model/diagnostic.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import { OPERATIONS, type Op } from '../model/operations.ts'
import { primesAtLevel, topLevel, type Parameters } from '../model/parameters.ts'
import type { Data, Step } from '../model/plan.ts'

/** The result of a step, with what the compiler expects of it. */
export interface Value extends Estimate {
  step: number
  holds: Step['result']
}

type Details = Partial<Pick<Step, 'integer' | 'scale' | 'level' | 'data' | 'decoding' | 'origin'>>

const boundOf = ({ source, blind, values }: Data): number =>
  source?.bound ?? blind ?? largestMagnitude(values)

/** Appends steps to a plan, keeping the books on level, scale, size and noise. */
export class PlanBuilder {
  readonly steps: Step[] = []
  readonly values: Value[] = []
  readonly parameters: Parameters
  readonly noise: IntegerNoise | CkksNoise
  readonly top: number
  /** Where the chain first ran out, if it did. */
  exhaustedAt: Span | null = null
  span: Span = START
  keySet = MAIN_KEY_SET
  stage = 0
  raw = false
  /** The index in `primes` of the prime that level 0 would drop. */
  private readonly lowestPrime: number

  constructor(parameters: Parameters) {
    this.parameters = parameters
    this.noise =
      parameters.scheme === 'ckks' ? new CkksNoise(parameters) : new IntegerNoise(parameters)
    this.top = topLevel(parameters)
    this.lowestPrime = primesAtLevel(parameters, 0).length - 1
  }

  /** The prime that leaving this level drops. */
  primeAt(level: number): bigint {
    return this.parameters.primes[this.lowestPrime + level]
  }

  encode(data: Data, scale: number, level: number): Value {
    return this.call('encode', [], {
      data,
      ...(this.noise instanceof CkksNoise && { scale, level }),
    })
  }

  load(load: NonNullable<Step['load']>, holds: Step['result'], magnitude: number): Value {
    const { level, size, scale, ntt, correction } = load.object
    const state = { level: level ?? this.top, size, scale, ntt, correction, magnitude, holds }
    return this.append({ op: 'load', load }, [], state)
  }

  call(op: Op, operands: Value[], details: Details = {}): Value {
    const [a, b = a] = operands
    const { result, descent } = OPERATIONS[op]
    const next: Omit<Value, 'step' | 'noise'> = {
      level: a?.level ?? this.top,
      size: a?.size ?? 1,
      scale: a?.scale ?? 1,
      ntt: a?.ntt ?? false,
      correction: a?.correction ?? 1n,
      magnitude: a?.magnitude ?? 0,
      holds: result === 'same' ? a.holds : result,
    }
    const t = this.parameters.plainModulus
    const isBgv = this.parameters.scheme === 'bgv'
    switch (op) {
      case 'encode':
        next.level = Math.min(this.top, details.level ?? this.top)
        next.scale = details.scale ?? 1
        if (details.data) next.magnitude = boundOf(details.data)
        break
      case 'encrypt':
      case 'encryptSymmetric':
      case 'encryptZero':
        Object.assign(next, { size: 2, ntt: this.parameters.scheme !== 'bfv', correction: 1n })
        // Only a CKKS plaintext has a level, which its encryption keeps.
        if (t !== null) next.level = this.top
        break
      case 'add':
      case 'sub':
        next.size = Math.max(a.size, b.size)
        next.magnitude += b.magnitude
        if (isBgv) {
          const [factor] = (this.noise as IntegerNoise).balance(a.correction, b.correction)
          next.correction = (a.correction * factor) % t!
        }
        break
      case 'multiply':
      case 'multiplyPlain':
      case 'square':
        next.size += b.size - 1
        next.scale *= b.scale
        next.magnitude = a.magnitude * b.magnitude || 0
        if (isBgv && op !== 'multiplyPlain') next.correction = (a.correction * b.correction) % t!
        break
      case 'modSwitchToNext':
      case 'modSwitchTo':
      case 'modReduceToNext':
      case 'modReduceTo':
      case 'rescaleToNext':
      case 'rescaleTo':
        if (operands.length === 1 && a.level === 0) this.exhaustedAt ??= this.span
        next.level = Math.max(0, Math.min(a.level, operands.length === 1 ? a.level - 1 : b.level))
        for (let level = a.level; level > next.level; level--) {
          if (descent === 'rescale') next.scale /= Number(this.primeAt(level))
          if (isBgv && descent === 'switch') {
            next.correction = reduce(
              next.correction * (modularInverse(this.primeAt(level), t!) ?? 1n),
              t!,
            )
          }
        }
        break
      case 'relinearize':
        next.size = 2
        break
      case 'decrypt':
        next.size = 1
        break
      case 'setScale':
        next.scale = details.scale!
        break
      case 'toNtt':
      case 'fromNtt':
        next.ntt = op === 'toNtt'
        break
      case 'decode':
      case 'negate':
      case 'exponentiate':
      case 'addPlain':
      case 'subPlain':
      case 'rotateRows':
      case 'rotateColumns':
      case 'rotateVector':
      case 'complexConjugate':
      case 'applyGalois':
        break
    }
    if (op === 'encryptSymmetric') next.sources = [this.steps.length, this.steps.length]
    else if (['add', 'sub', 'multiply', 'square'].includes(op) && a.sources && b.sources)
      next.sources = [Math.min(a.sources[0], b.sources[0]), Math.max(a.sources[1], b.sources[1])]
    if (next.holds === 'plaintext')
      next.data = details.data ? this.forecastOf(details.data) : a?.data
    return this.append({ op, ...details }, operands, next)
  }

  /** A forecast must not depend on data that can be replaced, so it takes the worst that fits its bound. */
  private forecastOf(data: Data): Data {
    const { plainModulus } = this.parameters
    const { source, reading, period } = data
    if (!source || plainModulus === null || (reading === 'slots' && period !== 1)) return data
    const count = source.placement.reduce((total, { axes }) => total + axes[0].count, 0)
    // In a formula, a factor that turns out to be zero gives way to the plain modulus.
    const ofZero = source.replaceable && !this.raw ? Number(plainModulus) : 0
    return { ...data, values: [-Math.max(count * source.bound, ofZero)] }
  }

  private append(
    call: Pick<Step, 'op' | 'load'> & Details,
    operands: Value[],
    state: Omit<Value, 'step' | 'noise'>,
  ): Value {
    if (this.steps.length >= LIMITS.sealCalls) {
      refuse('limit', this.span, `The program needs more than ${LIMITS.sealCalls} SEAL calls.`)
    }
    const value: Value = { ...state, step: this.steps.length, noise: 0 }
    value.noise = this.noise.after(call, operands, value)
    const { span, keySet, stage, raw } = this
    this.steps.push({
      ...call,
      operands: operands.map(({ step }) => step),
      result: value.holds,
      keySet,
      span,
      stage,
      raw,
    })
    this.values.push(value)
    return value
  }
}
