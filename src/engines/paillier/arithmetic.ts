import type { PrivateKey, PublicKey } from 'paillier-bigint'
import { largestMagnitude } from '../../model/paillier.ts'

// Paillier on signed integers. As in python-paillier, the lowest third of the residues is positive
// and the highest negative; the third between them is kept free, so that a sum that grew too large
// shows.

export function encrypt(key: PublicKey, value: bigint): bigint {
  // A negative power is an inverse, which costs far less than the power n + value.
  return key.encrypt(value % key.n)
}

/** Null where the residue lies in the free third: an overflow, or another key's ciphertext. */
export function decrypt(key: PrivateKey, ciphertext: bigint): bigint | null {
  const [residue, largest] = [key.decrypt(ciphertext), largestMagnitude(key.n)]
  if (residue <= largest) return residue
  return residue >= key.n - largest ? residue - key.n : null
}

export const add = (key: PublicKey, a: bigint, b: bigint): bigint => key.addition(a, b)

export function addPlain(key: PublicKey, ciphertext: bigint, value: bigint): bigint {
  return key.plaintextAddition(ciphertext, value % key.n)
}

export function multiplyPlain(key: PublicKey, ciphertext: bigint, factor: bigint): bigint {
  return key.multiply(ciphertext, factor % key.n)
}

/** The same value under new randomness, which hides the plain values that went into it. */
export function rerandomize(key: PublicKey, ciphertext: bigint): bigint {
  return add(key, ciphertext, encrypt(key, 0n))
}
