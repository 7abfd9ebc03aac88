// Polynomials modulo one prime. They come and go as "words": SEAL's 64-bit integers, all below some
// `bound`. While it is worked on, a polynomial is a "residue", whose form depends on the prime's size.
// Both take `prime.bytes`, and every factor is below the prime.
import * as narrow from './narrow'
import * as narrowTransform from './narrow-transform'
import { NARROW_LIMIT, Prime } from './prime'
import { inverse } from './scalar'
import * as wide from './wide'

/** Gives every coefficient one value. */
export function fill(prime: Prime, residue: usize, value: u64): void {
  if (prime.isNarrow) narrow.fill(prime, residue, value)
  else wide.fill(prime, residue, value)
}

/** residue = words, which must lie elsewhere. */
export function read(prime: Prime, residue: usize, words: usize, bound: u64): void {
  if (prime.isNarrow && bound <= NARROW_LIMIT) return narrow.read(prime, residue, words)
  if (!prime.isNarrow && bound <= prime.q) return memory.copy(residue, words, prime.bytes)
  fill(prime, residue, 0)
  addScaled(prime, residue, words, bound, 1)
}

/** words = residue · factor, from 0 to q − 1. */
export function write(prime: Prime, words: usize, residue: usize, factor: u64): void {
  if (prime.isNarrow) narrow.write(prime, words, residue, factor)
  else wide.write(prime, words, residue, factor)
}

export function add(prime: Prime, residue: usize, other: usize): void {
  if (prime.isNarrow) narrow.add(prime, residue, other)
  else wide.add(prime, residue, other)
}

/** residue += words · factor */
export function addScaled(
  prime: Prime,
  residue: usize,
  words: usize,
  bound: u64,
  factor: u64,
): void {
  if (prime.isNarrow) narrow.addScaled(prime, residue, words, bound, factor)
  else wide.addScaled(prime, residue, words, factor)
}

/** Adds the product of two residues, place by place. */
export function addProduct(prime: Prime, residue: usize, left: usize, right: usize): void {
  if (prime.isNarrow) narrow.addProduct(prime, residue, left, right)
  else wide.addProduct(prime, residue, left, right)
}

/** Adds the product of a residue and words below q, place by place. */
export function addProductByWords(prime: Prime, residue: usize, left: usize, words: usize): void {
  if (prime.isNarrow) narrow.addProductByWords(prime, residue, left, words)
  else wide.addProduct(prime, residue, left, words)
}

export function transform(prime: Prime, residue: usize): void {
  if (prime.isNarrow) narrowTransform.transform(prime, residue)
  else wide.transform(prime, residue)
}

/** Leaves the degree times the polynomial; a later factor takes that out at no cost. */
export function transformBack(prime: Prime, residue: usize): void {
  if (prime.isNarrow) narrowTransform.transformBack(prime, residue)
  else wide.transformBack(prime, residue, 1)
}

/** In place, on words below 2q. SEAL's go higher only after its own lazy transforms. */
export function transformWords(prime: Prime, words: usize): void {
  if (!prime.isNarrow) return wide.transform(prime, words)
  narrow.read(prime, words, words)
  narrowTransform.transform(prime, words)
  narrow.write(prime, words, words, 1)
}

/** In place, on words below 2q. */
export function transformWordsBack(prime: Prime, words: usize): void {
  const byDegree = inverse(prime.count, prime.q)
  if (!prime.isNarrow) return wide.transformBack(prime, words, byDegree)
  narrow.read(prime, words, words)
  narrowTransform.transformBack(prime, words)
  narrow.write(prime, words, words, byDegree)
}
