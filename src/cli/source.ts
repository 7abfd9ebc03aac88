import { readFileSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { textOf } from '../formats/text.ts'
import { parse } from '../language/parser.ts'
import { allExpressions } from '../language/syntax.ts'
import { formatBytes } from '../model/figures.ts'
import { LIMITS } from '../model/limits.ts'
import type { Source } from '../session/protocol.ts'
import { CommandError, onFile } from './errors.ts'

export function readFile(path: string): Uint8Array {
  return onFile('read', path, () => {
    const { size } = statSync(path)
    if (size <= LIMITS.fileBytes) return new Uint8Array(readFileSync(path))
    throw new CommandError(
      `${path} has ${formatBytes(size)}; the limit is ${formatBytes(LIMITS.fileBytes)}.`,
    )
  })
}

/** A program and the files that it names, relative to it. The compiler reports those that are absent. */
export function readSource(path: string): Source {
  const program = textOf(readFile(path))
  const files = new Map<string, Uint8Array>()
  for (const expression of allExpressions(parse(program).statements)) {
    if (
      expression.kind !== 'string' ||
      expression.value.includes('\0') ||
      files.has(expression.value)
    )
      continue
    const file = resolve(dirname(path), expression.value)
    if (isFile(file)) files.set(expression.value, readFile(file))
  }
  return { program, files }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    return false
  }
}
