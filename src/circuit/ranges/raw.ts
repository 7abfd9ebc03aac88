// Raw calls work on whole ciphertexts, so each has one interval for its values and one for the rest.
import * as intervals from '../../math/interval.ts'
import { hull, point, radius, symmetric, type Interval } from '../../math/interval.ts'
import type { Node, NodeOf } from '../../model/circuit.ts'
import { multiplies, OPERATIONS } from '../../model/operations.ts'
import { lengthOf, type Shape } from '../../model/values.ts'
import { powerRange } from '../../primitives/power.ts'

interface RawOperand {
  shape: Shape
  whole: Interval
  padding: Interval
}

export function rawRange(node: NodeOf<'raw'>, operands: RawOperand[]): Interval {
  if (node.reading === 'coefficients') return polynomialRange(node, operands)
  const read = operands.map(({ shape, whole, padding }) =>
    lengthOf(shape) < lengthOf(node.shape) ? hull([whole, padding]) : whole,
  )
  return rawRule(node, read)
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
function polynomialRange(node: NodeOf<'raw'>, operands: RawOperand[]): Interval {
  const factors = multiplies(OPERATIONS[node.op]) ? (node.integer ?? 2) : 1
  const sums = lengthOf(node.shape) ** (factors - 1)
  const sizes = operands.map(({ whole }) => symmetric(radius(whole)))
  return symmetric(radius(rawRule(node, sizes)) * sums)
}

/** The range of the slots past the data, as a raw call would find them. */
export function paddingOf(node: Node, operands: RawOperand[], whole: Interval): Interval {
  if (node.kind === 'raw' && OPERATIONS[node.op].effect === 'move') return whole
  if (node.kind === 'raw') {
    return rawRule(
      node,
      operands.map(({ padding }) => padding),
    )
  }
  const repeats = ('data' in node ? node.data : node.kind === 'given' ? node : null)?.period
  return repeats ? hull([whole, point(0)]) : point(0)
}
