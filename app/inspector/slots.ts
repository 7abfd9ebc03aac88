import { distance, type Scalar } from '../../src/math/scalar.ts'
import { indicesBySlot, type Placement } from '../../src/model/placement.ts'

/** What a value holds beside what it should hold. Either side can be unknown. */
export interface Comparison {
  count: number
  /** Which of an array's values these are, where they are not its first. */
  indices?: number[]
  decrypted: readonly Scalar[] | null
  expected: readonly Scalar[] | null
  errors: number[] | null
  /** The slot with the largest error; null if all agree exactly or nothing can be compared. */
  worst: number | null
  differing: number
}

export function compareSlots(
  decrypted: readonly Scalar[] | null,
  expected: readonly Scalar[] | null,
  limit = Infinity,
): Comparison {
  const count = Math.min(limit, decrypted?.length ?? limit, expected?.length ?? limit)
  const comparison: Comparison = {
    count: decrypted || expected ? count : 0,
    decrypted: decrypted && decrypted.slice(0, count),
    expected: expected && expected.slice(0, count),
    errors: null,
    worst: null,
    differing: 0,
  }
  if (!decrypted || !expected) return comparison
  const errors = Array.from({ length: count }, (_, slot) => {
    const error = distance(decrypted[slot], expected[slot])
    return Number.isNaN(error) ? Infinity : error
  })
  let [worst, differing]: [number | null, number] = [null, 0]
  for (const [slot, error] of errors.entries()) {
    if (error > 0) differing++
    if (error > (worst === null ? 0 : errors[worst])) worst = slot
  }
  return { ...comparison, errors, worst, differing }
}

/** The values that lie in these slots, once each and in their own order. */
export function compareHeld(
  decrypted: readonly Scalar[] | null,
  expected: readonly Scalar[] | null,
  placement: Placement,
): Comparison {
  const slotOf = new Map(indicesBySlot(placement).map((index, slot) => [index, slot]))
  slotOf.delete(-1)
  const held = [...slotOf].sort(([a], [b]) => a - b)
  const gather = (slots: readonly Scalar[] | null): Scalar[] | null =>
    slots && held.map(([, slot]) => slots[slot])
  return {
    ...compareSlots(gather(decrypted), gather(expected)),
    indices: held.map(([index]) => index),
  }
}
