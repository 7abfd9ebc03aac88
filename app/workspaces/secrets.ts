import { FileFault } from '../../src/formats/fault.ts'
import { withoutOrphans, type KeyAddress } from '../../src/formats/workspace/contents.ts'
import { readRecord, type WorkspaceRecord } from '../../src/formats/workspace/record.ts'
import { writing } from './database.ts'
import { putRecord } from './library.ts'

export interface StoredSecret {
  blob: string
  /** A generated key, or the name of an uploaded file. */
  source: KeyAddress | string
  workspaces: WorkspaceRecord[]
}

/** Every stored secret key once, however many workspaces share it; those of deleted ones too. */
export function secretsIn(records: WorkspaceRecord[]): StoredSecret[] {
  const secrets = new Map<string, StoredSecret>()
  for (const record of records) {
    const note = (blob: string, source: StoredSecret['source']): void => {
      const secret = secrets.get(blob) ?? { blob, source, workspaces: [] }
      secret.workspaces.push(record)
      secrets.set(blob, secret)
    }
    for (const { name, secret, blob } of record.files) if (secret) note(blob, name)
    for (const { address, blob } of record.keys) {
      if (address.kind === 'secretKey') note(blob, address)
    }
  }
  return [...secrets.values()]
}

function without(record: WorkspaceRecord, blobs: string[]): WorkspaceRecord {
  const stays = ({ blob }: { blob: string }): boolean => !blobs.includes(blob)
  const files = record.files.filter(stays)
  const keys = withoutOrphans(record.keys.filter(stays).map((key) => ({ ...key.address, key })))
  const lost = record.files.filter((file) => !stays(file)).map(({ name }) => name)
  const left = { files, keys: keys.map(({ key }) => key) }
  const withheld = [...record.withheld, ...lost]
  return { ...record, ...left, withheld, blobs: [...files, ...left.keys].map(({ blob }) => blob) }
}

/** Takes these secret keys out of every workspace, with the keys that were made from them. */
export function forgetSecrets(blobs: string[]): Promise<void> {
  return writing(async (to) => {
    for (const blob of blobs) {
      await to.objectStore('blobs').delete(blob)
      await to.objectStore('forgotten').put(Date.now(), blob)
      for (const stored of await to.objectStore('workspaces').index('blobs').getAll(blob)) {
        const record = readRecord(stored)
        if (!(record instanceof FileFault)) await putRecord(to, without(record, blobs))
      }
    }
  })
}
