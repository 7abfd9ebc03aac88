import { isManaged, type Circuit, type Node } from '../../model/circuit.ts'
import { lengthOf } from '../../model/values.ts'
import { operandsOf } from '../../primitives/maps.ts'
import { primitiveOf } from '../../primitives/table.ts'

/** What a node is to the layout pass. */
export type Role =
  /** It is never encrypted, or it is left out of the plan. */
  | { kind: 'absent' }
  /** The client encrypts it, in as many layouts as its readers want. */
  | { kind: 'fresh' }
  /** SEAL's encoders or raw calls have decided where its numbers lie. */
  | { kind: 'placed' }
  /** Its number i is number `sources[i]` of `root`, which is no view. It makes no call. */
  | { kind: 'view'; root: number; sources: Int32Array }
  /** Elementwise work and concatenation, which can be done in any layout. */
  | { kind: 'slotwise' }
  | { kind: 'linear' }

export const readsSlots = ({ kind }: Node): boolean => kind === 'raw' || kind === 'shaped'

export function rolesOf(circuit: Circuit, absent: ReadonlySet<number>): Role[] {
  const { nodes } = circuit
  const readRaw = new Set(nodes.flatMap((node) => (readsSlots(node) ? node.operands : [])))
  const roles: Role[] = []
  const roleOf = (node: Node, index: number): Role => {
    if (absent.has(index) || node.holds === 'data') return { kind: 'absent' }
    if (node.kind === 'encrypt') return { kind: 'fresh' }
    if (node.kind === 'input') {
      const isTiled = node.data.period !== null && node.shape.length > 0
      const isPlaced = readRaw.has(index) || isTiled || node.reading === 'coefficients'
      return { kind: isPlaced ? 'placed' : 'fresh' }
    }
    if (!isManaged(node)) return { kind: 'placed' }
    const primitive = primitiveOf(node)
    if (primitive.family === 'linear') return { kind: 'linear' }
    if (primitive.family !== 'gather' || node.kind === 'concat') return { kind: 'slotwise' }
    const sources = primitive.sources(node, operandsOf(circuit, node), 0)
    const inner = roles[node.operands[0]]
    if (inner.kind !== 'view') return { kind: 'view', root: node.operands[0], sources }
    return { kind: 'view', root: inner.root, sources: sources.map((at) => inner.sources[at]) }
  }
  nodes.forEach((node, index) => roles.push(roleOf(node, index)))
  return roles
}

export function rootOf(roles: Role[], index: number): number {
  const role = roles[index]
  return role.kind === 'view' ? role.root : index
}

/** Whether a view leaves some numbers of its root out. */
export function dropsNumbers(
  { nodes }: Circuit,
  { root, sources }: Role & { kind: 'view' },
): boolean {
  const length = lengthOf(nodes[root].shape)
  if (sources.length < length) return true
  const seen = new Uint8Array(length)
  for (const at of sources) seen[at] = 1
  return seen.includes(0)
}
