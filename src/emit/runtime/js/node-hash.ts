import { createHash } from 'node:crypto'

export function hashOf(bytes: Uint8Array): Uint8Array {
  return createHash('blake2b512').update(bytes).digest()
}
