import { claimMargin } from '../circuit/ranges.ts'
import * as intervals from '../math/interval.ts'
import { width, type Interval } from '../math/interval.ts'
import { handedOver, isManaged, type Circuit, type Node, type NodeOf } from '../model/circuit.ts'
import { primitiveOf } from '../primitives/table.ts'
import { aimedError, type Precision } from './accuracy.ts'
import { gain } from './gains.ts'

/** How close the operands of sign and its relatives may be while the result is still promised. */
export function gapOf(node: Node, ranges: readonly Interval[]): number {
  return Math.max(...node.operands.map((operand) => width(ranges[operand]))) / 32
}

/** The error that an approximation may have. */
export interface Budget {
  /** In each of its values. */
  each: number
  /** Or else summed over them, however it is spread; more than `each` where the program sums them. */
  together: number
}

export interface Aim {
  ranges: readonly Interval[]
  /** The ranges, widened by what guards let pass. */
  passing: readonly Interval[]
  precision: Precision
  needs: ReadonlyMap<number, number>
  skipped: ReadonlySet<number>
}

/**
 * The budget of each approximation, by node. Together they take half of each output's tolerance,
 * after whatever the later steps multiply them by; noise gets the other half.
 */
export function approximationBudgets(circuit: Circuit, aim: Aim): Map<number, Budget> {
  const { nodes } = circuit
  const { ranges, passing, precision, needs, skipped } = aim
  const isLeftOut = (index: number): boolean => skipped.has(index) || nodes[index].holds === 'data'
  const count = nodes.filter(
    ({ kind }, index) => kind === 'approximate' && !isLeftOut(index),
  ).length
  const budgets = new Map<number, Budget>()
  if (count === 0) return budgets
  // The share of an output's tolerance that an error of 1 uses up: in all values of a node, and in one.
  const [all, one] = [nodes.map(() => 0), nodes.map(() => 0)]
  for (const index of handedOver(circuit))
    all[index] = one[index] =
      1 / aimedError(precision, ranges[index], passing[index], needs.get(index))
  for (let index = nodes.length - 1; index >= 0; index--) {
    if (isLeftOut(index)) continue
    const node = nodes[index]
    // An error must not carry a true claim past its guard.
    if (node.claim) all[index] = Math.max(all[index], 2 / claimMargin(node.claim))
    if (node.kind === 'approximate') {
      // Even where little depends on it, the value itself is on show.
      const shown = aimedError({ ...precision, concession: 1 }, ranges[index])
      all[index] = Math.max(all[index], 1 / (count * shown))
      const share = 1 / (2 * count)
      budgets.set(index, { each: share / all[index], together: share / (one[index] || all[index]) })
    }
    if (all[index] === 0) continue
    node.operands.forEach((operand, position) => {
      if (nodes[operand].holds === 'data') return
      const slope = node.kind === 'approximate' ? 0 : gain(circuit, node, position, passing)
      const weight =
        node.kind === 'approximate'
          ? operandWeight(circuit, node, passing, all[index])
          : all[index] * slope || 0
      all[operand] += weight
      if (node.kind === 'sum') one[operand] += one[index]
      else if (staysInPlace(node, nodes[operand])) one[operand] += one[index] * slope || 0
      else one[operand] += weight
    })
  }
  return budgets
}

/** Whether an error in one value of the operand reaches one value of the node, by its slope. */
function staysInPlace(node: Node, operand: Node): boolean {
  if (!isManaged(node) || node.kind === 'approximate') return false
  return primitiveOf(node).family === 'elementwise' && operand.shape.length === node.shape.length
}

/** Whether both operands are parts of one value, as in a round of a tournament. */
function readsOneValue({ nodes }: Circuit, { operands }: Node): boolean {
  const [a, b] = operands.map((operand) =>
    nodes[operand].kind === 'view' ? nodes[operand].operands[0] : operand,
  )
  return a === b
}

function operandWeight(
  circuit: Circuit,
  node: NodeOf<'approximate'>,
  ranges: readonly Interval[],
  weight: number,
): number {
  const x = ranges[node.operands[0]]
  const nearest = intervals.distanceFromZero(x)
  // An error must not carry an operand into the gap, or towards a pole.
  switch (node.fn) {
    case 'sign':
    case 'greater':
      return 32 / (gapOf(node, ranges) || Infinity)
    case 'max':
    case 'min':
      // The result is off by the larger of the operands' errors, not by their sum.
      return readsOneValue(circuit, node) ? weight / 2 : weight
    case 'sqrt':
      return Math.min(weight / Math.sqrt(x.low), 8 * weight ** 2)
    case 'log':
      return Math.max(weight, 8) / nearest
    case 'reciprocal':
      return Math.max(weight / nearest, 8) / nearest
    case 'abs':
    case 'relu':
    case 'exp':
    case 'sigmoid':
    case 'tanh':
    case 'erf':
    case 'sin':
    case 'cos':
      return weight * gain(circuit, node, 0, ranges)
  }
}
