/** What this tab knows about the bytes of one file or key. */
export interface Entry {
  /** Its blob id. Random, so that it tells nothing of a secret key. */
  id: string
  /** For a file, whether it may hold a secret key; unset until a worker has looked. */
  secret?: boolean
  /** For a secret key: `asked` once it is or was stored, `imported` if it came in a zip. */
  leave?: 'asked' | 'imported'
  /** The storage had no room for it, so it is not tried again at every keystroke. */
  refused?: boolean
}

export const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join('-')

const entries = new WeakMap<Uint8Array, Entry>()

export function entryOf(bytes: Uint8Array): Entry {
  const entry = entries.get(bytes) ?? { id: randomId() }
  entries.set(bytes, entry)
  return entry
}

/** Under a new id, since the old one may be among the forgotten. */
export function allowStoring(bytes: Uint8Array): void {
  Object.assign(entryOf(bytes), { id: randomId(), leave: 'asked', refused: false })
}
