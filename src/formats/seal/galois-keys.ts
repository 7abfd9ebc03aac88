import { HEADER_BYTES, viewOf, WORD_BYTES, writeHeader } from './header.ts'
import { kindsOf } from './kinds.ts'
import { readLayout, type SwitchingLayout } from './layouts.ts'
import { PARMS_ID_BYTES, sameId } from './parms-id.ts'

function readGaloisKeys(bytes: Uint8Array): SwitchingLayout {
  const content = readLayout(bytes)
  if (content.layout === 'switching' && kindsOf(content)[0] === 'galoisKeys') return content
  throw new TypeError('These bytes are not Galois keys.')
}

/** One file with the keys of all `parts`, which this build of SEAL saved without compression. */
export function mergeGaloisKeys(parts: Uint8Array[]): Uint8Array {
  const sets = parts.map(readGaloisKeys)
  if (sets.length === 0 || sets.some((set) => !sameId(set.parmsId, sets[0].parmsId))) {
    throw new TypeError('Merging takes one or more sets of Galois keys for the same parameters.')
  }
  const [{ parmsId, places }] = sets
  const keys = new Map(sets.flatMap((set) => set.keys.map((key) => [key.place, key.stored])))
  const sizes = Array.from({ length: places }, (_, place) => keys.get(place)?.length ?? WORD_BYTES)

  let offset = HEADER_BYTES + PARMS_ID_BYTES + WORD_BYTES
  const merged = new Uint8Array(sizes.reduce((sum, size) => sum + size, offset))
  writeHeader(merged)
  merged.set(parmsId, HEADER_BYTES)
  viewOf(merged).setBigUint64(offset - WORD_BYTES, BigInt(places), true)
  sizes.forEach((size, place) => {
    merged.set(keys.get(place) ?? [], offset)
    offset += size
  })
  return merged
}
