import type { Files, ObjectKind } from '../../src/model/files.ts'
import { KEY_LABELS, MAIN_KEY_SET } from '../../src/model/keys.ts'

export const KIND_LABELS: Record<ObjectKind, string> = {
  ...KEY_LABELS,
  parameters: 'parameters',
  plaintext: 'plaintext',
  ciphertext: 'ciphertext',
}

/** Stands for a file's name until it is known what the text holds. */
export const PASTED = 'pasted text'

export const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1)

/** Such as "secret-key", as the command line names it, or "bob-secret-key". */
export function stemFor(kind: ObjectKind, keySet = MAIN_KEY_SET): string {
  const stem = kind.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)
  return keySet === MAIN_KEY_SET ? stem : `${keySet}-${stem}`
}

/** A string of the language has no escapes, so a name must do without what would end one. */
export const quotableName = (name: string): string => name.replace(/["\p{Cc}]/gu, '_')

export const areEqual = (a: Uint8Array, b: Uint8Array): boolean =>
  a === b || (a.length === b.length && a.every((byte, index) => byte === b[index]))

/** Adds a file without replacing another: a name that is taken gets a number. */
export function addFile(
  files: Files,
  wanted: string,
  bytes: Uint8Array,
): { files: Files; name: string } {
  let name = quotableName(wanted)
  for (let number = 2; !areEqual(files.get(name) ?? bytes, bytes); number++) {
    name = quotableName(wanted).replace(/(\.[^.]*)?$/, `-${number}$1`)
  }
  return { files: files.has(name) ? files : new Map(files).set(name, bytes), name }
}
