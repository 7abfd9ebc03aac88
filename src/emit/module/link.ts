import { RUNTIME } from '#runtime'
import type { Import, Piece, RuntimeFile } from '../runtime/catalogue.ts'

export type CatalogueFile = RuntimeFile & { path: string }

/** What some code takes from outside itself. */
interface Needs {
  imports: Import[]
  /** The pieces that it names, by the path of their file. */
  borrowed: Map<string, Piece[]>
}

/** The part of a runtime file that is in use. */
export interface LinkedFile extends Needs, Pick<RuntimeFile, 'about' | 'pieces'> {
  path: string
}

interface Linked extends Needs {
  /** In the order in which they were given. */
  files: LinkedFile[]
}

/** Every name that these files declare or import, which generated code must leave to them. */
export const namesIn = (paths: string[]): string[] =>
  paths
    .map((path) => RUNTIME.file(path))
    .flatMap(({ pieces, imports }) => [...pieces, ...imports].map(({ name }) => name))

/** The declarations of these runtime files that `uses` leads to. Other names are the code's own. */
export function link(files: CatalogueFile[], uses: Iterable<string>): Linked {
  const pieces = files.flatMap((file) => file.pieces)
  const declared = new Set(pieces.map(({ name }) => name))
  const libraries = files.flatMap((file) => file.imports).filter(({ name }) => name !== '')
  const direct = new Set(uses)
  // Files can take one name from different places, so a file's own import comes first.
  const importsOf = (names: Set<string>, own: Import[] = []): Import[] => {
    const others = libraries.filter(({ name }) => !declared.has(name))
    const wanted = [...own, ...others].filter(({ name }) => names.has(name))
    return wanted.filter(({ name }, at) => wanted.findIndex((one) => one.name === name) === at)
  }
  const notImported = (names: Iterable<string>, own: Import[]): string[] =>
    [...names].filter((name) => !own.some((one) => one.name === name))

  const reached = new Set(direct)
  for (const name of reached) {
    for (const file of files) {
      const mentions = file.pieces.flatMap((one) => (one.name === name ? one.mentions : []))
      for (const other of notImported(mentions, file.imports)) reached.add(other)
    }
  }

  const borrowedBy = (names: Set<string>, own: string | null): Needs['borrowed'] => {
    const lenders = files.filter(({ path }) => path !== own)
    const lent = lenders.map(({ path, pieces: all }): [string, Piece[]] => [
      path,
      all.filter(({ name }) => names.has(name)),
    ])
    return new Map(lent.filter(([, some]) => some.length > 0))
  }
  const used = files.flatMap(({ path, about, imports, pieces: all }): LinkedFile[] => {
    const kept = all.filter(({ name }) => reached.has(name))
    const names = new Set(kept.flatMap(({ mentions }) => mentions))
    if (kept.length === 0) return []
    const needed = [...imports.filter(({ name }) => name === ''), ...importsOf(names, imports)]
    return [
      {
        path,
        about,
        pieces: kept,
        imports: needed,
        borrowed: borrowedBy(new Set(notImported(names, imports)), path),
      },
    ]
  })
  return {
    files: used,
    imports: importsOf(direct),
    borrowed: borrowedBy(direct, null),
  }
}
