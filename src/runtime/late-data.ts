import { slotsOf, type ClearValues } from '../analysis/clear-values.ts'
import { isZero, type Scalar } from '../math/scalar.ts'
import type { Data, Opening, Step } from '../model/plan.ts'

/** Whether a step packs numbers that only the run can give: a blind, or the work of a client line. */
export const isLate = ({ data, stage }: Step): boolean =>
  data?.blind !== undefined || (stage > 0 && !!data?.source?.replaceable)

// The most that one call of getRandomValues gives.
const WORDS_PER_DRAW = 8192

function randomWords(count: number): BigUint64Array {
  const words = new BigUint64Array(count)
  for (let start = 0; start < count; start += WORDS_PER_DRAW)
    crypto.getRandomValues(words.subarray(start, start + WORDS_PER_DRAW))
  return words
}

function drawn(marks: readonly Scalar[], bound: number, plainModulus: bigint | null): Scalar[] {
  // Two words to a residue keep the bias below 2^-64.
  const words = randomWords(2 * marks.length)
  return marks.map((mark, slot) => {
    if (isZero(mark)) return mark
    if (plainModulus) return ((words[2 * slot] << 64n) | words[2 * slot + 1]) % plainModulus
    return (Number(words[2 * slot] >> 11n) / 2 ** 52 - 1) * bound
  })
}

/** Null where the client cannot work its line out. */
export function lateData(
  data: Data,
  clear: ClearValues<Opening>,
  plainModulus: bigint | null,
): Data | null {
  const { period, reading, source, blind } = data
  if (blind !== undefined)
    return { period, reading, values: drawn(data.values, blind, plainModulus) }
  const values = source && clear.of(source.value)
  return values ? { period, reading, values: slotsOf(source, values, plainModulus !== null) } : null
}
