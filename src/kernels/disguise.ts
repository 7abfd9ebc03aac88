import type { Data } from '../model/plan.ts'
import type { SlotBuilder, Term } from './builder.ts'
import { partsOf, withoutCopies } from './layout.ts'
import { mapParts, type Packed } from './packed.ts'

/** Under CKKS a guard is multiplied by a fresh random number from 1 up to this. */
export const LARGEST_FACTOR = 4

/**
 * The values of a guard, each times a fresh random factor. Under BFV and BGV that is uniform, so
 * only whether a value is 0 remains. Under CKKS a fresh number of up to `cover` is then added,
 * which drowns small values. The factor also masks the spare slots; depth 1.
 */
export function disguised(builder: SlotBuilder, x: Packed, cover: number): Packed {
  const layout = withoutCopies(x.layout)
  const slots = partsOf(layout)
  const disguise = (term: Term, i: number): Term => {
    const part = builder.encrypted(term)
    const marked = (value: number): Data => ({
      values: Array.from(slots[i], (element) => builder.number(element < 0 ? 0 : value)),
      period: null,
      reading: 'slots',
    })
    const timesRandom = (blind: number): number =>
      builder.record(
        { kind: 'multiplyPlain', data: { ...marked(1), blind } },
        [part],
        builder.magnitude(part) * blind,
        Number(!builder.exact),
      )
    if (builder.exact) return timesRandom(1)
    const middle = builder.multiply(part, marked((LARGEST_FACTOR + 1) / 2))
    const scaled = builder.encrypted(builder.add(middle, timesRandom((LARGEST_FACTOR - 1) / 2)))
    const data = { ...marked(1), blind: cover }
    const covered = builder.record(
      { kind: 'addPlain', data },
      [scaled],
      builder.magnitude(scaled) + cover,
    )
    const used = new Int32Array(builder.slotCount).fill(-1)
    used.set(slots[i])
    return builder.blind(covered, used)
  }
  return { ...mapParts(builder, x, disguise), layout, padding: 'leftovers' }
}
