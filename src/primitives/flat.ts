import { sameSizes } from '../math/indexing.ts'
import { entriesOf, type LinearMap } from '../math/linear.ts'
import { isManaged, type Circuit, type Node, type NodeFacts } from '../model/circuit.ts'
import { broadcastTo } from '../model/values.ts'
import { mapOf } from './maps.ts'
import { primitiveOf } from './table.ts'

type Mapped = 'view' | 'take' | 'contract' | 'convolve'

/** A node on flat lists of numbers. Its `sum` is over all of them. */
export type FlatNode =
  Exclude<Node, { kind: Mapped }> | (NodeFacts & { kind: 'linear'; map: LinearMap })

export interface FlatCircuit extends Omit<Circuit, 'nodes'> {
  nodes: FlatNode[]
}

/**
 * The same circuit, node for node, for a back end that has no axes: whatever moves values is a
 * sparse matrix, and the operands of an elementwise node have its length or are scalars.
 */
export function flatten(circuit: Circuit): FlatCircuit {
  const nodes: FlatNode[] = []
  for (const node of circuit.nodes) {
    nodes.push(flatNode(circuit, node))
    if (!isManaged(node) || primitiveOf(node).family !== 'elementwise') continue
    for (const index of node.operands) {
      const operand = nodes[index]
      const fits = operand.shape.length === 0 || sameSizes(operand.shape, node.shape)
      if (fits || operand.kind !== 'constant') continue
      const values = broadcastTo({ shape: operand.shape, values: operand.data.values }, node.shape)
      nodes[index] = { ...operand, shape: node.shape, data: { ...operand.data, values } }
    }
  }
  return { ...circuit, nodes }
}

const isMapped = (node: Node): node is Extract<Node, { kind: Mapped }> =>
  ['view', 'take', 'contract', 'convolve'].includes(node.kind)

function flatNode(circuit: Circuit, node: Node): FlatNode {
  if (!isMapped(node) && !(node.kind === 'sum' && node.axis !== null)) return node
  const found = mapOf(circuit, node)
  if (!found) throw new Error(`${node.kind} has no linear map`)
  const weights = found.weights === null ? null : circuit.nodes[found.weights]
  const map = entriesOf(found.map, weights?.kind === 'constant' ? weights.data.values : null)
  return { ...node, kind: 'linear', map, operands: [found.operand] }
}
