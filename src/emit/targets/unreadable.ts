import { describeFile } from '../../formats/describe.ts'
import { error, type Diagnostic } from '../../model/diagnostic.ts'
import type { Files } from '../../model/files.ts'
import type { KeySet } from '../../model/keys.ts'
import type { PaillierPlan } from '../../model/paillier.ts'
import type { Plan } from '../../model/plan.ts'
import { TARGETS, type Target, type TargetInfo } from '../targets.ts'

// A single file hands a loaded file to its library as it is, and Sealpad reads more than that does.

const keyFiles = (keySets: KeySet[]): string[] =>
  keySets
    .flatMap(({ sources }) => Object.values(sources))
    .flatMap((source) => (source.from === 'file' ? source.file : []))

function firstUnreadable(
  names: string[],
  program: string,
  files: Files,
  problemOf: (bytes: Uint8Array) => string | false,
): Diagnostic | null {
  for (const name of names) {
    const problem = problemOf(files.get(name) ?? new Uint8Array())
    if (!problem) continue
    const start = Math.max(0, program.indexOf(name))
    const line = program.slice(0, start).split(/\r\n|\r|\n/).length
    const message = `"${name}" ${problem} could not read it. Export a project instead ("sealpad emit --out"), which comes with its files converted.`
    return error('unsupported', { start, end: start + name.length, line }, message)
  }
  return null
}

export function unreadableBySeal(
  { parametersFile, keySets, steps }: Plan,
  program: string,
  files: Files,
  target: Target,
): Diagnostic | null {
  const { readsAnyVersion, label }: TargetInfo = TARGETS[target]
  const names = [
    ...(parametersFile === null ? [] : [parametersFile]),
    ...keyFiles(keySets),
    ...steps.flatMap(({ load }) => load?.file ?? []),
  ]
  return firstUnreadable(names, program, files, (bytes) => {
    const file = describeFile(bytes)
    if ('problem' in file) return false
    const isForeign =
      !readsAnyVersion && file.sealVersion.startsWith('4.') && file.sealVersion !== '4.1'
    const isPlain = file.encoding === 'binary' || file.encoding === 'base64'
    const what =
      (file.wrapper && `is a ${file.wrapper.library} ${file.wrapper.holds}`) ||
      (!isPlain && `is ${file.encoding} text`) ||
      (isForeign && `is from SEAL ${file.sealVersion}`) ||
      (file.objectCount > 1 && 'holds several objects')
    return what && `${what}, so code for ${label}`
  })
}

function isPheutilForm(bytes: Uint8Array): boolean {
  try {
    const content: unknown = JSON.parse(new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes))
    const items = [content].flat(Infinity) as ({ v?: unknown; kty?: unknown } | null)[]
    return items.every((item) => typeof (item?.v ?? item?.kty) === 'string')
  } catch {
    return false
  }
}

export function unreadableByPaillier(
  { keySets, steps }: PaillierPlan,
  program: string,
  files: Files,
): Diagnostic | null {
  const names = [
    ...keyFiles(keySets),
    ...steps.flatMap((step) => (step.op === 'load' ? step.file : [])),
  ]
  return firstUnreadable(
    names,
    program,
    files,
    (bytes) => !isPheutilForm(bytes) && 'is not as pheutil writes it, so generated code',
  )
}
