import { FileFault } from '../../src/formats/fault.ts'
import { familyOf, isSwitchingKey, type Contents } from '../../src/formats/workspace/contents.ts'
import {
  readRecord,
  RECORD_VERSION,
  type WorkspaceRecord,
} from '../../src/formats/workspace/record.ts'
import type { Unstored } from '../state/storage.ts'
import { isFull, writing, type Transaction } from './database.ts'
import { entryOf, randomId } from './ledger.ts'
import { copyName, putRecord } from './library.ts'
import { storesGeneratedSecrets } from './preferences.ts'
import { select } from './selection.ts'

export interface Draft extends Contents {
  untouched: boolean
}

export type Outcome = { unstored: Unstored[] } & (
  | { status: 'stored' | 'copied'; record: WorkspaceRecord }
  /** This tab has nothing new, and another has changed or deleted the workspace. */
  | { status: 'behind' | 'gone' }
)

/** What cannot be made again. Two tabs conflict only over this. */
function essenceOf({ name, program, files, keys }: WorkspaceRecord): string {
  const secrets = keys.filter(({ address }) => address.kind === 'secretKey')
  return JSON.stringify([
    name,
    program,
    files.map((file) => [file.name, file.blob]),
    secrets.map(({ address, blob }) => [familyOf(address), blob]),
  ])
}

function recordOf(
  { name, program, withheld, ...rest }: Contents,
  untouched: boolean,
): WorkspaceRecord {
  const blobOf = (bytes: Uint8Array): { blob: string; size: number } => ({
    blob: entryOf(bytes).id,
    size: bytes.length,
  })
  const files = [...rest.files].map(([file, bytes]) => ({
    name: file,
    secret: entryOf(bytes).secret !== false,
    ...blobOf(bytes),
  }))
  const keys = rest.keys.map(({ bytes, ...address }) => ({ address, ...blobOf(bytes) }))
  const blobs = [...files, ...keys].map(({ blob }) => blob)
  const fresh = { id: randomId(), revision: 1, changedAt: Date.now(), deletedAt: null }
  return {
    version: RECORD_VERSION,
    ...fresh,
    name,
    program,
    untouched,
    files,
    keys,
    withheld,
    blobs,
  }
}

/** Storing a view would store all of the buffer around it. */
const alone = (bytes: Uint8Array): Uint8Array =>
  bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()

/** `added` receives the bytes that the storage did not have yet. */
async function write(
  to: Transaction,
  draft: Draft,
  base: WorkspaceRecord | null,
  added: Set<Uint8Array>,
): Promise<Outcome> {
  const [forgotten, held, found] = await Promise.all([
    to.objectStore('forgotten').getAllKeys(),
    to.objectStore('blobs').getAllKeys(),
    base && to.objectStore('workspaces').get(base.id),
  ])
  const rules = { forgotten: new Set(forgotten), storesGeneratedSecrets: storesGeneratedSecrets() }
  const { stored, unstored } = select(draft, rules)
  let record = recordOf(stored, draft.untouched)
  let status: 'stored' | 'copied' = 'stored'

  if (base) {
    const current = found ? readRecord(found) : null
    const isLive = current && !(current instanceof FileFault) && current.deletedAt === null
    const essence = essenceOf(record)
    if (isLive && essence === essenceOf(current)) {
      const { id, revision, changedAt } = current
      record = {
        ...record,
        id,
        revision,
        changedAt,
        untouched: record.untouched && current.untouched,
      }
      const isSame =
        String(record.blobs) === String(current.blobs) && record.untouched === current.untouched
      if (isSame) return { status, record, unstored }
    } else if (isLive && current.revision === base.revision) {
      record = { ...record, id: base.id, revision: base.revision + 1 }
    } else if (essence === essenceOf(base) && (found || !base.untouched)) {
      // An untouched example that another tab has replaced is not missed, but stored anew.
      return { status: isLive ? 'behind' : 'gone', unstored }
    } else if (isLive) {
      record.name = await copyName(to, record.name)
      status = 'copied'
    }
  }

  const has = new Set(held)
  for (const bytes of [...stored.files.values(), ...stored.keys.map((key) => key.bytes)]) {
    if (!has.has(entryOf(bytes).id)) added.add(bytes)
  }
  for (const bytes of added) await to.objectStore('blobs').put(alone(bytes), entryOf(bytes).id)
  await putRecord(to, record)
  return { status, record, unstored }
}

/**
 * Stores a workspace in one transaction. `base` is its record as this tab last saw it; what another
 * tab has written since is never written over. Where room is short, as much is stored as fits.
 */
export async function save(draft: Draft, base: WorkspaceRecord | null): Promise<Outcome> {
  const added = new Set<Uint8Array>()
  try {
    const outcome = await writing((to) => write(to, draft, base, added))
    for (const bytes of added) entryOf(bytes).leave = 'asked'
    return outcome
  } catch (problem) {
    if (!isFull(problem) || added.size === 0) throw problem
    // First what can be made again, then the largest.
    const spare = draft.keys.filter((key) => isSwitchingKey(key) && added.has(key.bytes))
    const largest = [...added].reduce((a, b) => (b.length > a.length ? b : a))
    for (const bytes of spare.length > 0 ? spare.map((key) => key.bytes) : [largest]) {
      entryOf(bytes).refused = true
    }
    return save(draft, base)
  }
}
