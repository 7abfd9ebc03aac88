import * as intervals from '../math/interval.ts'
import { width, type Interval } from '../math/interval.ts'
import { handedOver, type Circuit, type Node, type NodeOf } from '../model/circuit.ts'
import { aimedError, type Precision } from './accuracy.ts'
import { gain } from './gains.ts'

/** How close the operands of sign and its relatives may be while the result is still promised. */
export function gapOf(node: Node, ranges: readonly Interval[]): number {
  return Math.max(...node.operands.map((operand) => width(ranges[operand]))) / 32
}

/**
 * The error that each approximation may have, by node. Together they take half of each output's
 * tolerance, after whatever the later steps multiply them by; noise gets the other half.
 */
export function approximationBudgets(
  circuit: Circuit,
  ranges: readonly Interval[],
  precision: Precision,
  skipped: ReadonlySet<number>,
): Map<number, number> {
  const { nodes } = circuit
  const approximated = [...nodes.keys()].filter(
    (index) =>
      nodes[index].kind === 'approximate' && nodes[index].holds !== 'data' && !skipped.has(index),
  )
  if (approximated.length === 0) return new Map()
  const allowed = (index: number): number =>
    aimedError({ ...precision, concession: 1 }, ranges[index])
  // The share of an output's tolerance that an error of 1 in each node uses up.
  const weights = nodes.map(() => 0)
  for (const node of handedOver(circuit)) weights[node] += 1 / aimedError(precision, ranges[node])
  const budgets = new Map<number, number>()
  for (let index = nodes.length - 1; index >= 0; index--) {
    if (skipped.has(index) || nodes[index].holds === 'data') continue
    const node = nodes[index]
    if (node.kind === 'approximate') {
      // Even where little depends on it, the value itself is on show.
      weights[index] = Math.max(weights[index], 1 / (approximated.length * allowed(index)))
      budgets.set(index, 1 / (2 * approximated.length * weights[index]))
    }
    const weight = weights[index]
    if (weight === 0) continue
    node.operands.forEach((operand, position) => {
      weights[operand] +=
        node.kind === 'approximate'
          ? operandWeight(node, ranges, weight)
          : weight * gain(circuit, node, position, ranges) || 0
    })
  }
  return budgets
}

function operandWeight(
  node: NodeOf<'approximate'>,
  ranges: readonly Interval[],
  weight: number,
): number {
  const x = ranges[node.operands[0]]
  const nearest = intervals.image(x, Math.abs, [0]).low
  // An error must not carry an operand into the gap, or towards a pole.
  const intoGap = 32 / (gapOf(node, ranges) || Infinity)
  switch (node.fn) {
    case 'sign':
    case 'greater':
      return intoGap
    case 'abs':
    case 'relu':
    case 'max':
    case 'min':
      return Math.max(weight, intoGap)
    case 'sqrt':
      return Math.min(weight / Math.sqrt(x.low), 8 * weight ** 2)
    case 'log':
      return Math.max(weight, 8) / nearest
    case 'reciprocal':
      return Math.max(weight / nearest, 8) / nearest
    case 'exp':
      return weight * Math.exp(x.high)
    case 'sigmoid':
      return weight / 4
    default:
      return weight
  }
}
