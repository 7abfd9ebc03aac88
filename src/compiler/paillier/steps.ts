import { largestOf, toNumber } from '../../math/fixed-point.ts'
import { UNBOUNDED, widen, type Interval } from '../../math/interval.ts'
import { forEachRow } from '../../math/linear.ts'
import { bitLength } from '../../math/modular.ts'
import { isManaged, type Node, type NodeOf } from '../../model/circuit.ts'
import { attempt, Refusal, refuse, type Diagnostic } from '../../model/diagnostic.ts'
import { LIMITS } from '../../model/limits.ts'
import type { PaillierCall, PaillierFile, PaillierStep, Real } from '../../model/paillier.ts'
import { lengthOf } from '../../model/values.ts'
import { mapOf, type NodeMap } from '../../primitives/maps.ts'
import { unboundedOperand } from '../range-problems.ts'
import {
  constantOperand,
  EXACT_DIGITS,
  mantissasOf,
  plainOf,
  type ClearOperand,
  type ClearOperands,
} from './factors.ts'

type Bounds = PaillierStep['bounds']
type Facts = Pick<PaillierStep, 'digits' | 'bounds' | 'error'> &
  Partial<Pick<PaillierStep, 'shape'>>

const halfUnit = (digits: number): number => 2 ** (-4 * digits - 1)
const roundingOf = (operand: ClearOperand, digits: number): number =>
  operand.digits > digits ? halfUnit(digits) : 0

const around = (values: bigint[]): [bigint, bigint] => [
  values.reduce((a, b) => (b < a ? b : a)),
  values.reduce((a, b) => (b > a ? b : a)),
]

const boundsOf = ({ extremes }: ClearOperand, digits: number): [bigint, bigint] =>
  around(mantissasOf({ values: extremes, digits }))

const added = (a: Bounds, b: Bounds): Bounds => a && b && [a[0] + b[0], a[1] + b[1]]
const scaled = (a: Bounds, b: bigint[]): Bounds =>
  a && around(a.flatMap((x) => b.map((y) => x * y)))
const hull = (all: Bounds[]): Bounds =>
  all.every((one) => one !== null) ? around(all.flat()) : null

export const magnitudeOf = ({ bounds, digits }: Pick<PaillierStep, 'bounds' | 'digits'>): number =>
  bounds ? toNumber({ mantissa: largestOf(bounds), digits }) : Infinity

/** Where the true values lie: rounding may have taken small ones to 0. */
export function rangeOf({ bounds, digits, error }: PaillierStep): Interval {
  if (!bounds) return UNBOUNDED
  const [low, high] = bounds.map((mantissa) => toNumber({ mantissa, digits }))
  return widen({ low, high }, error)
}

// Zero times an unbounded figure is zero.
const product = (a: number, b: number): number => a * b || 0

/** Turns a circuit into steps, with reals rounded to `digits` hex digits after the point. */
export class StepBuilder {
  readonly steps: PaillierStep[] = []
  /** By node; none for clear data, and for what is in error. */
  readonly stepOf = new Map<number, number>()
  readonly diagnostics: Diagnostic[] = []
  /** The nodes that are in error, or need one that is. */
  readonly dropped = new Set<number>()
  private readonly clear: ClearOperands
  private readonly digits: number
  private readonly loaded: (node: NodeOf<'load'>) => PaillierFile & { kind: 'ciphertext' }

  constructor(clear: ClearOperands, digits: number, loaded: StepBuilder['loaded']) {
    this.clear = clear
    this.digits = digits
    this.loaded = loaded
    for (const [index, node] of clear.circuit.nodes.entries()) {
      if (node.operands.some((operand) => this.dropped.has(operand))) this.dropped.add(index)
      if (node.holds === 'data' || this.dropped.has(index)) continue
      const step = attempt(() => this.build(node))
      if (step instanceof Refusal) {
        this.diagnostics.push(step.diagnostic)
        this.dropped.add(index)
        continue
      }
      Object.assign(this.steps[step], { node: index, ...(node.name && { name: node.name }) })
      this.stepOf.set(index, step)
    }
  }

  private push(node: Node, call: PaillierCall, operands: number[], facts: Facts): number {
    if (Math.max(4 * facts.digits, bitLength(largestOf(facts.bounds ?? []))) > LIMITS.integerBits) {
      const message = `This value can take more than ${LIMITS.integerBits} bits, far more than any Paillier modulus holds.`
      refuse('overflow', node.span, message)
    }
    const { shape, keySet, span, stage } = node
    const step = { ...call, operands, shape, keySet, span, node: null, stage, ...facts }
    return this.steps.push(step) - 1
  }

  private build(node: Node): number {
    const { circuit, ranges } = this.clear
    const unbounded = unboundedOperand(circuit, node, (index) => ranges.rangeOf(index))
    if (unbounded) throw new Refusal(unbounded)
    if (node.kind === 'input') return this.input(node)
    if (node.kind === 'load') return this.load(node)
    if (node.kind === 'concat') return this.concat(node)
    if (node.kind === 'encrypt') {
      const operand = this.clear.of(node.operands[0])
      return this.encrypt(node, operand, Math.min(operand.digits, this.digits))
    }

    const [a, b] = node.operands.flatMap((operand) => this.stepOf.get(operand) ?? [])
    if (node.kind === 'negate') return this.negate(node, a)
    if (node.kind === 'sum' && node.axis === null) return this.sum(node, a)
    const linear = isManaged(node) && mapOf(circuit, node)
    if (linear) return this.linear(node, a, linear)

    const position = node.operands.findIndex((operand) => !this.stepOf.has(operand))
    const clear = position < 0 ? null : this.clear.spread(node.operands[position], node.shape)
    if (node.kind === 'add')
      return clear ? this.addPlain(node, a, clear) : this.add(node, 'add', a, b)
    if (node.kind === 'subtract') {
      if (!clear) return this.add(node, 'sub', a, b)
      return position === 0
        ? this.addPlain(node, this.negate(node, a), clear)
        : this.addPlain(node, a, this.clear.negated(clear))
    }
    if (node.kind === 'multiply' && clear)
      return this.multiplyPlain(node, a, clear, this.digitsOfFactor(a, clear), node.shape)
    return refuse('internal', node.span, `Paillier has no step for ${node.kind}.`)
  }

  private encrypt(node: Node, operand: ClearOperand, digits: number, shape = node.shape): number {
    const facts = { shape, digits, bounds: boundsOf(operand, digits) }
    const call = { op: 'encrypt', plain: plainOf(operand, digits), input: null } as const
    return this.push(node, call, [], { ...facts, error: roundingOf(operand, digits) })
  }

  private sum(node: Node, a: number): number {
    const { bounds, digits, error, shape } = this.steps[a]
    const count = lengthOf(shape)
    const facts = { digits, bounds: scaled(bounds, [BigInt(count)]), error: error * count }
    return this.push(node, { op: 'sum' }, [a], facts)
  }

  private input(node: NodeOf<'input'>): number {
    const index = node.data.input
    const { range, values } = this.clear.circuit.inputs[index]
    const isWhole = [...values, range.low, range.high].every((x) => typeof x === 'bigint')
    const digits = isWhole ? 0 : this.digits
    const plain = { values: Array.from(values) as Real[], digits }
    const call = { op: 'encrypt', plain, input: index } as const
    const bounds = around(mantissasOf({ values: [range.low, range.high], digits }))
    return this.push(node, call, [], { digits, bounds, error: isWhole ? 0 : halfUnit(digits) })
  }

  private load(node: NodeOf<'load'>): number {
    const { numbers } = this.loaded(node)
    const { file, range } = node
    const digits = numbers.reduce((most, number) => Math.max(most, number.digits), 0)
    const bounds = range?.every(Number.isFinite)
      ? around(mantissasOf({ values: range, digits }))
      : null
    return this.push(node, { op: 'load', file, numbers, range }, [], { digits, bounds, error: 0 })
  }

  /** Nothing bounds what rounding a factor would do to a value without a range, so it is not rounded. */
  private digitsOfFactor(step: number, factor: ClearOperand): number {
    return Math.min(factor.digits, this.steps[step].bounds ? this.digits : EXACT_DIGITS)
  }

  /** How far off a product with one of these factors can be. */
  private productError(step: PaillierStep, factor: ClearOperand, digits: number): number {
    const largest = toNumber({ mantissa: largestOf(boundsOf(factor, digits)), digits })
    const rounding = roundingOf(factor, digits)
    return product(step.error, largest) + product(magnitudeOf(step) + step.error, rounding)
  }

  private multiplyPlain(
    node: Node,
    a: number,
    factor: ClearOperand,
    digits: number,
    shape = this.steps[a].shape,
  ): number {
    const step = this.steps[a]
    return this.push(node, { op: 'multiplyPlain', plain: plainOf(factor, digits) }, [a], {
      shape,
      digits: step.digits + digits,
      bounds: scaled(step.bounds, boundsOf(factor, digits)),
      error: this.productError(step, factor, digits),
    })
  }

  /** Only values with as many digits can be added; a product with 1.000 gives more of them. */
  private widen(node: Node, a: number, digits: number): number {
    const lacking = digits - this.steps[a].digits
    return lacking > 0 ? this.multiplyPlain(node, a, constantOperand([1n]), lacking) : a
  }

  private negate(node: Node, a: number): number {
    const { bounds, digits, error, shape } = this.steps[a]
    return this.push(node, { op: 'negate' }, [a], {
      shape,
      digits,
      bounds: scaled(bounds, [-1n]),
      error,
    })
  }

  private add(node: Node, op: 'add' | 'sub', ...given: [number, number]): number {
    const digits = Math.max(...given.map((step) => this.steps[step].digits))
    const operands = given.map((step) => this.widen(node, step, digits))
    const [a, b] = operands.map((step) => this.steps[step])
    const bounds = added(a.bounds, op === 'add' ? b.bounds : scaled(b.bounds, [-1n]))
    return this.push(node, { op }, operands, { digits, bounds, error: a.error + b.error })
  }

  private addPlain(node: Node, given: number, term: ClearOperand): number {
    const a = this.widen(node, given, Math.min(term.digits, this.digits))
    const { bounds, digits, error } = this.steps[a]
    const facts = {
      digits,
      bounds: added(bounds, boundsOf(term, digits)),
      error: error + roundingOf(term, digits),
    }
    return this.push(node, { op: 'addPlain', plain: plainOf(term, digits) }, [a], facts)
  }

  /** The values of a step in a row, and then a zero. */
  private withZero(node: Node, a: number): number {
    const { shape, digits, bounds, error } = this.steps[a]
    const zero = this.encrypt(node, constantOperand([0n]), digits, [1])
    const facts = { digits, error, bounds: hull([bounds, [0n, 0n]]) }
    return this.push({ ...node, shape: [lengthOf(shape) + 1] }, { op: 'concat' }, [a, zero], facts)
  }

  private linear(node: Node, operand: number, { map, weights: held }: NodeMap): number {
    const rows: { weight: number; position: number }[][] = []
    forEachRow(map, (row, columns, weights) => {
      const terms = Array.from(columns, (position, k) => ({ weight: weights[k], position }))
      rows[row] = terms.filter(({ position }) => position >= 0)
    })
    // A window that lies wholly in the padding still needs a ciphertext to be the sum of.
    const empty = rows.filter((row) => row.length === 0)
    for (const row of empty) row.push({ weight: 0, position: lengthOf(this.steps[operand].shape) })
    const a = empty.length > 0 ? this.withZero(node, operand) : operand
    const step = this.steps[a]
    if (!map.weighted && map.terms === 1) {
      const { bounds, digits, error } = step
      const positions = rows.map(([{ position }]) => position)
      return this.push(node, { op: 'select', positions }, [a], { digits, bounds, error })
    }
    const factors = map.weighted && held !== null ? this.clear.of(held) : constantOperand([1n])
    const digits = this.digitsOfFactor(a, factors)
    const plain = plainOf(factors, digits)
    const [mantissas, range] = [mantissasOf(plain), boundsOf(factors, digits)]
    const termOf = (weight: number): Bounds =>
      scaled(step.bounds, factors.source === undefined ? [mantissas[weight]] : range)
    const rowBounds = rows.map((row) =>
      row.reduce<Bounds>((sum, { weight }) => added(sum, termOf(weight)), [0n, 0n]),
    )
    return this.push(node, { op: 'weightedSums', plain, rows }, [a], {
      digits: step.digits + digits,
      bounds: hull(rowBounds),
      error: map.terms * this.productError(step, factors, digits),
    })
  }

  private concat(node: Node): number {
    const given = node.operands.map((part) => this.stepOf.get(part) ?? this.clear.of(part))
    const digits = Math.max(
      ...given.map((part) =>
        typeof part === 'number' ? this.steps[part].digits : Math.min(part.digits, this.digits),
      ),
    )
    const operands = given.map((part, position) =>
      typeof part === 'number'
        ? this.widen(node, part, digits)
        : this.encrypt(node, part, digits, this.clear.circuit.nodes[node.operands[position]].shape),
    )
    const parts = operands.map((step) => this.steps[step])
    const facts = {
      digits,
      bounds: hull(parts.map(({ bounds }) => bounds)),
      error: Math.max(...parts.map(({ error }) => error)),
    }
    return this.push(node, { op: 'concat' }, operands, facts)
  }
}
