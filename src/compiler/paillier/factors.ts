// The clear operands of Paillier's steps, and what is known of them whatever the data.
import { Ranges } from '../../circuit/ranges.ts'
import { encode, exactly } from '../../math/fixed-point.ts'
import { broadcastStrides, sameSizes } from '../../math/indexing.ts'
import { radius, widen } from '../../math/interval.ts'
import type { Circuit, Node, PrimitiveBody } from '../../model/circuit.ts'
import type { Plain, Real } from '../../model/paillier.ts'
import { broadcastTo, lengthOf, type Shape, type Values } from '../../model/values.ts'
import { ExactValues } from './oracle.ts'

/** With this many hex digits after the point, every double is exact. */
export const EXACT_DIGITS = 269

/** Ranges are doubles, and the integers that they bound can be longer. */
const RANGE_ROUNDING = 2 ** -48

export interface ClearOperand {
  values: readonly Real[]
  /** The node that computes them, where other data gives other numbers. */
  source?: number
  /** The hex digits after the point that they can have. */
  digits: number
  /** Numbers that they lie between: the values themselves, or the ends of their range. */
  extremes: readonly Real[]
}

// Lowering has refused complex numbers.
const reals = (values: Values): Real[] => Array.from(values) as Real[]

export function constantOperand(values: readonly Real[]): ClearOperand {
  const digits = values.reduce<number>((most, x) => Math.max(most, exactly(x).digits), 0)
  return { values, digits, extremes: values }
}

export const plainOf = ({ values, source }: ClearOperand, digits: number): Plain => ({
  values,
  digits,
  ...(source !== undefined && { source }),
})

export const mantissasOf = ({ values, digits }: Pick<Plain, 'values' | 'digits'>): bigint[] =>
  values.map((x) => encode(x, digits))

/** Reads the clear nodes of a circuit. Where one must first be repeated or negated, it adds a node. */
export class ClearOperands {
  /** The written circuit, and those nodes after it. */
  readonly circuit: Circuit
  readonly ranges: Ranges
  readonly exact: ExactValues
  private readonly derived = new Map<string, number>()

  constructor(written: Circuit) {
    this.circuit = { ...written, nodes: [...written.nodes] }
    this.ranges = new Ranges(this.circuit, { integers: false })
    this.exact = new ExactValues(written)
  }

  of(index: number): ClearOperand {
    const node = this.circuit.nodes[index]
    if (node.kind === 'constant') return constantOperand(reals(node.data.values))
    const range = this.ranges.rangeOf(index)
    const { low, high } = widen(range, radius(range) * RANGE_ROUNDING)
    // What follows from a loaded value is not known before the run.
    const values = this.exact.clearAt(index) ?? Array(lengthOf(node.shape)).fill(0n)
    const digits = node.integers ? 0 : EXACT_DIGITS
    return { values: reals(values), source: index, digits, extremes: [low, high] }
  }

  /** With a number for each element of `shape`, or one for all. */
  spread(index: number, shape: Shape): ClearOperand {
    const [operand, own] = [this.of(index), this.circuit.nodes[index].shape]
    if (own.length === 0 || sameSizes(own, shape)) return operand
    const values = reals(broadcastTo({ shape: own, values: operand.values }, shape))
    const view = { kind: 'view', offset: 0, strides: broadcastStrides(own, shape) } as const
    return { ...operand, values, ...this.derive(operand, view, shape) }
  }

  negated(operand: ClearOperand): ClearOperand {
    const [values, extremes] = [operand.values, operand.extremes].map((list) => list.map((x) => -x))
    return { ...operand, values, extremes, ...this.derive(operand, { kind: 'negate' }) }
  }

  private derive(
    { source }: ClearOperand,
    body: PrimitiveBody,
    shape?: Shape,
  ): Pick<ClearOperand, 'source'> {
    if (source === undefined) return {}
    const { nodes } = this.circuit
    const { holds, integers, stage, reading, complex, keySet, span, shape: own } = nodes[source]
    const facts = { holds, integers, stage, reading, complex, keySet, span }
    const node: Node = { ...body, ...facts, operands: [source], shape: shape ?? own }
    const key = `${body.kind} ${source} ${node.shape.join()}`
    const index = this.derived.get(key) ?? nodes.push(node) - 1
    this.derived.set(key, index)
    return { source: index }
  }
}
