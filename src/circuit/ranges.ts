import * as boxes from '../math/bounds.ts'
import { hullOf, mapBounds, uniform, zipBounds, type Bounds } from '../math/bounds.ts'
import * as intervals from '../math/interval.ts'
import { around, hull, point, radius, symmetric, type Interval } from '../math/interval.ts'
import { formatScalar } from '../math/scalar.ts'
import { isManaged, type Circuit, type Node } from '../model/circuit.ts'
import type { Values } from '../model/values.ts'
import { primitiveOf } from '../primitives/table.ts'
import { AffineForms, type Formed } from './ranges/affine.ts'
import { throughArray } from './ranges/arrays.ts'
import { Pieces, type Followed } from './ranges/pieces.ts'
import { paddingOf, rawRange } from './ranges/raw.ts'
import { boundsOfEnds, boundsOfInput, boundsOfValues } from './ranges/written.ts'

/** Intervals kept for the computed values of one circuit. Past this, a node gets one for all. */
const MOST_KEPT = 2 ** 23

interface Tracked extends Followed, Formed {
  whole: Interval
  padding: Interval
  /** The first node that is the same expression. */
  identity: number
  isApproximate: boolean
  /** The range that it has without its claim, where data can break that. */
  unclaimed: Interval | null
}

export interface RangeOptions {
  /** Whether encrypted values are integers. */
  integers: boolean
  /** How far the computed value of a node can be from the true one. */
  slack?: ReadonlyMap<number, number>
  /** By default `within` is trusted. A guard on reals lets values pass that are a little outside. */
  claims?: 'ignored' | 'guarded'
}

/**
 * Bounds on each element of each node, for any data in range. A complex value gets ± its magnitude.
 * Nodes are worked out as they are asked for, so the circuit may still be growing.
 */
export class Ranges {
  private readonly tracked: Tracked[] = []
  private readonly expressions = new Map<string, number>()
  private readonly constants = new Map<Values, number>()
  private readonly pieces = new Pieces((index) => this.tracked[index])
  private readonly forms = new AffineForms((index) => this.tracked[index])
  private kept = 0
  private readonly circuit: Circuit
  private readonly options: RangeOptions

  constructor(circuit: Circuit, options: RangeOptions) {
    this.circuit = circuit
    this.options = options
  }

  /** They have as many axes as the node, with size 1 where they do not change. */
  boundsOf(index: number): Bounds {
    return this.upTo(index).bounds
  }

  /** One interval for all the elements of a node. */
  rangeOf(index: number): Interval {
    return this.upTo(index).whole
  }

  /** What a node's `within` narrows. Null if it has none, or one that no data can break. */
  withoutClaim(index: number): Interval | null {
    return this.upTo(index).unclaimed
  }

  /** The range of every node. */
  all(): Interval[] {
    return this.circuit.nodes.map((_, index) => this.rangeOf(index))
  }

  private upTo(index: number): Tracked {
    while (this.tracked.length <= index) this.track(this.tracked.length)
    return this.tracked[index]
  }

  private track(index: number): void {
    const node = this.circuit.nodes[index]
    const operands = node.operands.map((operand) => this.tracked[operand])
    const identities = operands.map(({ identity }) => identity)
    const margin = this.options.slack?.get(index) ?? 0
    const isApproximate = margin > 0 || operands.some((operand) => operand.isApproximate)
    const finish = (range: Interval): Interval => {
      const wide = intervals.widen(node.complex ? symmetric(radius(range)) : range, margin)
      return node.known ? narrower(wide, node.known) : wide
    }
    const isPlain = !node.complex && margin === 0 && !node.known
    const isFlag = node.isFlag || node.kind === 'compare'
    const apply = isFlag ? null : elementwiseRule(node, identities, finish)
    const found = isFlag
      ? uniform({ low: 0, high: 1 })
      : (apply?.(operands.map(({ bounds }) => bounds)) ?? this.ownBounds(node, operands))
    const bounds = apply || isPlain || node.kind === 'constant' ? found : mapBounds(found, finish)
    const tracked: Tracked = {
      shape: node.shape,
      ...(node.kind === 'constant' && { values: node.data.values }),
      isConstant: node.kind === 'constant',
      integers: node.holds === 'data' ? !!node.integers : this.options.integers,
      bounds: withAxes(bounds, node),
      step: apply && !node.complex ? { operands: identities, apply } : null,
      use: isManaged(node) && isPlain ? { ...node, operands: identities } : null,
      whole: point(0),
      padding: point(0),
      identity: this.identityOf(node, identities, index),
      isApproximate,
      unclaimed: null,
    }
    this.tracked.push(tracked)
    for (const other of [
      this.pieces.follow(index, node.kind === 'polynomial'),
      this.forms.follow(index),
    ])
      if (other) tracked.bounds = withAxes(zipBounds(tracked.bounds, other, narrower), node)
    if (node.claim && this.options.claims !== 'ignored') this.narrow(index, node.claim)
    tracked.whole = hullOf(tracked.bounds)
    tracked.padding =
      node.shape.length === 0 ? tracked.whole : paddingOf(node, operands, tracked.whole)
    if (tracked.isConstant) return
    if (this.kept + tracked.bounds.low.length > MOST_KEPT)
      tracked.bounds = withAxes(uniform(tracked.whole), node)
    this.kept += tracked.bounds.low.length
  }

  private narrow(index: number, claim: Interval): void {
    const tracked = this.tracked[index]
    const known = hullOf(tracked.bounds)
    if (known.low >= claim.low && known.high <= claim.high) return
    // After an approximation, too, the computed value can lie outside what is true of the exact one.
    const hasMargin = this.options.claims === 'guarded' || tracked.isApproximate
    const wide = intervals.widen(claim, hasMargin ? claimMargin(claim) : 0)
    const bounds = mapBounds(tracked.bounds, (range) => narrower(wide, range))
    Object.assign(tracked, { bounds, unclaimed: known, step: null, use: null })
    // Later nodes start anew from the narrower range.
    this.pieces.follow(index, false)
    this.forms.follow(index)
  }

  private identityOf(node: Node, operands: number[], index: number): number {
    const expression = node.claim || node.known ? null : this.expressionOf(node, operands, index)
    if (expression === null) return index
    const identity = this.expressions.get(expression) ?? index
    this.expressions.set(expression, identity)
    return identity
  }

  private expressionOf(node: Node, operands: number[], index: number): string | null {
    if (node.kind === 'constant' && !node.complex) {
      const { values, period } = node.data
      if (node.shape.length === 0) return formatScalar(values[0], 17)
      if (!this.constants.has(values)) this.constants.set(values, index)
      return `constant ${this.constants.get(values)} ${node.shape.join()} ${period}`
    }
    if (node.kind === 'view')
      return `view ${operands.join()} ${node.shape.join()} ${node.strides.join()} ${node.offset}`
    const plain = ['add', 'subtract', 'multiply', 'negate'].includes(node.kind)
    return plain ? `${node.kind} ${operands.join()}` : null
  }

  /** For a node that is not elementwise. */
  private ownBounds(node: Node, operands: Tracked[]): Bounds {
    if (isManaged(node)) return throughArray(node, operands)
    switch (node.kind) {
      case 'constant':
        return boundsOfValues({ shape: node.shape, values: node.data.values })
      case 'input':
        return boundsOfInput(this.circuit.inputs[node.data.input], node.complex)
      case 'given':
        return boundsOfInput(this.circuit.inputs[node.input], node.complex)
      case 'decrypt':
      case 'encrypt':
        return operands[0].bounds
      case 'check':
        return zipBounds(boundsOfEnds(node.ends.low, node.ends.high), operands[0].bounds, narrower)
      case 'load':
        return uniform(node.range ? around(node.range) : intervals.UNBOUNDED)
      case 'shaped':
        return uniform(hull(operands.map(({ whole }) => whole)))
      case 'raw':
        return uniform(rawRange(node, operands))
    }
  }
}

/** One interval for each node. */
export function analyzeRanges(circuit: Circuit, options: RangeOptions): Interval[] {
  return new Ranges(circuit, options).all()
}

function withAxes(bounds: Bounds, { shape }: Node): Bounds {
  return boxes.compress({ ...bounds, shape: boxes.padded(bounds.shape, shape.length) })
}

/** Two bounds on one value can miss each other by a rounding error; then the first stands. */
function narrower(a: Interval, b: Interval): Interval {
  const both = { low: Math.max(a.low, b.low), high: Math.min(a.high, b.high) }
  return both.low <= both.high ? both : a
}

/** How far outside its claimed range a real may be while all that follows is still right. */
export function claimMargin(claim: Interval): number {
  const fromZero = Math.max(claim.low, -claim.high)
  return Math.min(intervals.width(claim) / 16, fromZero > 0 ? fromZero / 2 : Infinity)
}

function elementwiseRule(
  node: Node,
  identities: number[],
  finish: (range: Interval) => Interval,
): ((operands: Bounds[]) => Bounds) | null {
  if (!isManaged(node)) return null
  const primitive = primitiveOf(node)
  if (primitive.family !== 'elementwise') return null
  const same = identities[0] === identities[1]
  const rule = (x: Interval, y: Interval): Interval => finish(primitive.range(node, x, y, same))
  return ([x, y]) => (y ? zipBounds(x, y, rule) : mapBounds(x, (range) => rule(range, point(0))))
}
