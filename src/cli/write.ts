// The one way in which commands write files: all of them or none, and nothing replaced unasked.
import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { CommandError, onFile } from './errors.ts'

export interface OutputFile {
  path: string
  content: Uint8Array | string
  /** Only its owner may read it. */
  private?: boolean
  /** Whether a file of this name that differs may be replaced without `--force`. */
  mayReplace?: (existing: Buffer) => boolean
}

interface Staged {
  path: string
  temporary: string
  destination: string
}

const OWNER_ONLY = 0o600

function wouldLoseData({ path, content, mayReplace }: OutputFile): boolean {
  if (!fs.existsSync(path)) return false
  const existing = onFile('replace', path, () => fs.readFileSync(path))
  return !existing.equals(Buffer.from(content)) && !mayReplace?.(existing)
}

function refuseLosses(files: OutputFile[]): void {
  const paths = files.filter(wouldLoseData).map(({ path }) => path)
  if (paths.length === 0) return
  const [fact, them] =
    paths.length === 1
      ? ['is there already and differs', 'it']
      : ['are there already and differ', 'them']
  throw new CommandError(
    `${new Intl.ListFormat('en').format(paths)} ${fact}, so nothing was written. ` +
      `Choose another place, or add --force to replace ${them}.`,
  )
}

/** A link is followed, so that it stays a link. */
const destinationOf = (path: string): string =>
  fs.existsSync(path) ? fs.realpathSync(path) : resolve(path)

/** Writes the content beside its destination, with the mode of the file that it will replace. */
function stage(file: OutputFile, { temporary, destination }: Staged): void {
  const existing = fs.statSync(destination, { throwIfNoEntry: false })
  // A rename would get past a read-only file, and meet a folder only when it is too late.
  if (existing) fs.closeSync(fs.openSync(destination, 'r+'))
  const mode = file.private ? OWNER_ONLY : existing?.mode
  fs.mkdirSync(dirname(destination), { recursive: true })
  fs.writeFileSync(temporary, file.content, { mode, flag: 'wx', flush: true })
  if (mode !== undefined) fs.chmodSync(temporary, mode)
}

/** No file takes its place until all are on the disk, so a failure leaves the old ones whole. */
export function writeFiles(files: OutputFile[], { force }: { force?: boolean }): void {
  if (!force) refuseLosses(files)
  const staged: Staged[] = []
  try {
    for (const file of files) {
      const destination = destinationOf(file.path)
      if (staged.some((other) => other.destination === destination))
        throw new CommandError(`Two files would be called ${file.path}, so nothing was written.`)
      const temporary = join(dirname(destination), `.sealpad-${randomUUID()}`)
      const place = { path: file.path, temporary, destination }
      staged.push(place)
      onFile('write', file.path, () => stage(file, place))
    }
    for (const { path, temporary, destination } of staged)
      onFile('write', path, () => fs.renameSync(temporary, destination))
  } finally {
    for (const { temporary } of staged) if (fs.existsSync(temporary)) fs.rmSync(temporary)
  }
}
