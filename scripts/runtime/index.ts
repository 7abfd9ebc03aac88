// `#runtime` under plain Node and in tests. A bundle gets the same from ./inline.ts.
import { readFileSync } from 'node:fs'
import type { Catalogue, RuntimeFile } from '../../src/emit/runtime/catalogue.ts'
import { cut } from './cut.ts'
import { untyped } from './untyped.ts'

export const FOLDER = new URL('../../src/emit/runtime/', import.meta.url)

const text = (path: string): string =>
  readFileSync(new URL(path, FOLDER), 'utf8').replaceAll('\r\n', '\n')

function read(path: string): RuntimeFile {
  if (!path.endsWith('.js')) return cut(path, text(path))
  const typed = path.replace(/js$/, 'ts')
  return cut(path, untyped(typed, text(typed)))
}

const files = new Map<string, RuntimeFile>()

export const RUNTIME: Catalogue = {
  text,
  file(path) {
    const file = files.get(path) ?? read(path)
    files.set(path, file)
    return file
  },
}
