import type { Compression, FileProblem, ObjectKind } from '../model/files.ts'
import { coeffBits, maxModulusBits, topLevel, type SealParameters } from '../model/parameters.ts'
import type { Encoding } from './encodings.ts'
import { FileFault } from './fault.ts'
import { storedParameters } from './implied-parameters.ts'
import { galoisElementsOf, isKeyId, kindsOf, levelOf } from './seal/kinds.ts'
import type { Layout } from './seal/layouts.ts'
import type { SealObject } from './seal/objects.ts'
import { recover, type Recovered } from './seal/recovery.ts'
import { unpack } from './unpack.ts'
import type { Wrapper } from './wrappers/wrapper.ts'

/** What the content shows; null where it does not. */
interface Figures {
  degree: number | null
  primeCount: number | null
  /** Polynomials in a ciphertext or a public key. */
  size: number | null
  scale: number | null
  seeded: boolean
  /** The content of a parameter file. */
  parameters: SealParameters | null
}

export interface ObjectDescription extends Figures {
  kind: ObjectKind
  /** The other kind that it may be, where only its own parameters would tell. */
  alternative: ObjectKind | null
  /** Such as "4.1". */
  sealVersion: string
  compression: Compression
  uncompressedBytes: number
  galoisElements: number[]
  /** The parameters that its hash confirms, with only those primes that it has itself. */
  madeWith: SealParameters | null
  level: number | null
}

/** Its own fields describe the first object. */
export interface FileDescription extends ObjectDescription {
  encoding: Encoding
  wrapper: Wrapper | null
  fileBytes: number
  objectCount: number
  /** The first few, and a secret key wherever it lies. */
  objects: ObjectDescription[]
}

const MAX_DESCRIBED = 16

function figuresOf(content: Layout): Figures {
  const none = {
    degree: null,
    primeCount: null,
    size: null,
    scale: null,
    seeded: false,
    parameters: null,
  }
  switch (content.layout) {
    case 'parameters': {
      const { parameters } = content
      return {
        ...none,
        parameters,
        degree: parameters.degree,
        primeCount: parameters.primes.length,
      }
    }
    case 'plain':
      return { ...none, scale: content.scale }
    case 'cipher': {
      const { degree, primeCount, size, scale, seeded } = content
      return { ...none, degree, primeCount, size, scale, seeded }
    }
    case 'switching': {
      const part = content.keys.at(0)?.parts[0]
      return part ? { ...figuresOf(part), size: null, scale: null } : none
    }
  }
}

/** `known` if the object was made with them, cut to the primes that it has. */
function confirmed(content: Layout, known: SealParameters | undefined): SealParameters | null {
  if (content.layout === 'parameters') return content.parameters
  if (!known) return null
  if (isKeyId(content.parmsId, known)) return known
  const level = levelOf(content.parmsId, known)
  return level === null
    ? null
    : { ...known, primes: known.primes.slice(0, level - topLevel(known) - 1) }
}

/** Puts the likelier of two kinds first, by what the recovered parameters suggest. */
function byRecovery(kinds: ObjectKind[], found: Recovered | null): ObjectKind[] {
  // A secret key is the likelier and the safer guess: few save a BFV or BGV plaintext in NTT form.
  if (!found || kinds.length === 1 || kinds[0] === 'secretKey') return kinds
  const { scheme, degree } = found.parameters
  // BFV ciphertexts are in NTT form only on request, and those of CKKS do not have scale 1.
  if (scheme !== 'bgv' && !found.isStart) return [kinds[0]]
  const bits = coeffBits(found.parameters)
  const hasRoom = bits.reduce((a, b) => a + b, Math.max(...bits)) <= maxModulusBits(degree, 128)
  return found.isStart || hasRoom ? kinds.toReversed() : kinds
}

function describeObject(
  { header, content, bytes }: SealObject,
  known: SealParameters | undefined,
  wrapper: Wrapper | null,
): ObjectDescription {
  const given = confirmed(content, known)
  const found = given ? null : recover(content)
  const kinds: ObjectKind[] =
    wrapper && wrapper.holds !== 'context' && content.layout === 'cipher'
      ? ['ciphertext']
      : byRecovery(kindsOf(content, known), found)
  const [kind, alternative] = [kinds[0], kinds.at(1) ?? null]
  const madeWith = given ?? found?.parameters ?? null
  const figures = figuresOf(content)
  let level = null
  if (kind === 'ciphertext' || kind === 'plaintext') {
    // Its level is the top one of the parameters that have one prime more.
    if (madeWith) level = topLevel({ ...madeWith, primes: [...madeWith.primes, 1n] })
    else if (figures.primeCount && figures.scale !== 1) level = figures.primeCount - 1
  }
  return {
    kind,
    alternative,
    sealVersion: header.version.join('.'),
    compression: header.compression,
    uncompressedBytes: bytes.length,
    galoisElements: galoisElementsOf(content),
    ...figures,
    ...(madeWith && { degree: madeWith.degree, primeCount: madeWith.primes.length }),
    madeWith,
    level,
  }
}

/**
 * Says what a file is. The program's `parameters`, if the file was made with them, settle whether
 * it is a public key or a BGV ciphertext. `name` is for the message of a problem.
 */
export function describeFile(
  bytes: Uint8Array,
  { name, parameters }: { name?: string; parameters?: SealParameters } = {},
): FileDescription | FileProblem {
  const file = unpack(bytes)
  if (file instanceof FileFault) return file.about(name === undefined ? 'This file' : `"${name}"`)
  const { encoding, wrapper } = file
  const known = storedParameters(file) ?? parameters
  const secretAt = file.objects.findIndex(({ content }) =>
    kindsOf(content, known).includes('secretKey'),
  )
  const objects = file.objects
    .filter((_, index) => index < MAX_DESCRIBED || index === secretAt)
    .map((object) => describeObject(object, known, wrapper))
  return {
    ...objects[0],
    encoding,
    wrapper,
    fileBytes: bytes.length,
    objectCount: file.objects.length,
    objects,
  }
}
