import { describeFile, type FileDescription } from '../../src/formats/describe.ts'
import { fileFacts, filePhrase, objectFacts, type Fact } from '../../src/formats/facts.ts'
import { paillierFacts, readPaillierFile } from '../../src/formats/paillier.ts'
import { createFileReader } from '../../src/formats/reader.ts'
import { textOf } from '../../src/formats/text.ts'
import type { FileReader, ObjectKind } from '../../src/model/files.ts'
import { KEY_KINDS } from '../../src/model/keys.ts'
import { parametersKey, type SealParameters } from '../../src/model/parameters.ts'
import { identifyData, type DataIdentity } from './data-files.ts'
import type { Upload } from './upload.ts'

// Runs in a worker: a file may have to be decompressed.

export interface SealIdentity {
  /** For each object, two kinds where the content alone does not tell, the likelier first. */
  kinds: ObjectKind[][]
  phrase: string
  isPaillier?: true
  facts: Fact[]
  /** How many slots hold values, where the file says. */
  length: number | null
  /** Why it cannot be used, if so: with the other uploads alone, and in the present program. */
  mismatch: { alone: string | null; here: string | null }
}

export type Identity = { problem: string } | DataIdentity | SealIdentity

export interface Identified {
  identities: Identity[]
  /** How the parameters that the uploads bring or imply compare with the program's. */
  own: 'none' | 'same' | 'other'
}

export interface Surroundings {
  parameters: SealParameters | null
  /** Automatic parameters give way to those of a loaded key. */
  areAutomatic: boolean
  isPaillier?: boolean
}

const readerOf = ({ name, bytes }: Upload): FileReader => createFileReader(new Map([[name, bytes]]))

function impliedBy(upload: Upload): SealParameters[] {
  const file = describeFile(upload.bytes)
  if ('problem' in file || !KEY_KINDS.some((kind) => kind === file.kind)) return []
  return file.madeWith ? [file.madeWith] : []
}

function storedIn(upload: Upload): SealParameters[] {
  const stored = readerOf(upload).parameters(upload.name)
  return 'problem' in stored ? [] : [stored]
}

function mismatchOf(
  upload: Upload,
  file: FileDescription,
  parameters: SealParameters | null,
): string | null {
  if (!parameters) return null
  for (const { kind, alternative } of file.objects) {
    const tries = [kind, alternative ?? kind].map(
      (tried) => tried !== 'parameters' && readerOf(upload).object(upload.name, tried, parameters),
    )
    const problems = tries.flatMap((loaded) =>
      loaded && 'problem' in loaded ? loaded.message : [],
    )
    if (problems.length === tries.length) return problems[0]
  }
  return null
}

function asPaillier({ name, bytes }: Upload, isPaillier: boolean): Identity | null {
  const file = readPaillierFile(bytes, name)
  if (!file || 'problem' in file) return file && { problem: file.message }
  const here = isPaillier
    ? null
    : 'This program is not under Paillier. Choose that scheme to use the file.'
  return {
    kinds: [[file.kind]],
    ...paillierFacts(file),
    isPaillier: true,
    length: null,
    mismatch: { alone: null, here },
  }
}

/** What each file is. Parameters among the files count before those of the program. */
export function identify(
  uploads: Upload[],
  { parameters, areAutomatic, isPaillier = false }: Surroundings,
): Identified {
  // A large table is not searched for SEAL's objects first.
  const named = uploads.map((upload) => identifyData(upload, false))
  const others = uploads.filter((_, index) => named[index] === null)
  const stored = others.flatMap(storedIn).at(-1)
  const alone = stored ?? others.flatMap(impliedBy).at(0) ?? null
  const adapts = !parameters || (areAutomatic && alone?.scheme === parameters.scheme)
  const here = stored ?? (adapts ? alone : parameters)
  const identities = uploads.map((upload, index): Identity => {
    const { name, bytes } = upload
    if (named[index]) return named[index]
    const paillier = asPaillier(upload, isPaillier)
    if (paillier) return paillier
    const file = describeFile(bytes, { name, parameters: alone ?? here ?? undefined })
    if ('problem' in file) {
      return (
        identifyData(upload, file.message.includes('not a SEAL file')) ?? { problem: file.message }
      )
    }
    return {
      kinds: file.objects.map(({ kind, alternative }) =>
        alternative ? [kind, alternative] : [kind],
      ),
      phrase: filePhrase(file),
      facts: [...objectFacts(file), ...fileFacts(file)],
      length: file.wrapper?.holds === 'vector' ? file.wrapper.length : null,
      mismatch: { alone: mismatchOf(upload, file, alone), here: mismatchOf(upload, file, here) },
    }
  })
  const hasPaillierKey = identities.some(
    (one) => 'isPaillier' in one && one.kinds[0][0] !== 'ciphertext',
  )
  if (hasPaillierKey) return { identities, own: isPaillier ? 'same' : 'other' }
  const isSame = alone && parameters && parametersKey(alone) === parametersKey(parameters)
  return { identities, own: alone ? (isSame ? 'same' : 'other') : 'none' }
}

export function holdsSecretKey(bytes: Uint8Array): boolean {
  const paillier = readPaillierFile(bytes, '')
  // A damaged key may still give its primes away.
  if (paillier)
    return 'problem' in paillier ? /"[pq]"\s*:/.test(textOf(bytes)) : paillier.kind === 'secretKey'
  const file = describeFile(bytes)
  return 'objects' in file && file.objects.some(({ kind }) => kind === 'secretKey')
}
