import * as intervals from '../math/interval.ts'
import { around, hull, point, radius, symmetric, type Interval } from '../math/interval.ts'
import { forEachRow } from '../math/linear.ts'
import { broadcast, isComplex, magnitude } from '../math/scalar.ts'
import { isManaged, type Circuit, type Node, type NodeOf } from '../model/circuit.ts'
import { multiplies, OPERATIONS } from '../model/operations.ts'
import { lengthOf } from '../model/values.ts'
import { mapOf, type NodeMap } from '../primitives/maps.ts'
import { powerRange } from '../primitives/power.ts'
import { primitiveOf } from '../primitives/table.ts'

// Interval arithmetic takes each use of a value as independent, so x * (1 - x) comes out too wide.
// Following one source piece by piece through the elementwise steps on it mends most of that.
const PIECES = 32

interface Tracked {
  whole: Interval
  /** The range of the slots past the data, as a raw call would find them. */
  padding: Interval
  /** The first node that is the same expression. */
  identity: number
  /** The node whose range was cut into the pieces; null for clear data, which has one piece. */
  source: number | null
  pieces: Interval[]
}

export interface RangeOptions {
  integers: boolean
  /** How far the computed value of a node can be from the true one. */
  slack?: ReadonlyMap<number, number>
}

/** Bounds on every node, for any secret data in range. A complex value gets ± its magnitude. */
export function analyzeRanges(circuit: Circuit, options: RangeOptions): Interval[] {
  const followed = track(circuit, options, false)
  if (!circuit.nodes.some(({ kind }) => kind === 'multiply' || kind === 'power')) return followed
  // Pieces widen round by round in an iteration such as x = 3 * x * (1 - x); cutting anew stops that.
  const recut = track(circuit, options, true)
  return followed.map(({ low, high }, i) => ({
    low: Math.max(low, recut[i].low),
    high: Math.min(high, recut[i].high),
  }))
}

function track(
  circuit: Circuit,
  { integers, slack }: RangeOptions,
  cutsNamed: boolean,
): Interval[] {
  const tracked: Tracked[] = []
  const isApproximate: boolean[] = []
  const expressions = new Map<string, number>()
  circuit.nodes.forEach((node, index) => {
    const operands = node.operands.map((operand) => tracked[operand])
    const expression = (node.claim ? null : expressionKey(node, operands)) ?? `#${index}`
    const identity = expressions.get(expression) ?? index
    expressions.set(expression, identity)

    const sources = new Set(
      operands.map(({ source }) => source).filter((source) => source !== null),
    )
    const rule = elementwiseRule(node, operands)
    const follows = rule && sources.size === 1 && !node.complex
    const [first, second = first] = operands
    let pieces: Interval[]
    if (follows) pieces = broadcast(first.pieces, second.pieces, rule)
    else if (rule) pieces = [rule(first.whole, second.whole)]
    else pieces = [wholeRange(circuit, node, operands)]

    const margin = slack?.get(index)
    if (margin) pieces = pieces.map((piece) => intervals.widen(piece, margin))
    isApproximate.push(!!margin || node.operands.some((operand) => isApproximate[operand]))
    if (node.claim) pieces = [claimed(hull(pieces), node.claim, isApproximate[index])]
    const whole = node.complex ? symmetric(radius(hull(pieces))) : hull(pieces)
    const padding = node.shape.length === 0 ? whole : paddingOf(node, operands, whole)
    if (node.kind === 'constant') tracked.push({ whole, padding, identity, source: null, pieces })
    else if (follows && !node.claim && !(cutsNamed && node.name))
      tracked.push({ whole, padding, identity, source: [...sources][0], pieces })
    else {
      pieces = intervals.split(whole, PIECES, integers)
      tracked.push({ whole, padding, identity, source: identity, pieces })
    }
  })
  return tracked.map(({ whole }) => whole)
}

/** After an approximation the computed value can lie a little outside what is true of the exact one. */
function claimed(known: Interval, claim: Interval, isApproximate: boolean): Interval {
  const fromZero = Math.max(claim.low, -claim.high)
  const margin = Math.min(intervals.width(claim) / 32, fromZero > 0 ? fromZero / 2 : Infinity)
  const wide = intervals.widen(claim, isApproximate ? margin : 0)
  const both = { low: Math.max(known.low, wide.low), high: Math.min(known.high, wide.high) }
  return both.low <= both.high ? both : wide
}

function expressionKey(node: Node, operands: Tracked[]): string | null {
  if (node.kind === 'constant' && node.shape.length === 0 && !node.complex) {
    return String(Number(node.data.values[0]))
  }
  const plain = ['add', 'subtract', 'multiply', 'negate'].includes(node.kind)
  return plain ? `${node.kind} ${operands.map(({ identity }) => identity).join()}` : null
}

type Rule = (a: Interval, b: Interval) => Interval

function elementwiseRule(node: Node, operands: Tracked[]): Rule | null {
  if (!isManaged(node)) return null
  const primitive = primitiveOf(node)
  if (primitive.family !== 'elementwise') return null
  const same = operands.length === 2 && operands[0].identity === operands[1].identity
  return (x, y) => primitive.range(node, x, operands.length > 1 ? y : point(0), same)
}

function linearRange({ nodes }: Circuit, { map, weights }: NodeMap, x: Interval): Interval {
  const source = weights === null ? null : nodes[weights]
  if (source?.kind !== 'constant') return intervals.multiply(x, point(map.terms))
  let whole: Interval | null = null
  forEachRow(map, (_, columns, at) => {
    let [positive, negative] = [0, 0]
    for (let k = 0; k < map.terms; k++) {
      if (columns[k] < 0) continue
      const weight = source.data.values[at[k]]
      if (isComplex(weight) || weight > 0) positive += magnitude(weight)
      else negative += Number(weight)
    }
    const row = intervals.add(
      intervals.multiply(x, point(positive)),
      intervals.multiply(x, point(negative)),
    )
    whole = hull([whole ?? row, row])
  })
  return whole ?? x
}

function wholeRange(circuit: Circuit, node: Node, operands: Tracked[]): Interval {
  const shapeAt = (position: number): readonly number[] =>
    circuit.nodes[node.operands[position]].shape
  const wholes = operands.map(({ whole }) => whole)
  if (isManaged(node)) {
    const primitive = primitiveOf(node)
    if (primitive.family === 'whole') return primitive.range(node, wholes[0], shapeAt(0))
    const found = primitive.family === 'linear' && mapOf(circuit, node)
    if (!found) return node.kind === 'take' ? wholes[0] : hull(wholes)
    const x = wholes[node.operands.indexOf(found.operand)]
    return linearRange(circuit, found, node.complex ? symmetric(radius(x)) : x)
  }
  switch (node.kind) {
    case 'constant':
      return intervals.ofValues(node.data.values)
    case 'input': {
      const { low, high } = circuit.inputs[node.data.input!.index].range
      const range = around([Number(low), Number(high)])
      return node.complex ? symmetric(radius(range) * Math.SQRT2) : range
    }
    case 'load':
      return node.range ? around(node.range) : intervals.UNBOUNDED
    case 'shaped':
      return hull(wholes)
    case 'raw': {
      if (node.reading === 'coefficients') return polynomialRange(node, operands)
      const read = operands.map(({ whole, padding }, i) =>
        lengthOf(shapeAt(i)) < lengthOf(node.shape) ? hull([whole, padding]) : whole,
      )
      return rawRule(node, read)
    }
  }
}

function rawRule(node: NodeOf<'raw'>, [a, b]: Interval[]): Interval {
  switch (OPERATIONS[node.op].effect) {
    case 'zero':
      return point(0)
    case 'negate':
      return intervals.negate(a)
    case 'add':
      return intervals.add(a, b)
    case 'subtract':
      return intervals.subtract(a, b)
    case 'multiply':
      return node.operands[0] === node.operands[1]
        ? powerRange(a, 2, node.complex)
        : intervals.multiply(a, b)
    case 'power':
      return powerRange(a, node.integer ?? 2, node.complex)
    case 'none':
    case 'move':
      return a
  }
}

/** Each coefficient of a product is a sum of at most as many products as there are coefficients. */
function polynomialRange(node: NodeOf<'raw'>, operands: Tracked[]): Interval {
  const factors = multiplies(OPERATIONS[node.op]) ? (node.integer ?? 2) : 1
  const sums = lengthOf(node.shape) ** (factors - 1)
  const sizes = operands.map(({ whole }) => symmetric(radius(whole)))
  return symmetric(radius(rawRule(node, sizes)) * sums)
}

function paddingOf(node: Node, operands: Tracked[], whole: Interval): Interval {
  if (node.kind === 'raw' && OPERATIONS[node.op].effect === 'move') return whole
  if (node.kind === 'raw') {
    return rawRule(
      node,
      operands.map(({ padding }) => padding),
    )
  }
  const repeats = 'data' in node && node.data.period !== null
  return repeats ? hull([whole, point(0)]) : point(0)
}
