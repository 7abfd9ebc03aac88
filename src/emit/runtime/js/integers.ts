// Coding under BFV and BGV.
import { load, slotResidues } from './node-seal-7.ts'
import { asKind, type Written } from './tensors.ts'
import { wordsOf } from './objects.ts'
import { PLAIN_MODULUS, SLOTS, type Tools } from './parameters.ts'
import type { Scope } from './scope.ts'
import { fill } from './slots.ts'
import type { Ciphertext, GaloisKeys, Plaintext } from 'node-seal'

function residue(value: Written): bigint {
  return (((asKind(value, 'integer') as bigint) % PLAIN_MODULUS) + PLAIN_MODULUS) % PLAIN_MODULUS
}

/** The values go in the first slots, and zeros in the rest. */
export function encode({ encoder }: Tools, scope: Scope, values: Written[]): Plaintext {
  const plaintext = scope.plaintext()
  encoder.encode(BigUint64Array.from(values, residue), plaintext)
  return plaintext
}

export function decode({ encoder }: Tools, plaintext: Plaintext): bigint[] {
  return Array.from(slotResidues(encoder, plaintext))
}

/** Lowest power first. node-seal cannot set a coefficient, so this edits a saved plaintext. */
export function encodePolynomial({ context }: Tools, scope: Scope, values: Written[]): Plaintext {
  const plaintext = scope.plaintext()
  plaintext.resize(values.length)
  const words = wordsOf(plaintext)
  words.set(values.map(residue))
  return load(plaintext, context, new Uint8Array(words.buffer))
}

export function decodePolynomial(plaintext: Plaintext): bigint[] {
  const words = wordsOf(plaintext)
  return Array.from({ length: SLOTS }, (_, power) => words[power] ?? 0n)
}

/** Reads the upper half of the residues as negative numbers. */
export function asSigned(values: bigint[]): bigint[] {
  return values.map((value) => (value > PLAIN_MODULUS / 2n ? value - PLAIN_MODULUS : value))
}

/** A fresh random residue for each 1 of the mask. */
export function randomWhere(mask: Written[]): bigint[] {
  return mask.map((flag) => {
    const [high, low] = flag ? crypto.getRandomValues(new BigUint64Array(2)) : [0n, 0n]
    return ((high << 64n) | low) % PLAIN_MODULUS
  })
}

export function rotate(
  { evaluator }: Tools,
  keys: GaloisKeys,
  x: Ciphertext,
  step: number,
  into: Ciphertext,
): void {
  evaluator.rotateRows(x, step, keys, into)
}

/** SEAL refuses a product with zero as transparent. This multiplies by the plain modulus. */
export function timesZero(tools: Tools, scope: Scope, x: Ciphertext, into: Ciphertext): void {
  // A modulus that allows batching is odd.
  tools.evaluator.multiplyPlain(x, encode(tools, scope, fill(PLAIN_MODULUS / 2n)), into)
  tools.evaluator.add(into, into, into)
  tools.evaluator.add(into, x, into)
}
