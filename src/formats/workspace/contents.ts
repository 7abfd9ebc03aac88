import * as z from 'zod/mini'
import type { Files } from '../../model/files.ts'
import { KEY_KINDS, type StoredKey } from '../../model/keys.ts'

/** A workspace, wherever it is kept. */
export interface Contents {
  name: string
  program: string
  files: Files
  keys: StoredKey[]
  /** Files that it had, and that were left out when it was stored or exported. */
  withheld: string[]
}

export type KeyAddress = Omit<StoredKey, 'bytes'>

/** Loose on purpose: each scheme has parameters of its own, and they pass through as they are. */
export const keyAddressSchema = z.looseObject({
  keySet: z.string(),
  kind: z.enum(KEY_KINDS),
  galoisStep: z.nullable(z.int()),
  parameters: z.looseObject({ scheme: z.string() }),
}) as unknown as z.ZodMiniType<KeyAddress>

export const MAX_NAME_LENGTH = 80

/** A name from a link, a zip or a field, as one short line. */
export const tidyName = (name: string): string =>
  name
    .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ')
    .trim()
    .slice(0, MAX_NAME_LENGTH) || 'program'

/** The name itself, or the name with the first number that makes it unlike those taken. */
export function unusedName(name: string, taken: readonly string[]): string {
  let unused = name
  for (let number = 2; taken.includes(unused); number++) {
    unused = `${name.slice(0, MAX_NAME_LENGTH - ` ${number}`.length)} ${number}`
  }
  return unused
}

/** Equal for the keys that come from one secret key. */
export const familyOf = ({ keySet, parameters }: KeyAddress): string =>
  JSON.stringify(
    [keySet, Object.entries(parameters).sort(([a], [b]) => (a < b ? -1 : 1))],
    (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value),
  )

/** Beside a secret key that is made anew, the old one's other keys would give wrong results. */
export function withoutOrphans<Key extends KeyAddress>(keys: Key[]): Key[] {
  const rooted = new Set(keys.filter(({ kind }) => kind === 'secretKey').map(familyOf))
  return keys.filter((key) => rooted.has(familyOf(key)))
}

export const isSwitchingKey = ({ kind }: KeyAddress): boolean =>
  kind === 'relinKeys' || kind === 'galoisKeys'

export const SWITCHING_KEY_BYTES = 32 * 2 ** 20

/** Leaves out the switching keys that are better made again; the latest families keep theirs. */
export function withoutBulk(keys: StoredKey[]): StoredKey[] {
  const sizes = new Map<string, number>()
  for (const key of keys.filter(isSwitchingKey).toReversed()) {
    sizes.set(familyOf(key), (sizes.get(familyOf(key)) ?? 0) + key.bytes.length)
  }
  let room = SWITCHING_KEY_BYTES
  for (const [family, size] of sizes) {
    if (size <= room) room -= size
    else sizes.delete(family)
  }
  return keys.filter((key) => !isSwitchingKey(key) || sizes.has(familyOf(key)))
}

/** `secretFiles` names the files that may hold a secret key. */
export function withoutSecrets(contents: Contents, secretFiles: string[]): Contents {
  const files = new Map([...contents.files].filter(([name]) => !secretFiles.includes(name)))
  return { ...contents, files, keys: [], withheld: [...contents.withheld, ...secretFiles] }
}
