import * as z from 'zod/mini'
import { attempt, type FileFault } from '../fault.ts'
import { keyAddressSchema } from './contents.ts'
import { latestVersion, readVersioned, type Upgrades } from './versions.ts'

const UPGRADES: Upgrades = [
  // Version 1 did not tell an example from a file that the user had opened, so all of them are kept.
  (old) => ({ ...old, untouched: false }),
]

export const RECORD_VERSION = latestVersion(UPGRADES)

const blob = { blob: z.string(), size: z.int() }

const recordSchema = z.object({
  // Every version has these four, so that an older page can list a record and spare its bytes.
  version: z.int(),
  id: z.string(),
  name: z.string(),
  blobs: z.array(z.string()),

  /** Counts the changes that another tab must not write over. */
  revision: z.int(),
  changedAt: z.number(),
  deletedAt: z.nullable(z.number()),
  program: z.string(),
  /** An example or a blank program that the user has done nothing to, and so may be replaced. */
  untouched: z.boolean(),
  files: z.array(z.object({ name: z.string(), secret: z.boolean(), ...blob })),
  keys: z.array(z.object({ address: keyAddressSchema, ...blob })),
  withheld: z.array(z.string()),
})

/** A workspace in the browser's database. Its files and keys lie apart, each under a `blob` id. */
export type WorkspaceRecord = z.infer<typeof recordSchema>

export const readRecord = (stored: unknown): WorkspaceRecord | FileFault =>
  attempt(() => readVersioned(stored, UPGRADES, recordSchema))
