// The operations of residues.ts for a prime below 2^50. A residue is doubles within ±q.
import { centred, fromWords, plusProduct, product, reduced, toWords, VECTOR } from './lanes'
import { NARROW_LIMIT, Prime } from './prime'
import { times } from './scalar'

export function fill(prime: Prime, residue: usize, value: u64): void {
  const lanes = centred(value, prime.q)
  for (const end = residue + prime.bytes; residue < end; residue += VECTOR)
    v128.store(residue, lanes)
}

/** For words below 2^51. */
export function read(prime: Prime, residue: usize, words: usize): void {
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  const bytes = prime.bytes
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    v128.store(
      residue + at,
      reduced(fromWords(v128.load(words + at), rounder), q, inverse, rounder),
    )
  }
}

export function addScaled(
  prime: Prime,
  residue: usize,
  words: usize,
  bound: u64,
  factor: u64,
): void {
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  const bytes = prime.bytes
  const lowFactor = centred(factor, prime.q)
  if (bound <= NARROW_LIMIT) {
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      const x = fromWords(v128.load(words + at), rounder)
      v128.store(
        residue + at,
        plusProduct(v128.load(residue + at), x, lowFactor, q, inverse, rounder),
      )
    }
    return
  }
  // No double holds a wide word, so its halves are added one by one.
  const highFactor = centred(times(factor, 1 << 32, prime.q), prime.q)
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const x = v128.load(words + at)
    const low = fromWords(i64x2.shr_u(i64x2.shl(x, 32), 32), rounder)
    const high = fromWords(i64x2.shr_u(x, 32), rounder)
    const sum = plusProduct(v128.load(residue + at), low, lowFactor, q, inverse, rounder)
    v128.store(residue + at, plusProduct(sum, high, highFactor, q, inverse, rounder))
  }
}

export function add(prime: Prime, residue: usize, other: usize): void {
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  const bytes = prime.bytes
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const sum = f64x2.add(v128.load(residue + at), v128.load(other + at))
    v128.store(residue + at, reduced(sum, q, inverse, rounder))
  }
}

export function addProduct(prime: Prime, residue: usize, left: usize, right: usize): void {
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  const bytes = prime.bytes
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const sum = v128.load(residue + at)
    v128.store(
      residue + at,
      plusProduct(sum, v128.load(left + at), v128.load(right + at), q, inverse, rounder),
    )
  }
}

export function addProductByWords(prime: Prime, residue: usize, left: usize, words: usize): void {
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  const bytes = prime.bytes
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const right = fromWords(v128.load(words + at), rounder)
    v128.store(
      residue + at,
      plusProduct(v128.load(residue + at), v128.load(left + at), right, q, inverse, rounder),
    )
  }
}

export function write(prime: Prime, words: usize, residue: usize, factor: u64): void {
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  const bytes = prime.bytes
  if (factor == 1) {
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      v128.store(words + at, toWords(v128.load(residue + at), q, rounder))
    }
    return
  }
  const lanes = centred(factor, prime.q)
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    v128.store(
      words + at,
      toWords(product(v128.load(residue + at), lanes, q, inverse, rounder), q, rounder),
    )
  }
}

/** The products of words below 2q. */
export function multiplyWords(prime: Prime, result: usize, left: usize, right: usize): void {
  const bytes = prime.bytes
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const x = fromWords(v128.load(left + at), rounder)
    const y = reduced(fromWords(v128.load(right + at), rounder), q, inverse, rounder)
    v128.store(result + at, toWords(product(x, y, q, inverse, rounder), q, rounder))
  }
}
