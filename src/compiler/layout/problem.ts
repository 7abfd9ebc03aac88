import type { Transfer } from '../../kernels/diagonals.ts'
import { Layouts, type Layout } from '../../kernels/layout.ts'
import { copyMap, type RowMap } from '../../math/linear.ts'
import { isZero } from '../../math/scalar.ts'
import { isManaged, type Circuit, type Node } from '../../model/circuit.ts'
import { slotCount, type SealParameters } from '../../model/parameters.ts'
import { lengthOf } from '../../model/values.ts'
import { concat } from '../../primitives/concat.ts'
import { mapOf, operandsOf, type NodeMap } from '../../primitives/maps.ts'
import { rolesOf, type Role } from './roles.ts'

/** A circuit at one degree, with what both the layout pass and the kernels ask of its nodes. */
export class LayoutProblem {
  readonly circuit: Circuit
  readonly roles: Role[]
  readonly layouts: Layouts
  readonly rowSize: number
  private readonly nonzero = new Map<number, Uint8Array | null>()

  constructor(
    circuit: Circuit,
    absent: ReadonlySet<number>,
    parameters: Pick<SealParameters, 'scheme' | 'degree'>,
  ) {
    this.circuit = circuit
    this.roles = rolesOf(circuit, absent)
    this.layouts = new Layouts(slotCount(parameters))
    this.rowSize = parameters.degree / 2
  }

  lengthOf(index: number): number {
    return lengthOf(this.circuit.nodes[index].shape)
  }

  /** Where a raw call expects a value: a scalar in every slot, and a vector followed by zeros. */
  rawLayout(index: number): Layout {
    const isScalar = this.circuit.nodes[index].shape.length === 0
    return isScalar ? this.layouts.scalar : this.layouts.unrepeated(this.lengthOf(index))
  }

  /** The node behind a view, and the layout in which that gives the view this one. */
  resolve(index: number, layout: Layout): [node: number, layout: Layout] {
    const role = this.roles[index]
    return role.kind === 'view'
      ? [role.root, this.layouts.through(layout, role.sources)]
      : [index, layout]
  }

  /** The layout in which a slotwise node reads each of its operands, clear ones aside. */
  operandLayouts(node: Node, layout: Layout): Layout[] {
    const { circuit, layouts } = this
    if (node.kind === 'concat') {
      const operands = operandsOf(circuit, node)
      return operands.map((_, position) =>
        layouts.through(layout, concat.sources(node, operands, position)),
      )
    }
    return node.operands.map((operand) => {
      if (circuit.nodes[operand].shape.length > 0 || node.shape.length === 0) return layout
      // The client can leave the spare slots of a scalar empty, so that a sum leaves nothing there.
      const isAddend = node.kind === 'add' || node.kind === 'subtract'
      const isFresh = this.roles[this.resolve(operand, layouts.scalar)[0]].kind === 'fresh'
      return isAddend && isFresh
        ? layouts.through(layout, new Int32Array(lengthOf(node.shape)))
        : layouts.scalar
    })
  }

  mapOf(index: number): NodeMap {
    const node = this.circuit.nodes[index]
    const found = isManaged(node) && mapOf(this.circuit, node)
    if (!found) throw new Error(`${node.kind} has no linear map`)
    return found
  }

  transfer({ map, weights }: NodeMap, source: Layout, target: Layout, spread: boolean): Transfer {
    const nonzero = weights === null ? null : this.nonzeroWeights(weights)
    return { map, source, target, spread, nonzero, rowSize: this.rowSize }
  }

  /** The same numbers in another layout. */
  move(source: Layout, target: Layout): Transfer {
    const map: RowMap = copyMap(target.elements.length)
    return { map, source, target, spread: false, nonzero: null, rowSize: this.rowSize }
  }

  private nonzeroWeights(index: number): Uint8Array | null {
    if (!this.nonzero.has(index)) {
      const node = this.circuit.nodes[index]
      const values = node.kind === 'constant' && node.data.values.some(isZero) && node.data.values
      this.nonzero.set(
        index,
        values ? new Uint8Array(values.length).map((_, i) => Number(!isZero(values[i]))) : null,
      )
    }
    return this.nonzero.get(index) ?? null
  }
}
