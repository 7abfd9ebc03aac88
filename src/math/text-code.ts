import { blake2b } from '@noble/hashes/blake2.js'

export const TEXT_CODES = { low: -(2n ** 63n), high: 2n ** 63n - 1n }

/** The integer that stands for a text: the first 8 bytes of the BLAKE2b-512 of its NFC, in UTF-8. */
export function textCode(text: string): bigint {
  const hash = blake2b(new TextEncoder().encode(text.normalize('NFC')))
  return new DataView(hash.buffer, hash.byteOffset).getBigInt64(0, true)
}
