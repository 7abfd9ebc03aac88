import { distanceFromZero, type Interval } from '../math/interval.ts'
import type { Circuit, Node } from '../model/circuit.ts'
import { lengthOf } from '../model/values.ts'
import { afterRounds, allowedError, sizeOfRange, toleranceOf, type Precision } from './accuracy.ts'
import { gain } from './gains.ts'

const PASSING: Node['kind'][] = ['add', 'subtract', 'negate', 'view', 'take', 'concat', 'check']

/** What a step of the client's multiplies an operand's error by; 0 where that depends on the result. */
function scaling(
  circuit: Circuit,
  node: Node,
  position: number,
  ranges: readonly Interval[],
): number {
  const operands = node.operands.map((operand) => circuit.nodes[operand])
  if (PASSING.includes(node.kind)) return 1
  if (node.kind === 'sum') return lengthOf(operands[0].shape) / lengthOf(node.shape)
  const isScaled = node.kind === 'multiply' || (node.kind === 'divide' && position === 0)
  return isScaled && operands[1 - position].stage === 0 ? gain(circuit, node, position, ranges) : 0
}

/**
 * By encrypted node: the error that it may have, where the client scales or adds it up into an output,
 * as in `client percent = 100 * share`. The worst case of any other function would ask far too much.
 */
export function clientNeeds(
  circuit: Circuit,
  precision: Precision,
  ranges: readonly Interval[],
): Map<number, number> {
  const { nodes, outputs } = circuit
  // The share of an output's tolerance that an error of 1 uses up.
  const shares = nodes.map(() => 0)
  for (const { node } of outputs) {
    const range = ranges[node]
    const tolerance = afterRounds(toleranceOf(precision, sizeOfRange(range)), nodes[node].stage)
    shares[node] = 1 / allowedError(tolerance, distanceFromZero(range))
  }
  const needs = new Map<number, number>()
  for (let index = nodes.length - 1; index >= 0; index--) {
    const [node, share] = [nodes[index], shares[index]]
    if (node.holds !== 'data' || node.stage === 0 || !(share > 0 && share < Infinity)) continue
    if (node.kind === 'decrypt') needs.set(node.operands[0], 1 / share)
    else
      node.operands.forEach((operand, position) => {
        shares[operand] += share * scaling(circuit, node, position, ranges)
      })
  }
  return needs
}
