import { isManaged } from '../model/circuit.ts'
import type { FlatCircuit as Circuit, FlatNode as Node } from '../primitives/flat.ts'

/** What later nodes ask of a node, which decides how it is best laid out. */
export interface Demand {
  output: boolean
  readByRaw: boolean
  readByManaged: boolean
  /** A kernel that moves slots will get it, perhaps after elementwise steps. */
  repeated: boolean
  /** A raw call will get it in the same way. */
  unrepeated: boolean
  /** Nothing but sums lies between it and the outputs, so its spare slots may hold anything. */
  final: boolean
  /** The nodes that take its sum. */
  sums: number[]
  /** It is an unnamed factor of one larger product, and is never made by itself. */
  mergedIntoProduct: boolean
}

const movesSlots = ({ kind }: Node): boolean =>
  ['sum', 'variance', 'linear', 'concat'].includes(kind)
const isProduct = ({ kind }: Node): boolean => kind === 'multiply' || kind === 'power'

export function demandsOf({ nodes, outputs }: Circuit): Demand[] {
  const demands = nodes.map((): Demand => ({
    output: false,
    readByRaw: false,
    readByManaged: false,
    repeated: false,
    unrepeated: false,
    final: true,
    sums: [],
    mergedIntoProduct: false,
  }))
  for (const { node } of outputs) demands[node].output = true
  const uses = nodes.map(() => 0)
  for (const { operands } of nodes) for (const operand of operands) uses[operand]++

  for (let index = nodes.length - 1; index >= 0; index--) {
    const [node, own] = [nodes[index], demands[index]]
    for (const operand of node.operands) {
      const demand = demands[operand]
      const managed = isManaged(node)
      demand.readByManaged ||= managed
      demand.readByRaw ||= !managed
      demand.repeated ||= managed && (movesSlots(node) || own.repeated)
      demand.unrepeated ||= !managed || (own.unrepeated && !movesSlots(node))
      demand.final &&= own.final && ['add', 'subtract', 'negate'].includes(node.kind)
      if (node.kind === 'sum') demand.sums.push(index)
      // Raising a whole product to a power is cheaper than raising each factor.
      demand.mergedIntoProduct =
        node.kind === 'multiply' &&
        isProduct(nodes[operand]) &&
        !nodes[operand].name &&
        uses[operand] === 1
    }
  }
  return demands
}
