import { forEachPlace } from '../model/placement.ts'
import { lengthOf } from '../model/values.ts'
import type { OutputResult } from './protocol.ts'

/**
 * What goes beside a saved output whose values do not lie in order: value i, counted by rows, is in
 * slot `slot[i]` of ciphertext `part[i]`. Null for any other output.
 */
export function layoutFile({ shape, placements }: OutputResult): string | null {
  if (!placements) return null
  const [part, slot] = [0, 0].map(() => Array<number>(lengthOf(shape)))
  placements.forEach((placement, which) =>
    forEachPlace(placement, (at, index) => ([part[index], slot[index]] = [which, at])),
  )
  return `${JSON.stringify({ shape, part, slot })}\n`
}
