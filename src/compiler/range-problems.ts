import { isBounded, width, type Interval } from '../math/interval.ts'
import type { Circuit, Node } from '../model/circuit.ts'
import { error, type Diagnostic } from '../model/diagnostic.ts'
import { MOST_COMPARED_VALUES } from '../primitives/compare.ts'
import { domainProblem } from './approximations.ts'

export function unboundedOperand(
  circuit: Circuit,
  node: Node,
  rangeOf: (index: number) => Interval,
): Diagnostic | null {
  const unbounded = node.operands.find((operand) => {
    const { holds, kind } = circuit.nodes[operand]
    return holds === 'data' && kind !== 'constant' && !isBounded(rangeOf(operand))
  })
  if (unbounded !== undefined) {
    const { name = 'a clear operand', clientOnly } = circuit.nodes[unbounded]
    const way = clientOnly
      ? 'End its client line with "in LOW..HIGH".'
      : 'Give the public data narrower ranges, or none.'
    return error(
      'out-of-range',
      node.span,
      `Parameters are chosen for the range of a value, but nothing bounds ${name}. ${way}`,
    )
  }
  return null
}

/** Why the server cannot compute a node for all data in range. */
export function rangeProblem(circuit: Circuit, node: Node, ranges: Interval[]): Diagnostic | null {
  if (node.holds === 'data') return null
  const unbounded = unboundedOperand(circuit, node, (index) => ranges[index])
  if (unbounded) return unbounded
  if (node.kind === 'approximate') {
    const message = domainProblem(circuit, node, ranges)
    return message ? error('out-of-range', node.span, message) : null
  }
  if (node.kind !== 'compare') return null
  const range = ranges[node.operands[0]]
  if (!Number.isSafeInteger(range.low) || !Number.isSafeInteger(range.high)) {
    const message =
      'An exact comparison needs small ranges for both sides. Give the data one with "in LOW..HIGH".'
    return error('out-of-range', node.span, message)
  }
  if (width(range) < MOST_COMPARED_VALUES) return null
  const message = `A comparison of a computed value is a polynomial through every possible difference. Here those are ${range.low}..${range.high}, and ${MOST_COMPARED_VALUES} values are the most. Compare inputs, which may have 64 bits, declare narrower ranges, or compare on a client line.`
  return error('too-deep', node.span, message)
}
