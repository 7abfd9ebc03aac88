// Where a server keeps things between requests: only so many, and only for so long.
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { randomId, type Bytes } from './wire.ts'

export interface Shelf<T> {
  /** One more than there is room for pushes out what was used least recently. */
  put(name: string, value: T): void
  get(name: string): T | undefined
  remove(name: string): void
  /** Removes what is too old. */
  sweep(): void
}

export function memoryShelf<T>(most: number, seconds: number, free?: (value: T) => void): Shelf<T> {
  const entries = new Map<string, { value: T; usedAt: number }>()

  function remove(name: string): void {
    const entry = entries.get(name)
    entries.delete(name)
    if (entry) free?.(entry.value)
  }

  function sweep(): void {
    for (const [name, { usedAt }] of entries) {
      if (entries.size > most || Date.now() - usedAt > 1000 * seconds) remove(name)
    }
  }

  return {
    put(name, value) {
      remove(name)
      entries.set(name, { value, usedAt: Date.now() })
      sweep()
    },
    get(name) {
      const entry = entries.get(name)
      if (entry && entries.delete(name)) entries.set(name, { ...entry, usedAt: Date.now() })
      return entry?.value
    },
    remove,
    sweep,
  }
}

/** A file for each name. Several servers can share the folder, so any file can vanish at any time. */
export function folderShelf(folder: string, most: number, seconds: number): Shelf<Bytes> {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const remove = (name: string): void => rmSync(join(folder, name), { force: true })

  function sweep(): void {
    const files = readdirSync(folder).map((name) => {
      const writtenAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
      return { name, writtenAt }
    })
    files.sort((a, b) => b.writtenAt - a.writtenAt)
    for (const [rank, { name, writtenAt }] of files.entries()) {
      if (writtenAt > 0 && (rank >= most || Date.now() - writtenAt > 1000 * seconds)) remove(name)
    }
  }

  return {
    put(name, value) {
      const draft = join(folder, `${randomId()}.draft`)
      writeFileSync(draft, value)
      renameSync(draft, join(folder, name))
      sweep()
    },
    get(name) {
      try {
        return new Uint8Array(readFileSync(join(folder, name)))
      } catch (problem) {
        if ((problem as NodeJS.ErrnoException).code === 'ENOENT') return undefined
        throw problem
      }
    },
    remove,
    sweep,
  }
}
