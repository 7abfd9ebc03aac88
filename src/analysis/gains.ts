import { radius, type Interval } from '../math/interval.ts'
import { forEachRow } from '../math/linear.ts'
import { magnitude } from '../math/scalar.ts'
import { isManaged, type Circuit, type Node } from '../model/circuit.ts'
import { OPERATIONS } from '../model/operations.ts'
import { mapOf, type NodeMap } from '../primitives/maps.ts'
import { primitiveOf } from '../primitives/table.ts'

/** How much an error in the operand at `position` can grow in a node. */
export function gain(
  circuit: Circuit,
  node: Node,
  position: number,
  ranges: readonly Interval[],
): number {
  const operands = node.operands.map((operand) => ranges[operand])
  if (node.kind === 'raw') {
    const { effect } = OPERATIONS[node.op]
    if (effect === 'multiply') return radius(operands[1 - position])
    return effect === 'power' ? 2 * radius(operands[0]) : 1
  }
  if (!isManaged(node)) return 1
  const primitive = primitiveOf(node)
  switch (primitive.family) {
    case 'elementwise':
      return primitive.gain(node, position, operands)
    case 'gather':
      return 1
    case 'whole':
      return primitive.gain(operands[0])
    case 'linear': {
      const found = mapOf(circuit, node)
      return found?.operand === node.operands[position] ? linearGain(circuit, found, ranges) : 0
    }
  }
}

/** The largest sum of magnitudes in a row. Weights that can be replaced count as their bound. */
export function linearGain(
  { nodes }: Circuit,
  { map, weights }: NodeMap,
  ranges: readonly Interval[],
): number {
  if (weights === null) return map.terms
  const source = nodes[weights]
  if (source.kind !== 'constant') return map.terms * radius(ranges[weights])
  let largest = 0
  forEachRow(map, (_, columns, at) => {
    let total = 0
    for (let k = 0; k < map.terms; k++)
      if (columns[k] >= 0) total += magnitude(source.data.values[at[k]])
    largest = Math.max(largest, total)
  })
  return largest
}
