import { hasCopies, partCount, type Layout } from '../../kernels/layout.ts'
import type { LayoutProblem } from './problem.ts'
import { dropsNumbers, readsSlots } from './roles.ts'

/** The layout in which a node's readers would like to find it. It has all the node's numbers. */
export interface Wish {
  layout: Layout
  /** Any layout will do that has the numbers in order in its first slots. */
  inOrder: boolean
  /** How many numbers of a row should stay side by side, because the result has rows that long. */
  together: number
}

/** Works back from the outputs and raw calls. The last reader that has a wish is heard. */
export function wishesOf(problem: LayoutProblem): (Wish | null)[] {
  const { circuit, roles, layouts } = problem
  const { nodes } = circuit
  const wishes = nodes.map((): Wish | null => null)
  const wish = (index: number, wanted: Wish): void => void (wishes[index] ??= wanted)

  for (const { node } of circuit.outputs) {
    const { shape } = nodes[node]
    if (shape.length > 2 || roles[node].kind === 'absent') continue
    wish(node, {
      layout: layouts.inOrder(problem.lengthOf(node)),
      inOrder: true,
      together: shape[1] ?? 1,
    })
  }
  for (let index = nodes.length - 1; index >= 0; index--) {
    const [node, role, own] = [nodes[index], roles[index], wishes[index]]
    const together = own?.together ?? 1
    if (role.kind === 'linear') {
      const { map, operand } = problem.mapOf(index)
      if (!map.weighted) {
        const target = own && !hasCopies(own.layout) ? own.layout : layouts.inOrder(map.height)
        wish(operand, { layout: layouts.spread(target, map), inOrder: false, together })
      } else if (map.batch > 1) {
        const width = problem.lengthOf(operand) / map.batch
        wish(operand, {
          layout: layouts.byColumns(map.batch, width, together),
          inOrder: false,
          together,
        })
      }
    } else if (role.kind === 'view' && own && !dropsNumbers(circuit, role)) {
      const layout = layouts.through(own.layout, role.sources)
      wish(role.root, { layout, inOrder: own.inOrder && layout === own.layout, together })
    } else if (role.kind === 'slotwise' && own) {
      problem.operandLayouts(node, own.layout).forEach((layout, position) => {
        const inOrder = own.inOrder && layout === own.layout
        wish(node.operands[position], { layout, inOrder, together })
      })
    } else if (role.kind === 'placed' && readsSlots(node)) {
      for (const operand of node.operands) {
        const layout = problem.rawLayout(operand)
        if (partCount(layout) === 1) wish(operand, { layout, inOrder: false, together: 1 })
      }
    }
  }
  return wishes
}
