import { hexToBytes } from '@noble/hashes/utils.js'
import type { Fixed } from '../math/fixed-point.ts'
import { bitLength, modularPower } from '../math/modular.ts'
import type { FileProblem, Files } from '../model/files.ts'
import { LIMITS } from '../model/limits.ts'
import {
  MODULUS_SIZES,
  type PaillierFile,
  type PaillierKey,
  type PaillierReader,
} from '../model/paillier.ts'
import { nest, type Shape } from '../model/values.ts'
import { attempt, FileFault } from './fault.ts'
import { JSON_DOCUMENT, textOf } from './text.ts'

// The JSON of python-paillier: keys and numbers as pheutil writes them, lists of such numbers, and
// the {public_key, values} object of its manual.

const MOST_BITS = Math.max(...MODULUS_SIZES)
const LEAST_BITS = 128
const MOST_EXPONENT = LIMITS.integerBits / 4
const TELLTALE =
  /"(kty"\s*:\s*"DAJ|alg"\s*:\s*"PAI-|(public|private)_key"\s*:|[pq]"\s*:\s*"?\d{19}|values"\s*:\s*\[\s*\[\s*"\d|v"\s*:\s*"?\d)/

const PRIVATE_KEY_NAME = /^(priv(ate)?|secret)_?key$/i

type Fields = Record<string, unknown>

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function parseOnce(text: string): unknown {
  // Python writes integers of any size bare, and JSON.parse would round them.
  const quoted = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[\d.]+/g, (token) =>
    /^\d{16,}$/.test(token) ? `"${token}"` : token,
  )
  // Several runs of pheutil into one file give an object to a line.
  for (const candidate of [quoted, `[${quoted.replace(/}\s*{/g, '},{')}]`]) {
    try {
      return JSON.parse(candidate)
    } catch {
      continue
    }
  }
  throw new FileFault('looks like a Paillier file, but is not whole JSON. Was it cut short?')
}

/** JSON that was dumped twice is a string with the JSON in it. */
const undumped = (value: unknown): unknown =>
  typeof value === 'string' && JSON_DOCUMENT.test(value) ? undumped(parseOnce(value)) : value

function decimal(value: unknown, what: string): bigint {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : ''
  if (text.length > MOST_BITS)
    throw new FileFault(`has ${what} that no key of up to ${MOST_BITS} bits makes.`)
  if (/^\d+$/.test(text)) return BigInt(text)
  throw new FileFault(`has ${what} that is not a decimal integer.`)
}

/** In base64 where the key is a JSON Web Key, as pheutil writes it; otherwise in decimal. */
function keyInteger(fields: Fields, name: string): bigint {
  const value = fields[name]
  if (!('kty' in fields) && /^\d+$/.test(String(value))) return decimal(value, `a "${name}"`)
  const text = typeof value === 'string' ? value.replace(/=+$/, '') : ''
  if (!/^[\w+/-]+$/.test(text) || text.length % 4 === 1) {
    throw new FileFault(
      `is a Paillier key whose "${name}" is missing, or neither decimal nor base64.`,
    )
  }
  const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'))
  return BigInt(
    `0x${Array.from(binary, (byte) => byte.charCodeAt(0).toString(16).padStart(2, '0')).join('')}`,
  )
}

function modulus(n: bigint): bigint {
  const bits = bitLength(n)
  if (bits < LEAST_BITS || bits > MOST_BITS) {
    throw new FileFault(
      `has a modulus of ${bits} bits; ${LEAST_BITS} to ${MOST_BITS} can be loaded.`,
    )
  }
  if (n % 2n === 0n) throw new FileFault('has an even modulus, so it is damaged.')
  return n
}

function publicKey(fields: Fields): bigint {
  if (fields.alg !== undefined && fields.alg !== 'PAI-GN1') {
    throw new FileFault('is a key for another variant of Paillier than PAI-GN1 (g = n + 1).')
  }
  const n = modulus(keyInteger(fields, 'n'))
  if ('g' in fields && keyInteger(fields, 'g') !== n + 1n) {
    throw new FileFault(
      'has a generator other than n + 1, the only one that python-paillier knows.',
    )
  }
  return n
}

/** `beside` is a public key that was saved in the same file. */
function secretKey(fields: unknown, beside: unknown): PaillierKey {
  if (!isFields(fields) || !('p' in fields || 'q' in fields))
    throw new FileFault('is a Paillier private key without its primes "p" and "q".')
  const publicParts = [beside, fields.pub, fields.public_key, 'n' in fields && fields]
  const [p, q] = [keyInteger(fields, 'p'), keyInteger(fields, 'q')]
  const n = modulus(p * q)
  const passesFermat = (x: bigint): boolean => x > 2n && modularPower(2n, x - 1n, x) === 1n
  const isWhole =
    publicParts.map(undumped).every((part) => !isFields(part) || publicKey(part) === n) &&
    p !== q &&
    [p, q].every(passesFermat) &&
    (p - 1n) % q !== 0n &&
    (q - 1n) % p !== 0n
  if (isWhole) return { kind: 'secretKey', n, p, q }
  throw new FileFault('is a damaged Paillier key: p and q are not the two primes of its modulus.')
}

function encryptedNumber(stored: unknown): Fixed {
  const item = undumped(stored)
  const [value, exponent] = isFields(item)
    ? [item.v, item.e]
    : Array.isArray(item)
      ? (item as unknown[])
      : []
  if (
    typeof exponent !== 'number' ||
    !Number.isInteger(exponent) ||
    Math.abs(exponent) > MOST_EXPONENT
  ) {
    throw new FileFault(
      `has a ciphertext whose exponent "e" is not a whole number within ±${MOST_EXPONENT}.`,
    )
  }
  return { mantissa: decimal(value, 'a ciphertext'), digits: 0 - exponent }
}

function ciphertexts(content: unknown, n: bigint | null): PaillierFile {
  if (!Array.isArray(content))
    return { kind: 'ciphertext', n, shape: [], numbers: [encryptedNumber(content)] }
  const items = content as unknown[]
  const isRow = (item: unknown): item is unknown[] =>
    Array.isArray(item) && typeof item[0] === 'object'
  const width = isRow(items[0]) ? items[0].length : null
  if (items.length === 0) throw new FileFault('is an empty list of ciphertexts.')
  if (width !== null && !items.every((row) => isRow(row) && row.length === width)) {
    throw new FileFault('has rows of ciphertexts that differ in length.')
  }
  const shape = width === null ? [items.length] : [items.length, width]
  return {
    kind: 'ciphertext',
    n,
    shape,
    numbers: (width === null ? items : items.flat()).map(encryptedNumber),
  }
}

function contentOf(json: unknown): PaillierFile {
  if (!isFields(json) || 'v' in json) return ciphertexts(json, null)
  const open = undumped(json.public_key)
  if ('values' in json)
    return ciphertexts(undumped(json.values), isFields(open) ? publicKey(open) : null)
  const privateName = Object.keys(json).find(
    (name) => PRIVATE_KEY_NAME.test(name) && json[name] !== null,
  )
  if (privateName) return secretKey(undumped(json[privateName]), open ?? json.publicKey)
  if ('p' in json || 'pub' in json || 'lambda' in json) return secretKey(json, null)
  return { kind: 'publicKey', n: publicKey(isFields(open) ? open : json) }
}

function looksLikePaillier(bytes: Uint8Array): boolean {
  const opening = textOf(bytes.subarray(0, 16_384))
  // A SEAL key in base64 may be called "public_key" too.
  const unescaped = opening.replace(/\\+[nrt]?/g, '').replace(/"\w+"\s*:\s*"XqE/g, '')
  return JSON_DOCUMENT.test(opening) && TELLTALE.test(unescaped)
}

const known = new WeakMap<Uint8Array, PaillierFile | FileFault>()

/** Null for a file of another kind altogether. */
export function readPaillierFile(
  bytes: Uint8Array,
  name: string,
): PaillierFile | FileProblem | null {
  if (!looksLikePaillier(bytes)) return null
  if (bytes.length > LIMITS.paillierBytes) {
    return {
      problem: 'limit',
      message: `"${name}" is over ${LIMITS.paillierBytes / 2 ** 20} MiB, the limit for a Paillier file.`,
    }
  }
  const file = known.get(bytes) ?? attempt(() => contentOf(undumped(parseOnce(textOf(bytes)))))
  known.set(bytes, file)
  return file instanceof FileFault ? file.about(`"${name}"`) : file
}

export const paillierReader =
  (files: Files): PaillierReader =>
  (name) => {
    const bytes = files.get(name)
    return bytes ? readPaillierFile(bytes, name) : null
  }

function toBase64Url(x: bigint): string {
  const bytes = hexToBytes(x.toString(16).padStart(2 * Math.ceil(bitLength(x) / 8), '0'))
  return btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '')
}

const jsonBytes = (value: unknown): Uint8Array =>
  new TextEncoder().encode(`${JSON.stringify(value)}\n`)

export function paillierKeyBytes(key: PaillierKey): Uint8Array {
  const pub = {
    kty: 'DAJ',
    alg: 'PAI-GN1',
    key_ops: ['encrypt'],
    n: toBase64Url(key.n),
    kid: 'Paillier public key from Sealpad',
  }
  if (key.kind === 'publicKey') return jsonBytes(pub)
  const [p, q] = [key.p, key.q].map(toBase64Url)
  return jsonBytes({
    kty: 'DAJ',
    key_ops: ['decrypt'],
    p,
    q,
    pub,
    kid: 'Paillier private key from Sealpad',
  })
}

export function paillierCiphertextBytes(numbers: readonly Fixed[], shape: Shape): Uint8Array {
  return jsonBytes(
    nest(
      numbers.map(({ mantissa, digits }) => ({ v: String(mantissa), e: 0 - digits })),
      shape,
    ),
  )
}

/** Labelled facts for people; the primes of a secret key are never among them. */
export function paillierFacts(file: PaillierFile): {
  phrase: string
  facts: [label: string, text: string][]
} {
  const facts: [string, string][] =
    file.n === null ? [] : [['modulus', `${bitLength(file.n)} bits`]]
  if (file.kind !== 'ciphertext') {
    return { phrase: `a Paillier ${file.kind === 'secretKey' ? 'secret' : 'public'} key`, facts }
  }
  const exponents = [...new Set(file.numbers.map(({ digits }) => 0 - digits))]
  facts.push(
    ['values', file.shape.join(' × ') || '1'],
    ['exponent', `${exponents.slice(0, 8).join(', ')} (base 16)`],
  )
  return {
    phrase: file.numbers.length > 1 ? 'Paillier ciphertexts' : 'a Paillier ciphertext',
    facts,
  }
}
