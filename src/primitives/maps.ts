import { gatherMap, type RowMap } from '../math/linear.ts'
import type { Circuit, Node, NodeFacts, PrimitiveBody } from '../model/circuit.ts'
import type { Operand } from './primitive.ts'
import { primitiveOf } from './table.ts'

export const operandsOf = ({ nodes }: Circuit, { operands }: Node): Operand[] =>
  operands.map((index) => {
    const node = nodes[index]
    return { shape: node.shape, ...(node.kind === 'constant' && { values: node.data.values }) }
  })

/** A node as a linear map of one of its operands. */
export interface NodeMap {
  map: RowMap
  /** The nodes that it reads, and that hold its weights. */
  operand: number
  weights: number | null
}

/** Null for a node that is not linear in one operand alone. */
export function mapOf(circuit: Circuit, node: NodeFacts & PrimitiveBody): NodeMap | null {
  const primitive = primitiveOf(node)
  const operands = operandsOf(circuit, node)
  if (primitive.family === 'gather' && node.kind !== 'concat') {
    const map = gatherMap(primitive.sources(node, operands, 0))
    return { map, operand: node.operands[0], weights: null }
  }
  if (primitive.family !== 'linear') return null
  const position =
    node.kind === 'contract' && circuit.nodes[node.operands[0]].holds === 'data' ? 1 : 0
  return {
    map: primitive.map(node, operands, position),
    operand: node.operands[position],
    weights: node.operands[1 - position] ?? null,
  }
}
