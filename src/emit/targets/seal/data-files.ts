import { FileFault } from '../../../formats/fault.ts'
import { createFileReader } from '../../../formats/reader.ts'
import { unpack } from '../../../formats/unpack.ts'
import type { Files, ObjectKind } from '../../../model/files.ts'
import { KEY_KINDS, type KeySet } from '../../../model/keys.ts'
import type { Plan } from '../../../model/plan.ts'
import type { ProjectFile } from '../../module/module.ts'
import { isOwnTurn, shownIn, workOf } from '../../program/flow.ts'
import type { Side } from '../../targets.ts'
import { sealGraph } from './graph.ts'

/** A name that every file system takes, and that cannot lead out of its folder. */
function safeStem(file: string): string {
  const base = file.replace(/^.*[/\\]/s, '').replace(/\.[^.]*$/, '')
  const stem = base
    .replace(/[^\w-]+/g, '-')
    .replace(/^-+|-+$/g, '')
    .slice(0, 40)
    .toLowerCase()
  return /^(con|prn|aux|nul|com\d|lpt\d|)$/.test(stem) ? `file${stem && `-${stem}`}` : stem
}

/** Keys and parameters go by what they are: one bundle holds several, under a name that fits one. */
const stemOf = (file: string, kind: ObjectKind): string =>
  kind === 'ciphertext' || kind === 'plaintext' ? safeStem(file) : kind.replace('K', '-k')

/**
 * Moves what a job loads into `data/`: one uncompressed object to a file, whatever it came in.
 * A half gets only its own files, so no key lies in the server's folder.
 */
export function withDataFiles(
  plan: Plan,
  side: Side,
  files: Files,
): { plan: Plan; data: ProjectFile[] } {
  const reader = createFileReader(files)
  const data = new Map<string, ProjectFile>()
  const place = (file: string, kind: ObjectKind, content: Uint8Array): string => {
    const key = `${kind} ${file}`
    const known = data.get(key)
    if (known) return known.path
    const taken = new Set([...data.values()].map(({ path }) => path))
    const stem = stemOf(file, kind)
    let path = `data/${stem}.bin`
    for (let count = 2; taken.has(path); count++) path = `data/${stem}-${count}.bin`
    data.set(key, { path, content, ...(kind === 'secretKey' && { private: true }) })
    return path
  }

  const placeParameters = (file: string): string | null => {
    const unpacked = unpack(files.get(file) ?? new Uint8Array())
    const objects = unpacked instanceof FileFault ? [] : unpacked.objects
    const found = objects.find(({ content }) => content.layout === 'parameters')
    return found ? place(file, 'parameters', found.bytes) : null
  }
  const placeKeys = (set: KeySet): KeySet => {
    const sources = { ...set.sources }
    for (const kind of KEY_KINDS) {
      const source = sources[kind]
      if (source.from !== 'file') continue
      const object = reader.object(source.file, kind, plan.parameters)
      if ('bytes' in object)
        sources[kind] = { ...source, file: place(source.file, kind, object.bytes) }
    }
    return { ...set, sources }
  }
  const graph = sealGraph(plan, side)
  const own = new Set(
    workOf(graph.vertices, shownIn(graph))
      .filter((_, turn) => isOwnTurn(side, turn))
      .flat(),
  )
  const moved = {
    ...plan,
    parametersFile: plan.parametersFile === null ? null : placeParameters(plan.parametersFile),
    keySets: side === 'server' ? plan.keySets : plan.keySets.map(placeKeys),
    steps: plan.steps.map((step, index) => {
      const { load, result } = step
      if (!load || result === 'clear' || !own.has(index)) return step
      return { ...step, load: { ...load, file: place(load.file, result, load.object.bytes) } }
    }),
  }
  return { plan: moved, data: [...data.values()] }
}
