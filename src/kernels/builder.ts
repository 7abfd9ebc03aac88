import { shortestStep } from '../math/galois.ts'
import * as scalars from '../math/scalar.ts'
import type { Scalar } from '../math/scalar.ts'
import { refuse, START, type Span } from '../model/diagnostic.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import { slotCount, type SealParameters } from '../model/parameters.ts'
import type { Data } from '../model/plan.ts'
import { placed } from '../model/placement.ts'
import { firstSlots, type Slots, type Values } from '../model/values.ts'
import { Cancellation } from './cancellation.ts'
import { RotationKeys } from './rotation-keys.ts'
import type { SlotNode, SlotOperation } from './slot-program.ts'

/** Clear slots. With a `source` they are filled in later, and `values` is empty. */
export type Plain = Slots & Pick<Data, 'source'>

/** A ciphertext, by the index of its node, or clear slots. */
export type Term = number | Plain

export const constant = (value: Scalar): Plain => ({ values: [value], period: 1 })

/** Records slot arithmetic, leaving out what is trivial and what was done before. */
export class SlotBuilder {
  readonly nodes: SlotNode[] = []
  readonly slotCount: number
  readonly rowSize: number
  readonly exact: boolean
  readonly zero: Plain
  readonly repeats: number[][] = []
  readonly keys = new RotationKeys()
  span: Span = START
  keySet = MAIN_KEY_SET
  stage = 0
  private readonly earlier = new Map<string, number>()
  /** By ciphertext: the last rotation that `rotateWithFewKeys` made of it, in each direction. */
  private readonly lastRotations = new Map<string, { by: number; result: Term }>()
  private readonly constantOf: (node: number) => Values | null
  private readonly cancellation: Cancellation
  private readonly plainModulus: bigint | null

  /** `constantOf` gives the numbers of a source that is a constant. */
  constructor(
    parameters: Pick<SealParameters, 'scheme' | 'degree' | 'plainModulus'>,
    constantOf: (node: number) => Values | null,
  ) {
    this.constantOf = constantOf
    this.plainModulus = parameters.plainModulus
    this.slotCount = slotCount(parameters)
    this.rowSize = parameters.degree / 2
    this.exact = parameters.scheme !== 'ckks'
    this.zero = constant(this.number(0))
    this.cancellation = new Cancellation(this.slotCount, constantOf)
  }

  /** A whole number in the scheme's own kind. */
  number(value: number): Scalar {
    return this.exact ? BigInt(value) : value
  }

  /** A multiple of the plain modulus is 0 in a slot, and powers of known numbers must not grow. */
  private inSlot(x: Scalar): Scalar {
    return this.plainModulus !== null && typeof x === 'bigint' ? x % this.plainModulus : x
  }

  magnitude(term: Term): number {
    if (typeof term === 'number') return this.nodes[term].magnitude
    return term.source?.bound ?? scalars.largestMagnitude(term.values)
  }

  depth(term: Term): number {
    return typeof term === 'number' ? this.nodes[term].depth : 0
  }

  /** Notes that no slot of `term` exceeds `magnitude`. */
  bound(term: Term, magnitude: number): Term {
    if (typeof term === 'number')
      this.nodes[term].magnitude = Math.min(this.magnitude(term), magnitude)
    return term
  }

  record(operation: SlotOperation, operands: number[], magnitude: number, levels = 0): number {
    if (this.nodes.length >= LIMITS.sealCalls) {
      refuse('limit', this.span, `The program needs more than ${LIMITS.sealCalls} SEAL calls.`)
    }
    const depth =
      operands.reduce((most, operand) => Math.max(most, this.depth(operand)), 0) + levels
    const { keySet, stage, span } = this
    const node = { ...operation, operands, magnitude, depth, keySet, stage, span }
    this.cancellation.follow(node)
    return this.nodes.push(node) - 1
  }

  private once(
    operation: SlotOperation,
    operands: number[],
    magnitude: number,
    levels = 0,
  ): number {
    const data = 'data' in operation ? operation.data : null
    if (data && (data.period !== 1 || data.source))
      return this.record(operation, operands, magnitude, levels)
    const detail = data
      ? scalars.formatScalar(data.values[0], 17)
      : 'step' in operation
        ? `${operation.step} ${operation.summed ?? 1}`
        : ''
    const key = `${operation.kind} ${operands.join()} ${detail}`
    const node = this.earlier.get(key) ?? this.record(operation, operands, magnitude, levels)
    this.earlier.set(key, node)
    return node
  }

  /** The ciphertext itself, or an encryption of what turned out to be known. */
  encrypted(term: Term): number {
    if (typeof term === 'number') return term
    return this.record(
      { kind: 'encrypt', data: this.data(term), withPublicKey: true },
      [],
      this.magnitude(term),
    )
  }

  /** Slots in their shortest form, so that a constant is seen to be one. */
  simplified(plain: Plain): Plain {
    if (plain.source) return plain
    const { values, period } = plain
    const [first = this.number(0)] = values
    const full = scalars.isZero(first) || values.length === (period ?? this.slotCount)
    if (full && values.every((value) => scalars.equals(value, first))) return constant(first)
    return { values, period: period === this.slotCount ? null : period }
  }

  private data(plain: Plain): Data {
    return { ...this.simplified(plain), reading: 'slots' }
  }

  /** The numbers of a term, if they are the same in every run. */
  private known(term: Term): Slots | null {
    if (typeof term === 'number') return null
    if (!term.source) return term
    const values = this.constantOf(term.source.value)
    return (
      values && {
        values: placed(term.source.placement, values, this.number(0)),
        period: term.period,
      }
    )
  }

  private isConstant(term: Term, value: number): boolean {
    return (
      typeof term !== 'number' &&
      term.period === 1 &&
      !term.source &&
      scalars.equals(this.inSlot(term.values[0]), value)
    )
  }

  /** Two clear terms are combined here, unless one of them can be replaced. */
  private inTheClear(operation: 'add' | 'subtract' | 'multiply', a: Plain, b: Plain): Term {
    const [x, y] = [this.known(a), this.known(b)]
    if (!x || !y) return this[operation](this.encrypted(a), b)
    const period = Math.max(x.period ?? this.slotCount, y.period ?? this.slotCount)
    const [left, right] = [x, y].map((slots) => firstSlots(slots, period, this.number(0)))
    return this.simplified({
      values: left.map((value, i) => this.inSlot(scalars[operation](value, right[i]))),
      period,
    })
  }

  negate(term: Term): Term {
    const known = this.known(term)
    if (known) return { values: known.values.map(scalars.negate), period: known.period }
    const index = this.encrypted(term)
    const node = this.nodes[index]
    return node.kind === 'negate'
      ? node.operands[0]
      : this.once({ kind: 'negate' }, [index], node.magnitude)
  }

  add(a: Term, b: Term): Term {
    if (this.isConstant(a, 0)) return b
    if (this.isConstant(b, 0)) return a
    if (typeof a !== 'number')
      return typeof b === 'number' ? this.add(b, a) : this.inTheClear('add', a, b)
    if (typeof b === 'number') return this.combine('add', a, b)
    return this.once(
      { kind: 'addPlain', data: this.data(b) },
      [a],
      this.magnitude(a) + this.magnitude(b),
    )
  }

  subtract(a: Term, b: Term): Term {
    if (typeof b === 'number') {
      if (typeof a !== 'number') return this.add(a, this.negate(b))
      return a === b ? this.zero : this.combine('subtract', a, b)
    }
    if (typeof a !== 'number') return this.inTheClear('subtract', a, b)
    if (!b.source) return this.add(a, this.negate(b))
    return this.once(
      { kind: 'subPlain', data: this.data(b) },
      [a],
      this.magnitude(a) + this.magnitude(b),
    )
  }

  private combine(kind: 'add' | 'subtract', a: number, b: number): number {
    const cancels = this.cancellation.cancels(a, b, kind === 'add' ? 1 : -1)
    const left = cancels ? this.record({ kind: 'refresh' }, [a], this.magnitude(a)) : a
    return this.once({ kind }, [left, b], this.magnitude(a) + this.magnitude(b))
  }

  multiply(left: Term, right: Term): Term {
    const [a, b] = [left, right].map((x) => (typeof x === 'number' ? x : this.simplified(x)))
    if (this.isConstant(a, 0) || this.isConstant(b, 0)) return this.zero
    if (this.isConstant(a, 1)) return b
    if (this.isConstant(b, 1)) return a
    if (typeof a !== 'number')
      return typeof b === 'number' ? this.multiply(b, a) : this.inTheClear('multiply', a, b)
    const magnitude = this.magnitude(a) * this.magnitude(b) || 0
    if (typeof b === 'number') {
      return this.once({ kind: 'multiply' }, [Math.min(a, b), Math.max(a, b)], magnitude, 1)
    }
    const [factor] = b.period === 1 ? b.values : []
    // BFV would multiply by the residue of a negative number, and its noise with it.
    if (
      factor !== undefined &&
      !scalars.isComplex(factor) &&
      factor < 0 &&
      (this.exact || factor === -1)
    )
      return this.negate(this.multiply(a, this.negate(b)))
    return this.once(
      { kind: 'multiplyPlain', data: this.data(b) },
      [a],
      magnitude,
      Number(this.costsLevel(b)),
    )
  }

  /** Under CKKS a whole number needs no scale, so only other clear factors cost a level. */
  costsLevel(factor: Plain): boolean {
    return !this.exact && !isWholeConstant(factor)
  }

  /** Rotates each row left. */
  rotate(term: Term, by: number, summed = 1): Term {
    const step = shortestStep(by, 2 * this.rowSize)
    if (step === 0) return term
    const known = this.known(term)
    if (known) {
      const row = Math.min(known.period ?? this.slotCount, this.rowSize)
      return this.moved(known, (i) => i - (i % row) + ((i + step + this.rowSize) % row))
    }
    this.keys.add([step])
    return this.once({ kind: 'rotate', step, summed }, [this.encrypted(term)], this.magnitude(term))
  }

  /** A loop that rotates a value further each round goes on from the last round, with one key. */
  rotateWithFewKeys(term: Term, by: number): Term {
    if (typeof term !== 'number' || by === 0) return this.rotate(term, by)
    const key = `${term} ${Math.sign(by)}`
    const last = this.lastRotations.get(key)
    const goesOn =
      last && !this.keys.has(by) && (this.keys.has(by - last.by) || Math.abs(by - last.by) === 1)
    const result = goesOn ? this.rotate(last.result, by - last.by) : this.rotate(term, by)
    this.lastRotations.set(key, { by, result })
    return result
  }

  /** Swaps the rows under BFV and BGV, and conjugates under CKKS. */
  flip(term: Term): Term {
    const known = this.known(term)
    if (!known)
      return this.once({ kind: 'rotate', step: 0 }, [this.encrypted(term)], this.magnitude(term))
    if (!this.exact) return { values: known.values.map(scalars.conjugate), period: known.period }
    return this.moved(known, (i) => i + this.rowSize)
  }

  private moved(slots: Slots, source: (i: number) => number): Plain {
    const period = slots.period ?? this.slotCount
    const values = firstSlots(slots, period, this.number(0))
    return this.simplified({ values: values.map((_, i) => values[source(i) % period]), period })
  }

  /** Adds fresh random numbers in every slot whose place in `elements`, which repeats, is spare. */
  blind(term: Term, elements: Int32Array): Term {
    if (!elements.includes(-1)) return term
    const values = Array.from({ length: this.slotCount }, (_, slot) =>
      this.number(Number(elements[slot % elements.length] < 0)),
    )
    const data: Data = { values, period: null, reading: 'slots' }
    return this.record({ kind: 'blind', data }, [this.encrypted(term)], this.magnitude(term))
  }

  /** Does the same work for each item, and notes that generated code can make a loop of it. */
  repeat<Item>(items: readonly Item[], work: (item: Item, index: number) => Term): Term[] {
    const bounds = [this.nodes.length]
    const results = items.map((item, index) => {
      const result = work(item, index)
      bounds.push(this.nodes.length)
      return result
    })
    this.noteRepeat(bounds)
    return results
  }

  noteRepeat(bounds: number[]): void {
    const rises = bounds.every((bound, i) => i === 0 || bound > bounds[i - 1])
    if (bounds.length > 2 && rises) this.repeats.push(bounds)
  }

  /** `term` as a kernel's input, whose own error is accounted for by `rejoin`. */
  isolate(term: Term, allowedError = Infinity): Term {
    if (this.exact || typeof term !== 'number') return term
    const inner = this.once({ kind: 'isolate', allowedError }, [term], this.magnitude(term))
    const node = this.nodes[inner]
    if (node.kind === 'isolate') node.allowedError = Math.min(node.allowedError, allowedError)
    return inner
  }

  rejoin(result: Term, inputs: Term[], gain: number): Term {
    if (this.exact || typeof result !== 'number') return result
    const operands = [result, ...inputs.filter((input) => typeof input === 'number')]
    const joined = this.record({ kind: 'rejoin', gain }, operands, this.magnitude(result))
    this.nodes[joined].depth = this.depth(result)
    return joined
  }
}

export function isWholeConstant({ values, period }: Slots): boolean {
  return period === 1 && typeof values[0] === 'number' && Number.isSafeInteger(values[0])
}
