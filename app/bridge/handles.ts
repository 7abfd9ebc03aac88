import type { Files } from '../../src/model/files.ts'
import type { KeyKind } from '../../src/model/keys.ts'
import type { Party, Sealed } from '../../src/bridge/party.ts'
import type { NamedParty } from '../worker/bridge-api.ts'
import { ERRORS, RpcError } from './rpc.ts'

// What handles stand for is kept here as bytes, outside the worker, so that it survives a cancel.

export interface Keys {
  kind: 'keys'
  party: NamedParty
  files: Files
}

export interface Ciphertext {
  kind: 'ciphertext'
  keys: Keys
  sealed: Sealed<string>
  files: Files
}

let serial = 0

/** File names that no program's own can equal, and that read well in a message. */
const fileName = (what: string): string => `${what}\u2060 ${++serial}`

export function keysOf(
  party: Omit<Keys['party'], 'keys'>,
  own: Files,
  bytes: Partial<Record<KeyKind, Uint8Array>>,
): Keys {
  const [files, keys] = [new Map(own), {} as Party['keys']]
  for (const [kind, content] of Object.entries(bytes))
    files.set((keys[kind as KeyKind] = fileName(kind)), content)
  return { kind: 'keys', party: { ...party, keys }, files }
}

export function ciphertextOf(keys: Keys, sealed: Sealed<Uint8Array>): Ciphertext {
  const files = new Map(sealed.parts.map((part) => [fileName('ciphertext'), part]))
  return { kind: 'ciphertext', keys, sealed: { ...sealed, parts: [...files.keys()] }, files }
}

export class Handles {
  readonly #objects = new Map<string, Keys | Ciphertext>()

  add(object: Keys | Ciphertext): string {
    const handle = `${object.kind}-${++serial}`
    this.#objects.set(handle, object)
    return handle
  }

  any(handle: string): Keys | Ciphertext {
    const object = this.#objects.get(handle)
    if (object) return object
    throw new RpcError(
      ERRORS.invalidParams,
      `There is no handle "${handle}". It may have been freed.`,
    )
  }

  get<Kind extends 'keys' | 'ciphertext'>(
    handle: string,
    kind: Kind,
  ): Extract<Keys | Ciphertext, { kind: Kind }> {
    const object = this.any(handle)
    if (object.kind === kind) return object as Extract<Keys | Ciphertext, { kind: Kind }>
    throw new RpcError(
      ERRORS.invalidParams,
      `"${handle}" is no handle of ${kind === 'keys' ? 'keys' : 'a ciphertext'}.`,
    )
  }

  free(handle: string): void {
    this.any(handle)
    this.#objects.delete(handle)
  }
}
