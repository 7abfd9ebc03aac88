import { constant, type Plain, type SlotBuilder } from '../../kernels/builder.ts'
import { partsOf, type Layout } from '../../kernels/layout.ts'
import { packed, type Packed } from '../../kernels/packed.ts'
import { radius } from '../../math/interval.ts'
import { equals, isZero, magnitude } from '../../math/scalar.ts'
import { placementOf, placesOf, type Places } from '../../model/placement.ts'
import type { Prepared } from '../prepare.ts'

/** The plaintext with the numbers of a clear node in these places, and zero in the rest. */
export function placedPlain(
  builder: SlotBuilder,
  { circuit, ranges }: Prepared,
  value: number,
  places: Places,
): Plain {
  const node = circuit.nodes[value]
  const { period, indices } = places
  if (indices.length === 0) return builder.zero
  const plain = (bound: number, replaceable: boolean): Plain => ({
    values: [],
    period: period === builder.slotCount ? null : period,
    source: { value, placement: placementOf(places), bound, replaceable },
  })
  if (node.kind !== 'constant') return plain(radius(ranges[value]), true)

  const { values } = node.data
  const first = values[indices[0]]
  let bound = 0
  for (let i = 0; i < indices.length; i++) bound = Math.max(bound, magnitude(values[indices[i]]))
  const isConstant =
    (isZero(first) || indices.length === period) &&
    indices.every((index) => equals(values[index], first))
  return isConstant ? constant(first) : plain(bound, false)
}

/** A clear node, laid out to meet a secret. `layout` names the node's own numbers. */
export function packClear(
  builder: SlotBuilder,
  prepared: Prepared,
  value: number,
  layout: Layout,
): Packed {
  const parts = partsOf(layout).map((elements) =>
    placedPlain(builder, prepared, value, placesOf(elements)),
  )
  return packed(parts, layout, 'zero')
}
