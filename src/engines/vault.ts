import { blake2b } from '@noble/hashes/blake2.js'
import { bytesToHex } from '@noble/hashes/utils.js'
import type { KeyListing, StoredKey } from '../model/keys.ts'
import { parametersKey, type KeyParameters } from '../model/parameters.ts'

export type KeyAddress = Omit<StoredKey, 'bytes'>

// Other keys stay in wasm alone. If that is lost, they are made again from the same secret key.
const LARGEST_KEPT_BYTES = 16 * 2 ** 20

const pathOf = ({ keySet, parameters, kind, galoisStep }: KeyAddress): string =>
  JSON.stringify([keySet, parametersKey(parameters), kind, galoisStep])

type Entry = KeyAddress & { size: number; bytes: Uint8Array | null; fingerprint?: string }

/** A key that lives in wasm alone is told from the next by a random number. */
function fingerprintOf(bytes: Uint8Array | null): string {
  if (!bytes) return bytesToHex(crypto.getRandomValues(new Uint8Array(4)))
  // Galois keys are mostly empty places, so the sample is spread over the whole key.
  const stride = Math.max(1, Math.floor(bytes.length / 4096)) | 1
  const sample = Uint8Array.from({ length: 4096 }, (_, i) => bytes[i * stride] ?? 0)
  return bytesToHex(blake2b(sample, { dkLen: 4 }))
}

/** Generated keys as bytes, for every set and all parameters so far. They outlive wasm instances. */
export class Vault {
  private readonly entries = new Map<string, Entry>()
  private readonly onKey?: (key: StoredKey) => void

  constructor(onKey?: (key: StoredKey) => void) {
    this.onKey = onKey
  }

  bytesOf(address: KeyAddress): Uint8Array | null {
    return this.entries.get(pathOf(address))?.bytes ?? null
  }

  /** Switching keys are copied out only for a listener, and only if they are small enough. */
  keep(address: KeyAddress, size: number, save: () => Uint8Array): void {
    if (
      (this.onKey && size <= LARGEST_KEPT_BYTES) ||
      address.kind === 'secretKey' ||
      address.kind === 'publicKey'
    ) {
      const key = { ...address, bytes: save() }
      this.restore(key)
      this.onKey?.(key)
      return
    }
    this.entries.set(pathOf(address), { ...address, size, bytes: null })
  }

  restore(key: StoredKey): void {
    this.entries.set(pathOf(key), { ...key, size: key.bytes.length })
  }

  list(): KeyListing[] {
    return [...this.entries.values()].map((entry) => {
      const { bytes, ...listing } = entry
      return { ...listing, fingerprint: (entry.fingerprint ??= fingerprintOf(bytes)) }
    })
  }

  forget(keySet: string, parameters: KeyParameters): void {
    for (const [path, entry] of this.entries) {
      if (
        entry.keySet === keySet &&
        parametersKey(entry.parameters) === parametersKey(parameters)
      ) {
        this.entries.delete(path)
      }
    }
  }

  rename(from: string, to: string): void {
    const moved = [...this.entries.values()].filter(({ keySet }) => keySet === from && from !== to)
    // Keys of two secrets must never end up in one set.
    for (const { parameters } of moved) for (const name of [from, to]) this.forget(name, parameters)
    for (const entry of moved)
      this.entries.set(pathOf({ ...entry, keySet: to }), { ...entry, keySet: to })
  }
}
