// One set of bad messages for every half, each made from a good one, with the cause to be named.
import { deflateSync } from 'node:zlib'

export type BadMessages = Record<string, [spoil: (good: Buffer) => Buffer | string, cause: RegExp]>

const edited = (change: (copy: Buffer) => unknown) => (good: Buffer) => {
  const copy = Buffer.from(good)
  change(copy)
  return copy
}
const withByte = (at: number, byte: number): ReturnType<typeof edited> =>
  edited((copy) => (copy[at] = byte))
const withWord = (at: number, word: bigint): ReturnType<typeof edited> =>
  edited((copy) => copy.writeBigUInt64LE(word, at))

/** Where the header of a ciphertext's array of coefficients is. */
const ARRAY = 89

/** An array of 4 MB in a few kB, padded so that the ciphertext keeps its size. */
const inflating = edited((copy) => {
  const array = Buffer.alloc(8 + 2 ** 22)
  array.writeBigUInt64LE(2n ** 19n)
  copy[ARRAY + 5] = 1
  deflateSync(array).copy(copy, ARRAY + 16)
})

export const BAD_CIPHERTEXTS: BadMessages = {
  empty: [() => '', /ends too soon/],
  text: [() => 'no ciphertext, but longer than a header and a fingerprint', /uncompressed form/],
  'cut short': [(good) => good.subarray(0, -100), /ends too soon/],
  'a byte more': [(good) => Buffer.concat([good, Buffer.of(0)]), /holds more|too long|at most/],
  compressed: [withByte(5, 2), /uncompressed form/],
  'of another version': [withByte(4, 4), /uncompressed form of SEAL 4\.1/],
  'of another size': [withWord(8, 200n), /wrong size/],
  'of other parameters': [edited((copy) => (copy[16] ^= 1)), /invalid|incompatible/],
  'in the other form': [edited((copy) => (copy[48] ^= 1)), /level, scale or form/],
  'of five polynomials': [withWord(49, 5n), /number of polynomials/],
  'of another degree': [withWord(57, 2n ** 40n), /level, scale or form/],
  'of more primes': [withWord(65, 60n), /level, scale or form/],
  'of another scale': [edited((copy) => copy.writeDoubleLE(2, 73)), /level, scale or form/],
  'of no scale': [edited((copy) => copy.writeDoubleLE(NaN, 73)), /level, scale or form/],
  'compressed inside': [inflating, /uncompressed form/],
  'of another size inside': [withWord(ARRAY + 8, 2n ** 40n), /wrong size/],
  'of too many coefficients': [withWord(ARRAY + 16, 2n ** 61n), /wrong size/],
}

/** SEAL itself must refuse this one, which it does by an exception. */
export const beyondTheModulus = withWord(ARRAY + 24, 2n ** 63n)

/** For a message that starts with relinearization keys. */
export const BAD_KEYS: BadMessages = {
  empty: [() => '', /ends too soon/],
  'only the first': [(good) => good.subarray(0, Number(good.readBigUInt64LE(8))), /ends too soon/],
  'a longer table': [withWord(48, 2n ** 40n), /other keys/],
  'a key of many pieces': [withWord(56, 2n ** 40n), /other keys/],
  'a key of fewer pieces': [withWord(56, 1n), /other keys/],
  'a compressed piece': [withByte(64 + 5, 2), /uncompressed form/],
  'a piece of five polynomials': [withWord(64 + 49, 5n), /number of polynomials/],
  'a piece that is compressed inside': [withByte(64 + ARRAY + 5, 1), /uncompressed form/],
}

/** Changes the first value of a message in JSON. */
const withValue = (change: (numbers: object[]) => unknown) => (good: Buffer) => {
  const message = JSON.parse(String(good))
  const values = message.inputs ?? message.results
  const [name] = Object.keys(values)
  values[name] = change(values[name])
  return JSON.stringify(message)
}
const withNumber = (number: object | null): ReturnType<typeof withValue> =>
  withValue(([, ...rest]) => [number, ...rest])

export const BAD_PAILLIER_VALUES: BadMessages = {
  empty: [() => '', /not JSON/],
  'cut short': [(good) => good.subarray(0, -5), /not JSON/],
  'no list': [withValue(() => 7), /must be a list of/],
  'one fewer': [withValue((numbers) => numbers.slice(1)), /must be a list of/],
  null: [withNumber(null), /needs ciphertexts/],
  zero: [withNumber({ v: '0', e: 0 }), /needs ciphertexts/],
  'no digits': [withNumber({ v: '0x11', e: 0 }), /needs ciphertexts/],
  'beyond the modulus': [withNumber({ v: '9'.repeat(618), e: 0 }), /needs ciphertexts/],
  'of another exponent': [withNumber({ v: '2', e: -1 }), /needs ciphertexts/],
}
