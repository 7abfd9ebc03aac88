import type { Files } from '../../src/model/files.ts'
import { CONTENTS, GROUPS, type Group } from './contents.ts'
import { describe, type Description } from './description.ts'

const TEXTS = import.meta.glob<string>(
  ['../../examples/*.{he,csv,b64}', '../../examples/mistakes/*.he'],
  { query: '?raw', import: 'default', eager: true },
)

const BINARIES = import.meta.glob<string>('../../examples/*.np[yz]', {
  query: '?inline',
  import: 'default',
  eager: true,
})

export interface Example extends Description {
  /** Below `examples/`, without `.he`. */
  path: string
  group: Group
  program: string
  /** Those that the program names. */
  files: Files
}

const textOf = (file: string): string => TEXTS[`../../examples/${file}`]

function bytesOf(file: string): Uint8Array {
  const address: string | undefined = BINARIES[`../../examples/${file}`]
  if (!address) return new TextEncoder().encode(textOf(file))
  return Uint8Array.from(atob(address.split(',')[1]), (byte) => byte.charCodeAt(0))
}

function read(path: string, group: Group): Example {
  const program = textOf(`${path}.he`)
  const names = [...program.matchAll(/\b(?:csv|npy|text|load)\("([^"]+)"/g)].map(([, name]) => name)
  return {
    ...describe(program),
    path,
    group,
    program,
    files: new Map(names.map((name) => [name, bytesOf(name)])),
  }
}

export const EXAMPLES = GROUPS.flatMap((group) => CONTENTS[group].map((path) => read(path, group)))
