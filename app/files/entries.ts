// What the upload dialog would do with each file.
import { parse } from '../../src/language/parser.ts'
import type { ObjectKind } from '../../src/model/files.ts'
import type { Source } from '../../src/session/protocol.ts'
import { freeName, nameProblem, takenNames } from '../steps/naming.ts'
import type { DataLine } from './data-files.ts'
import type { Identity, SealIdentity } from './identify.ts'
import type { Upload } from './upload.ts'
import { isAwaited, isValue, type Load } from './loading.ts'
import { PASTED, stemFor } from './names.ts'

/** What the user has changed about one upload. */
export interface Amendment {
  kind?: ObjectKind
  variable?: string
  /** What is ticked in a table or a NumPy file; null if that cannot be read. */
  lines?: DataLine[] | null
  secret?: boolean
  /** The end of a secret's line, such as " in 0..100". */
  range?: string
}

export interface Entry {
  upload: Upload
  identity: Identity | null
  load: Load | null
  /** Whether it becomes a variable; not where a line of the program already asks for the file. */
  needsName: boolean
  /** With the variable's name. */
  problem: string | null
  /** Whether the user has yet to say what to take from it. */
  isUnsettled?: boolean
}

export interface Choices {
  amendments: ReadonlyMap<Upload, Amendment>
  /** The kind whose upload button was pressed. */
  wanted?: ObjectKind
  keySet: string
}

function stemOf(file: string): string {
  const stem = file
    .replace(/\.[^.]*$/, '')
    .replace(/[^\p{L}\p{N}_]+/gu, '_')
    .slice(0, 32)
  return /^[\p{L}_]/u.test(stem) ? stem : `x${stem}`
}

function kindsToLoad(
  { kinds }: SealIdentity,
  amendment: Amendment,
  wanted?: ObjectKind,
): ObjectKind[] {
  if (kinds.length === 1 && amendment.kind) return [amendment.kind]
  return [...new Set(kinds.map((some) => some.find((kind) => kind === wanted) ?? some[0]))]
}

/** A bundle leaves out what a file of its own, or an earlier bundle, already supplies. */
function withoutDoubles(entries: Entry[]): Entry[] {
  const isBundle = ({ load }: Entry): boolean => (load?.kinds.length ?? 0) > 1
  const supplied = new Set(
    entries.flatMap((entry) => (isBundle(entry) ? [] : (entry.load?.kinds ?? []))),
  )
  return entries.map((entry) => {
    if (!isBundle(entry)) return entry
    const kinds = entry.load!.kinds.filter((kind) => isValue(kind) || !supplied.has(kind))
    for (const kind of kinds) supplied.add(kind)
    return { ...entry, load: { ...entry.load!, kinds } }
  })
}

const fileStem = ({ name }: Upload): string => (name === PASTED ? 'pasted' : stemOf(name))

/** Adds the names of its variables to `taken`. */
function dataEntry(
  upload: Upload,
  identity: Identity,
  amendment: Amendment,
  source: Source,
  taken: Set<string>,
): Entry {
  const { lines, secret = true, range = '' } = amendment
  const nameOf = (line?: DataLine): string =>
    freeName(taken, line?.title ? stemOf(`${line.title}.`) : fileStem(upload))
  const isOne = !lines || lines.length === 1
  const variable = (isOne ? amendment.variable : null) ?? nameOf(lines?.[0])
  const name = upload.name === PASTED ? `${variable}.csv` : upload.name
  const needsName = !isAwaited(source, name)
  const problem = needsName ? nameProblem(variable, taken) : null
  const variables = (needsName && lines ? lines : []).map((line) => {
    const own = isOne ? variable : nameOf(line)
    taken.add(own)
    return { ...line, variable: own }
  })
  const load = { ...upload, name, kinds: [], variable, data: { variables, secret, range } }
  return { upload, identity, load, needsName, problem, isUnsettled: needsName && !lines }
}

export function entriesFor(
  uploads: Upload[],
  identities: Identity[] | undefined,
  source: Source,
  { amendments, wanted, keySet }: Choices,
): Entry[] {
  const taken = takenNames(parse(source.program))
  const entries = uploads.map((upload, index): Entry => {
    const identity = identities?.[index] ?? null
    if (!identity || 'problem' in identity) {
      return { upload, identity, load: null, needsName: false, problem: null }
    }
    const amendment = amendments.get(upload) ?? {}
    if ('data' in identity) return dataEntry(upload, identity, amendment, source, taken)
    const kinds = kindsToLoad(identity, amendment, wanted)
    const variable = amendment.variable ?? freeName(taken, fileStem(upload))
    const isVariable = kinds.some(isValue)
    const pastedStem = isVariable ? variable : stemFor(kinds[0], keySet)
    const name =
      upload.name === PASTED ? `${pastedStem}.${identity.isPaillier ? 'json' : 'b64'}` : upload.name

    const needsName = isVariable && !isAwaited(source, name)
    const problem = needsName ? nameProblem(variable, taken) : null
    if (needsName) taken.add(variable)
    const load = { ...upload, name, kinds, variable, length: identity.length }
    return { upload, identity, load, needsName, problem }
  })
  return withoutDoubles(entries)
}

/** A kind of which the program takes one, and two files hold it. */
export function repeatedKind(loads: Load[], source: Source): ObjectKind | undefined {
  const kinds = loads.flatMap((load) => (isAwaited(source, load.name) ? [] : load.kinds))
  return kinds.find((kind, index) => !isValue(kind) && kinds.indexOf(kind) < index)
}
