import { nearest } from '../language/spelling.ts'
import type { FileProblem, Files } from '../model/files.ts'

/** For a name that no file has, with the one that was probably meant. */
export function absent(name: string, files: Files): FileProblem {
  const stem = (file: string): string => file.replace(/\.[^./]*$/, '').toLowerCase()
  const names = [...files.keys()]
  const near = names.find((other) => stem(other) === stem(name)) ?? nearest(name, names)
  const hint = near ? ` Did you mean "${near}"?` : ''
  return { problem: 'bad-file', message: `There is no file "${name}".${hint}` }
}
