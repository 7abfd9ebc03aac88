import { LIMITS } from '../../model/limits.ts'
import { DEGREES, type Scheme, type SealParameters } from '../../model/parameters.ts'
import { damaged, FileFault } from '../fault.ts'
import { Cursor } from './cursor.ts'
import { startsWithHeader, WORD_BYTES, type Version } from './header.ts'
import { PARMS_ID_BYTES, sameId, SCHEME_CODES } from './parms-id.ts'

// SEAL's files do not name their kind. Its seven kinds have these four layouts.

export interface ParametersLayout {
  layout: 'parameters'
  parameters: SealParameters
}

/** A plaintext or a secret key. */
export interface PlainLayout {
  layout: 'plain'
  parmsId: Uint8Array
  scale: number
  words: Uint8Array
}

/** A ciphertext or a public key. */
export interface CipherLayout {
  layout: 'cipher'
  parmsId: Uint8Array
  ntt: boolean
  size: number
  degree: number
  primeCount: number
  scale: number
  correction: bigint
  /** Whether a seed stands in for the second polynomial, which `words` then lacks. */
  seeded: boolean
  /** By polynomial, then by prime, then by power. */
  words: Uint8Array
}

/** Relinearization or Galois keys. */
export interface SwitchingLayout {
  layout: 'switching'
  parmsId: Uint8Array
  /** How many keys the table has room for: the degree, for Galois keys. */
  places: number
  /** The places that hold a key; `stored` is all of one, its count of parts included. */
  keys: { place: number; parts: CipherLayout[]; stored: Uint8Array }[]
}

export type Layout = ParametersLayout | PlainLayout | CipherLayout | SwitchingLayout

const MAX_POLYNOMIALS = 16
const MAX_DEGREE = 131072
const SEED_BYTES = 64
const MODULUS_BOUND = 2n ** 61n

function readDegree(cursor: Cursor): number {
  const degree = cursor.count('degree', 2, MAX_DEGREE)
  if (degree & (degree - 1)) throw damaged(`it gives ${degree} as its degree`)
  if (!DEGREES.some((known) => known === degree)) {
    const range = `${DEGREES[0]} to ${DEGREES.at(-1)}`
    throw new FileFault(`has degree ${degree}, and Sealpad works with ${range}.`, 'limit')
  }
  return degree
}

function readParameters(cursor: Cursor): ParametersLayout {
  const code = cursor.byte()
  const scheme = (Object.keys(SCHEME_CODES) as Scheme[]).find((s) => SCHEME_CODES[s] === code)
  if (!scheme) throw damaged('it names no scheme')
  const degree = readDegree(cursor)
  const modulus = (): bigint => cursor.object(() => cursor.word())
  const primes = Array.from({ length: cursor.count('number of primes', 1, LIMITS.primes) }, modulus)
  const plain = modulus()
  if (scheme === 'ckks' && plain !== 0n) throw damaged('it has a plain modulus under CKKS')
  const plainModulus = scheme === 'ckks' ? null : plain
  const wrong = [...primes, plainModulus ?? 2n].find((q) => q < 2n || q >= MODULUS_BOUND)
  if (wrong !== undefined) throw damaged(`it gives ${wrong} as a modulus`)
  return { layout: 'parameters', parameters: { scheme, degree, primes, plainModulus } }
}

const readWords = (cursor: Cursor): Uint8Array =>
  cursor.object(() => cursor.take(Number(cursor.word()) * WORD_BYTES))

function readScale(cursor: Cursor): number {
  const scale = cursor.double()
  if (!(scale > 0 && scale < Infinity)) throw damaged(`it gives ${scale} as its scale`)
  return scale
}

function readPlain(cursor: Cursor): PlainLayout {
  const parmsId = cursor.take(PARMS_ID_BYTES)
  const count = Number(cursor.word())
  const scale = readScale(cursor)
  const words = readWords(cursor)
  if (words.length !== count * WORD_BYTES) throw damaged('its two coefficient counts differ')
  return { layout: 'plain', parmsId, scale, words }
}

function readSeed(cursor: Cursor): void {
  const generator = cursor.byte()
  if (generator !== 1 && generator !== 2) throw damaged('its seed is for an unknown generator')
  cursor.take(SEED_BYTES)
}

function readCipher(cursor: Cursor, [major]: Version): CipherLayout {
  const parmsId = cursor.take(PARMS_ID_BYTES)
  const flag = cursor.byte()
  if (flag > 1) throw damaged('its NTT flag is neither 0 nor 1')
  const size = cursor.count('number of polynomials', 0, MAX_POLYNOMIALS)
  if (size < 2) throw new FileFault('holds a ciphertext that nothing was encrypted into.')
  const degree = readDegree(cursor)
  const primeCount = cursor.count('number of primes', 1, LIMITS.primes)
  const scale = readScale(cursor)
  const correction = major < 4 ? 1n : cursor.word()
  const words = readWords(cursor)
  const polynomials = words.length / (degree * primeCount * WORD_BYTES)
  const seeded = polynomials === 1 && size === 2
  if (seeded) cursor.object(() => readSeed(cursor))
  else if (polynomials !== size) throw damaged('its data does not have the size that it states')
  const ntt = flag === 1
  return {
    layout: 'cipher',
    parmsId,
    ntt,
    size,
    degree,
    primeCount,
    scale,
    correction,
    seeded,
    words,
  }
}

function readSwitching(cursor: Cursor, bytes: Uint8Array): SwitchingLayout {
  const parmsId = cursor.take(PARMS_ID_BYTES)
  const places = cursor.count('number of keys', 0, MAX_DEGREE)
  if (places === 0) throw new FileFault('holds a set of keys that was never filled.')
  const keys: SwitchingLayout['keys'] = []
  for (let place = 0; place < places; place++) {
    const start = cursor.offset
    const length = cursor.count('number of parts in a key', 0, LIMITS.primes)
    if (length === 0) continue
    const parts = Array.from({ length }, () => cursor.object((v) => readCipher(cursor, v)))
    if (parts.some((part) => !sameId(part.parmsId, parmsId))) {
      throw damaged('its keys were made for different parameters')
    }
    keys.push({ place, parts, stored: bytes.subarray(start, cursor.offset) })
  }
  return { layout: 'switching', parmsId, places, keys }
}

/** Tells the layouts apart by where their first inner header lies. */
export function readLayout(bytes: Uint8Array, cursor = new Cursor(bytes)): Layout {
  return cursor.object((version) => {
    const hasHeaderAt = (offset: number): boolean =>
      startsWithHeader(bytes.subarray(offset)) &&
      bytes[offset + 3] === version[0] &&
      bytes[offset + 4] === version[1]
    if (hasHeaderAt(33)) return readParameters(cursor)
    // Before a header at 64, a plaintext has its scale and a switching key a small count.
    if (hasHeaderAt(64)) return bytes[63] ? readPlain(cursor) : readSwitching(cursor, bytes)
    if (hasHeaderAt(version[0] < 4 ? 81 : 89)) return readCipher(cursor, version)
    return readSwitching(cursor, bytes)
  })
}
