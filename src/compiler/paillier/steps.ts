import { encode, exactly, largestOf, toNumber } from '../../math/fixed-point.ts'
import { UNBOUNDED, widen, type Interval } from '../../math/interval.ts'
import type { LinearMap } from '../../math/linear.ts'
import { bitLength } from '../../math/modular.ts'
import type { NodeOf } from '../../model/circuit.ts'
import { attempt, Refusal, refuse, type Diagnostic } from '../../model/diagnostic.ts'
import { LIMITS } from '../../model/limits.ts'
import type { PaillierCall, PaillierFile, PaillierStep, Plain, Real } from '../../model/paillier.ts'
import { lengthOf, type Values } from '../../model/values.ts'
import type { FlatCircuit as Circuit, FlatNode as Node } from '../../primitives/flat.ts'

type Bounds = PaillierStep['bounds']
type Facts = Pick<PaillierStep, 'digits' | 'bounds' | 'error'> &
  Partial<Pick<PaillierStep, 'shape'>>

/** With this many hex digits after the point, every double is exact. */
export const EXACT_DIGITS = 269

// Lowering has refused complex numbers.
const reals = (values: Values): readonly Real[] => Array.from(values) as Real[]

const digitsOf = (values: readonly Real[]): number =>
  values.reduce<number>((most, x) => Math.max(most, exactly(x).digits), 0)

const halfUnit = (digits: number): number => 2 ** (-4 * digits - 1)
const roundingOf = ({ values, digits }: Plain): number =>
  digitsOf(values) > digits ? halfUnit(digits) : 0

export const mantissasOf = ({ values, digits }: Plain): bigint[] =>
  values.map((x) => encode(x, digits))

const around = (values: bigint[]): [bigint, bigint] => [
  values.reduce((a, b) => (b < a ? b : a)),
  values.reduce((a, b) => (b > a ? b : a)),
]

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
  private readonly circuit: Circuit
  private readonly digits: number
  private readonly loaded: (node: NodeOf<'load'>) => PaillierFile & { kind: 'ciphertext' }

  constructor(circuit: Circuit, digits: number, loaded: StepBuilder['loaded']) {
    this.circuit = circuit
    this.digits = digits
    this.loaded = loaded
    circuit.nodes.forEach((node, index) => {
      const isReady = node.operands.every(
        (operand) => this.clear(operand) || this.stepOf.has(operand),
      )
      if (node.holds === 'data' || !isReady) return
      const step = attempt(() => this.build(node))
      if (step instanceof Refusal) return void this.diagnostics.push(step.diagnostic)
      Object.assign(this.steps[step], { node: index, ...(node.name && { name: node.name }) })
      this.stepOf.set(index, step)
    })
  }

  private clear(index: number): readonly Real[] | null {
    const node = this.circuit.nodes[index]
    if (node.kind === 'given' && !node.clientOnly)
      return reals(this.circuit.inputs[node.input].values)
    return node.kind === 'constant' ? reals(node.data.values) : null
  }

  private push(node: Node, call: PaillierCall, operands: number[], facts: Facts): number {
    if (Math.max(4 * facts.digits, bitLength(largestOf(facts.bounds ?? []))) > LIMITS.integerBits) {
      const message = `This value can take more than ${LIMITS.integerBits} bits, far more than any Paillier modulus holds.`
      refuse('overflow', node.span, message)
    }
    const { shape, keySet, span } = node
    return (
      this.steps.push({ ...call, operands, shape, keySet, span, node: null, stage: 0, ...facts }) -
      1
    )
  }

  private build(node: Node): number {
    const [left, right] = node.operands
    const clear = node.operands.map((operand) => this.clear(operand)).find(Boolean)
    const [a, b] = node.operands.flatMap((operand) => this.stepOf.get(operand) ?? [])
    switch (node.kind) {
      case 'input':
        return this.input(node)
      case 'load':
        return this.load(node)
      case 'negate':
        return this.negate(node, a)
      case 'add':
        return clear ? this.addPlain(node, a, clear) : this.add(node, 'add', a, b)
      case 'subtract':
        if (this.clear(right))
          return this.addPlain(
            node,
            a,
            clear!.map((x) => -x),
          )
        return this.clear(left)
          ? this.addPlain(node, this.negate(node, a), clear!)
          : this.add(node, 'sub', a, b)
      case 'multiply':
        return this.multiplyPlain(node, a, this.factors(a, clear!), node.shape)
      case 'sum': {
        const { bounds, digits, error, shape } = this.steps[a]
        const count = lengthOf(shape)
        return this.push(node, { op: 'sum' }, [a], {
          digits,
          bounds: scaled(bounds, [BigInt(count)]),
          error: error * count,
        })
      }
      case 'linear':
        return this.linear(node, a, node.map)
      case 'concat':
        return this.concat(node)
      default:
        return refuse('internal', node.span, `Paillier has no step for ${node.kind}.`)
    }
  }

  private input(node: NodeOf<'input'>): number {
    const index = node.data.input
    const { range, values } = this.circuit.inputs[index]
    const isWhole = [...values, range.low, range.high].every((x) => typeof x === 'bigint')
    const digits = isWhole ? 0 : this.digits
    const call = { op: 'encrypt', plain: { values: reals(values), digits }, input: index } as const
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
  private factors(step: number, values: readonly Real[]): Plain {
    return {
      values,
      digits: Math.min(digitsOf(values), this.steps[step].bounds ? this.digits : EXACT_DIGITS),
    }
  }

  /** How far off a product with one of these factors can be. */
  private productError(step: PaillierStep, plain: Plain): number {
    const largest = toNumber({ mantissa: largestOf(mantissasOf(plain)), digits: plain.digits })
    return product(step.error, largest) + product(magnitudeOf(step) + step.error, roundingOf(plain))
  }

  private multiplyPlain(node: Node, a: number, plain: Plain, shape = this.steps[a].shape): number {
    const step = this.steps[a]
    return this.push(node, { op: 'multiplyPlain', plain }, [a], {
      shape,
      digits: step.digits + plain.digits,
      bounds: scaled(step.bounds, around(mantissasOf(plain))),
      error: this.productError(step, plain),
    })
  }

  /** Only values with as many digits can be added; a product with 1.000 gives more of them. */
  private widen(node: Node, a: number, digits: number): number {
    const lacking = digits - this.steps[a].digits
    return lacking > 0 ? this.multiplyPlain(node, a, { values: [1n], digits: lacking }) : a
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

  private addPlain(node: Node, given: number, values: readonly Real[]): number {
    const a = this.widen(node, given, Math.min(digitsOf(values), this.digits))
    const { bounds, digits, error } = this.steps[a]
    const plain = { values, digits }
    const facts = {
      digits,
      bounds: added(bounds, around(mantissasOf(plain))),
      error: error + roundingOf(plain),
    }
    return this.push(node, { op: 'addPlain', plain }, [a], facts)
  }

  private linear(node: Node, a: number, map: LinearMap): number {
    const step = this.steps[a]
    const rows = Array.from(
      { length: map.height },
      (): { weight: number; position: number }[] => [],
    )
    map.rows.forEach((row, weight) => rows[row].push({ weight, position: map.columns[weight] }))
    if (rows.every((row) => row.length === 1 && map.weights[row[0].weight] === 1n)) {
      const { bounds, digits, error } = step
      return this.push(
        node,
        { op: 'select', positions: rows.map(([{ position }]) => position) },
        [a],
        { digits, bounds, error },
      )
    }
    const plain = this.factors(a, reals(map.weights))
    const weights = mantissasOf(plain)
    const rowBounds = rows.map((row) =>
      row.reduce<Bounds>(
        (sum, { weight }) => added(sum, scaled(step.bounds, [weights[weight]])),
        [0n, 0n],
      ),
    )
    const terms = rows.reduce((most, row) => Math.max(most, row.length), 0)
    return this.push(node, { op: 'weightedSums', plain, rows }, [a], {
      digits: step.digits + plain.digits,
      bounds: hull(rowBounds),
      error: terms * this.productError(step, plain),
    })
  }

  private concat(node: Node): number {
    const digitsOfPart = (part: number): number => {
      const values = this.clear(part)
      return values
        ? Math.min(digitsOf(values), this.digits)
        : this.steps[this.stepOf.get(part)!].digits
    }
    const digits = Math.max(...node.operands.map(digitsOfPart))
    const operands = node.operands.map((part) => {
      const values = this.clear(part)
      if (!values) return this.widen(node, this.stepOf.get(part)!, digits)
      const [plain, { shape }] = [{ values, digits }, this.circuit.nodes[part]]
      const facts = { shape, digits, bounds: around(mantissasOf(plain)), error: roundingOf(plain) }
      return this.push(node, { op: 'encrypt', plain, input: null }, [], facts)
    })
    const parts = operands.map((step) => this.steps[step])
    const facts = {
      digits,
      bounds: hull(parts.map(({ bounds }) => bounds)),
      error: Math.max(...parts.map(({ error }) => error)),
    }
    return this.push(node, { op: 'concat' }, operands, facts)
  }
}
