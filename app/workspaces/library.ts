import { FileFault } from '../../src/formats/fault.ts'
import {
  MAX_NAME_LENGTH,
  unusedName,
  withoutOrphans,
} from '../../src/formats/workspace/contents.ts'
import type { Contents } from '../../src/formats/workspace/contents.ts'
import { readRecord, type WorkspaceRecord } from '../../src/formats/workspace/record.ts'
import { reading, writing, type Transaction } from './database.ts'
import { entryOf, randomId } from './ledger.ts'

// The stored workspaces. Every change is one transaction.

export const DAYS_IN_BIN = 7

export interface Listed {
  id: string
  name: string
  /** A fault for one that is damaged or from a newer version. It is left as it is. */
  record: WorkspaceRecord | FileFault
}

export interface Loaded {
  contents: Contents
  record: WorkspaceRecord
  /** Whether the browser has lost some of its files or keys. */
  incomplete: boolean
}

export async function copyName(to: Transaction, name: string): Promise<string> {
  const taken = (await to.objectStore('workspaces').getAll()).map((stored) => stored.name)
  const original = name.replace(/ copy( \d+)?$/, '')
  return unusedName(`${original.slice(0, MAX_NAME_LENGTH - ' copy'.length)} copy`, taken)
}

/** The latest first. */
export async function listWorkspaces(): Promise<Listed[]> {
  const all = await reading((from) => from.objectStore('workspaces').getAll())
  const timeOf = ({ record }: Listed): number =>
    record instanceof FileFault ? 0 : record.changedAt
  return all
    .map((stored) => ({ id: stored.id, name: String(stored.name), record: readRecord(stored) }))
    .sort((a, b) => timeOf(b) - timeOf(a))
}

export const readable = (listed: Listed[]): WorkspaceRecord[] =>
  listed.flatMap(({ record }) => (record instanceof FileFault ? [] : [record]))

export async function findRecord(id: string): Promise<WorkspaceRecord | FileFault | null> {
  const stored = await reading((from) => from.objectStore('workspaces').get(id))
  return stored ? readRecord(stored) : null
}

/** Each in a transaction of its own, so that one which the browser cannot read costs no other. */
async function readBlob(id: string, size: number, secret?: boolean): Promise<Uint8Array | null> {
  const bytes = await reading((from) => from.objectStore('blobs').get(id)).catch(() => null)
  if (!(bytes instanceof Uint8Array) || bytes.length !== size) return null
  Object.assign(entryOf(bytes), { id, secret, leave: 'asked' })
  return bytes
}

export async function load(record: WorkspaceRecord): Promise<Loaded> {
  const [fileBytes, keyBytes] = await Promise.all([
    Promise.all(record.files.map(({ blob, size, secret }) => readBlob(blob, size, secret))),
    Promise.all(record.keys.map(({ blob, size }) => readBlob(blob, size))),
  ])
  const files = new Map<string, Uint8Array>()
  const withheld = [...record.withheld]
  record.files.forEach(({ name }, i) => {
    if (fileBytes[i]) files.set(name, fileBytes[i])
    else withheld.push(name)
  })
  const keys = withoutOrphans(
    record.keys.flatMap(({ address }, i) =>
      keyBytes[i] ? { ...address, bytes: keyBytes[i] } : [],
    ),
  )
  const contents = { name: record.name, program: record.program, files, keys, withheld }
  return { contents, record, incomplete: [...fileBytes, ...keyBytes].includes(null) }
}

async function dropUnused(to: Transaction, blobs: string[]): Promise<void> {
  const users = to.objectStore('workspaces').index('blobs')
  for (const id of blobs)
    if ((await users.count(id)) === 0) await to.objectStore('blobs').delete(id)
}

/** Also deletes the bytes that no workspace needs any more. */
export async function putRecord(to: Transaction, record: WorkspaceRecord): Promise<void> {
  const old = await to.objectStore('workspaces').get(record.id)
  await to.objectStore('workspaces').put(record)
  const kept = new Set(record.blobs)
  await dropUnused(to, old?.blobs.filter((id) => !kept.has(id)) ?? [])
}

type Change = Partial<WorkspaceRecord>

/** Whatever the user does to a workspace makes it theirs. */
function derive(
  id: string,
  change: (old: WorkspaceRecord, to: Transaction) => Change | Promise<Change>,
): Promise<void> {
  return writing(async (to) => {
    const stored = await to.objectStore('workspaces').get(id)
    const old = stored ? readRecord(stored) : new FileFault('was deleted in another tab.')
    if (old instanceof FileFault) throw old
    await putRecord(to, { ...old, untouched: false, ...(await change(old, to)) })
  })
}

export const renameStored = (id: string, name: string): Promise<void> =>
  derive(id, ({ revision }) => ({ name, revision: revision + 1 }))

export const duplicateStored = (id: string): Promise<void> =>
  derive(id, async ({ name }, to) => ({
    id: randomId(),
    name: await copyName(to, name),
    changedAt: Date.now(),
  }))

export const moveToBin = (id: string): Promise<void> =>
  derive(id, () => ({ deletedAt: Date.now() }))

export const takeFromBin = (id: string): Promise<void> => derive(id, () => ({ deletedAt: null }))

async function deleteRecord(to: Transaction, id: string): Promise<void> {
  const old = await to.objectStore('workspaces').get(id)
  await to.objectStore('workspaces').delete(id)
  await dropUnused(to, old?.blobs ?? [])
}

export const deleteForGood = (id: string): Promise<void> => writing((to) => deleteRecord(to, id))

/** Asks the stored record, since another tab may have made the workspace its own meanwhile. */
export function deleteIfUntouched(id: string): Promise<void> {
  return writing(async (to) => {
    const record = readRecord(await to.objectStore('workspaces').get(id))
    if (!(record instanceof FileFault) && record.untouched) await deleteRecord(to, id)
  })
}

export async function emptyOldBin(): Promise<void> {
  const before = Date.now() - DAYS_IN_BIN * 86_400_000
  for (const { id, deletedAt } of readable(await listWorkspaces())) {
    if (deletedAt !== null && deletedAt < before) await deleteForGood(id)
  }
}
