import type { Scalar } from '../../math/scalar.ts'
import type { Circuit, Node } from '../../model/circuit.ts'
import type { Arrangement } from '../layout/choose-layouts.ts'

/** Nodes that are made as part of the one that reads them. */
export interface Fusion {
  /** Unnamed factors of a larger product, whose factors can then be paired for the least depth. */
  factors: Set<number>
  /** By sum: the number that its only reader multiplies it by, as in a mean. */
  scaledSums: Map<number, Scalar>
}

const isProduct = ({ kind }: Node): boolean => kind === 'multiply' || kind === 'power'

export function fusionOf({ nodes, outputs }: Circuit, { layouts }: Arrangement): Fusion {
  const uses = nodes.map(() => 0)
  for (const { operands } of nodes) for (const operand of operands) uses[operand]++
  for (const { node } of outputs) uses[node]++
  const fusion: Fusion = { factors: new Set(), scaledSums: new Map() }
  nodes.forEach((node, index) => {
    if (node.kind !== 'multiply') return
    node.operands.forEach((operand, position) => {
      const isAlike =
        layouts[operand].length === layouts[index].length &&
        layouts[operand].every((layout) => layouts[index].includes(layout))
      if (nodes[operand].name || uses[operand] > 1 || layouts[index].length === 0 || !isAlike)
        return
      const other = nodes[node.operands[1 - position]]
      // Raising a whole product to a power is cheaper than raising each factor, so powers end here.
      if (isProduct(nodes[operand]) && nodes[operand].shape.length === node.shape.length)
        fusion.factors.add(operand)
      else if (
        nodes[operand].kind === 'sum' &&
        other.kind === 'constant' &&
        other.shape.length === 0
      )
        fusion.scaledSums.set(operand, other.data.values[0])
    })
  })
  // Where the sum itself is wanted too, its rotations serve both.
  const summed = new Set(
    nodes.flatMap((node, index) =>
      node.kind === 'sum' && !fusion.scaledSums.has(index) ? node.operands : [],
    ),
  )
  for (const sum of fusion.scaledSums.keys())
    if (summed.has(nodes[sum].operands[0])) fusion.scaledSums.delete(sum)
  return fusion
}
