import { HEADER_BYTES, viewOf, WORD_BYTES, writeHeader } from './header.ts'
import { readLayout } from './layouts.ts'

// node-seal can neither get nor set a coefficient, so these go through objects that it has
// saved without compression.

export interface PlaintextContent {
  /** Lowest power first; in NTT form, one run of `degree` values for each prime. */
  coefficients: BigUint64Array
  /** The level of a plaintext in NTT form. */
  parmsId?: Uint8Array
  scale?: number
}

const [COUNT_OFFSET, SCALE_OFFSET, ARRAY_OFFSET] = [48, 56, 64]
const DATA_OFFSET = ARRAY_OFFSET + HEADER_BYTES + WORD_BYTES

/** A saved plaintext, for `Plaintext.loadFromArray`. */
export function plaintextBytes({ coefficients, parmsId, scale = 1 }: PlaintextContent): Uint8Array {
  const bytes = new Uint8Array(DATA_OFFSET + coefficients.byteLength)
  const view = viewOf(bytes)
  writeHeader(bytes)
  if (parmsId) bytes.set(parmsId, HEADER_BYTES)
  view.setBigUint64(COUNT_OFFSET, BigInt(coefficients.length), true)
  view.setFloat64(SCALE_OFFSET, scale, true)
  writeHeader(bytes.subarray(ARRAY_OFFSET))
  view.setBigUint64(DATA_OFFSET - WORD_BYTES, BigInt(coefficients.length), true)
  new BigUint64Array(bytes.buffer, DATA_OFFSET).set(coefficients)
  return bytes
}

const copyOf = (words: Uint8Array): BigUint64Array => new BigUint64Array(words.slice().buffer)

/** Of a saved plaintext or secret key. Trailing zeros may be absent outside NTT form. */
export function plaintextCoefficients(bytes: Uint8Array): BigUint64Array {
  const content = readLayout(bytes)
  if (content.layout !== 'plain') throw new TypeError('These bytes are not a plaintext.')
  return copyOf(content.words)
}

/** Of a saved ciphertext or public key: by polynomial, then by prime, then by power. */
export function ciphertextCoefficients(bytes: Uint8Array): BigUint64Array {
  const content = readLayout(bytes)
  if (content.layout !== 'cipher' || content.seeded) {
    throw new TypeError('These bytes are not a ciphertext with all its polynomials.')
  }
  return copyOf(content.words)
}
