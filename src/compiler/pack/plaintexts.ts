import { constant, type Plain, type SlotBuilder } from '../../kernels/builder.ts'
import { partsOf, usedSlots, type Layout } from '../../kernels/layout.ts'
import { packed, type Packed } from '../../kernels/packed.ts'
import { radius } from '../../math/interval.ts'
import { equals, isZero, magnitude } from '../../math/scalar.ts'
import { placementOf } from '../../model/placement.ts'
import type { Prepared } from '../prepare.ts'

/** The plaintext whose slot i holds number `indices[i]` of a clear node, or zero where that is -1. */
export function placedPlain(
  builder: SlotBuilder,
  { circuit, ranges }: Prepared,
  value: number,
  indices: Int32Array,
): Plain {
  const node = circuit.nodes[value]
  const first = indices.find((index) => index >= 0)
  if (first === undefined) return builder.zero
  const plain = (bound: number, replaceable: boolean): Plain => ({
    values: [],
    period: indices.length === builder.slotCount ? null : indices.length,
    source: { value, placement: placementOf(indices), bound, replaceable },
  })
  if (node.kind !== 'constant') return plain(radius(ranges[value]), true)

  const { values } = node.data
  let [bound, isUniform] = [0, true]
  for (const index of indices) {
    if (index < 0) continue
    bound = Math.max(bound, magnitude(values[index]))
    isUniform &&= equals(values[index], values[first])
  }
  const isConstant = isUniform && (isZero(values[first]) || usedSlots(indices) === indices.length)
  return isConstant ? constant(values[first]) : plain(bound, false)
}

/** A clear node, laid out to meet a secret. `layout` names the node's own numbers. */
export function packClear(
  builder: SlotBuilder,
  prepared: Prepared,
  value: number,
  layout: Layout,
): Packed {
  const parts = partsOf(layout).map((indices) => placedPlain(builder, prepared, value, indices))
  return packed(parts, layout, 'zero')
}
