// On the site, the session gets this in place of src/formats/reader.ts, to keep that out of the
// first download: see scripts/build/late-reader.ts.
import { absent } from '../../src/formats/absent.ts'
import type { FileProblem, FileReader, Files } from '../../src/model/files.ts'

type FileReaders = typeof import('./file-readers.ts')

let readers: FileReaders | undefined

/** A worker awaits this before it keeps its first file. */
export async function fileReaders(): Promise<FileReaders> {
  return (readers ??= await import('./file-readers.ts'))
}

export function createFileReader(files: Files): FileReader {
  if (readers) return readers.createFileReader(files)
  if (files.size > 0) throw new Error('There are files, and their readers have not been loaded.')
  const none = (name: string): FileProblem => absent(name, files)
  return {
    parameters: none,
    impliedParameters: none,
    object: none,
    table: none,
    texts: none,
    array: none,
  }
}
