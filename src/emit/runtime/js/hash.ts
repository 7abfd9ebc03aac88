import { blake2b } from '@noble/hashes/blake2.js'

export function hashOf(bytes: Uint8Array): Uint8Array {
  return blake2b(bytes)
}
