import type { SlotBuilder } from './builder.ts'
import { hasCopies, partsOf, withoutCopies } from './layout.ts'
import { cleaned, isClean, mapParts, type Packed } from './packed.ts'

// A mask costs BFV and BGV about as much noise as a product, which a deeper result may not have.
const DEEPEST_MASKED = 2

/**
 * A result that tells its key holder its values and no more: every other slot is zero or random.
 * Under CKKS a mask alone leaves each hidden value times the mask's known encoding error, so random
 * numbers follow it; depth 1 if there are leftovers. Under BFV and BGV either will do, at depth 0.
 */
export function concealed(builder: SlotBuilder, x: Packed, mayMask: boolean): Packed {
  // Under CKKS each copy of a value has an error of its own, which depends on the data.
  const result: Packed =
    !builder.exact && hasCopies(x.layout)
      ? { parts: x.parts, layout: withoutCopies(x.layout), padding: 'leftovers' }
      : x
  if (builder.exact ? isClean(result) : result.padding === 'zero') return result
  const isShallow = result.parts.every((part) => builder.depth(part) <= DEEPEST_MASKED)
  if (builder.exact && mayMask && isShallow) return cleaned(builder, result)

  const slots = partsOf(result.layout)
  const masked = builder.exact ? result : cleaned(builder, result)
  return {
    ...mapParts(builder, masked, (part, i) => builder.blind(part, slots[i])),
    padding: 'leftovers',
  }
}
