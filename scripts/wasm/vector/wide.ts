// The operations of residues.ts for a prime of more than 50 bits. A residue is words below q, and
// transforms and products are left to ../residues.wat.
import { WORD } from './objects'
import { Prime } from './prime'
import { below, power, quotient, timesFixed } from './scalar'
import * as stock from './stock'

/** A root in SEAL's tables is two words: w, and w · 2^64 / q. */
const ROOT: usize = 2 * WORD

/** Root k is `root` to the power of k with its bits reversed. */
function fillRoots(prime: Prime, root: u64): void {
  store<u64>(prime.roots, 1)
  for (let known: usize = 1; known < prime.count; known *= 2) {
    const step = power(root, prime.count / (2 * known), prime.q)
    const ratio = quotient(step, 0, prime.q)
    for (let at = prime.roots; at < prime.roots + known * ROOT; at += ROOT) {
      store<u64>(at + known * ROOT, timesFixed(load<u64>(at), step, ratio, prime.q))
    }
  }
}

/** The table of the least primitive root, and after it the inverses in their order of use. */
function rootsOf(prime: Prime): usize {
  if (prime.roots != 0) return prime.roots
  const q = prime.q
  const roots = stock.malloc(2 * prime.count * ROOT)
  prime.roots = roots
  prime.ratioHigh = u64.MAX_VALUE / q
  prime.ratioLow = quotient(u64.MAX_VALUE, u64.MAX_VALUE, q)

  fillRoots(prime, prime.findRoot())
  let least = q
  for (let k = prime.count / 2; k < prime.count; k++) {
    const root = load<u64>(roots + k * ROOT)
    least = min(least, min(root, q - root))
  }
  fillRoots(prime, least)

  for (let k: usize = 0; k < prime.count; k++) {
    const root = load<u64>(roots + k * ROOT)
    const ratio = quotient(root, 0, q)
    store<u64>(roots + k * ROOT, ratio, WORD)
    if (k == 0) continue
    // The inverses are the negatives of the same roots, from the other end.
    const mirror = roots + (2 * prime.count - k) * ROOT
    store<u64>(mirror, q - root)
    store<u64>(mirror, ~ratio, WORD)
  }
  return roots
}

export function transform(prime: Prime, residue: usize): void {
  stock.transform(prime.address, residue, i32(ctz(prime.count)), rootsOf(prime))
}

/** The last pass multiplies by `factor` at no cost. */
export function transformBack(prime: Prime, residue: usize, factor: u64): void {
  // The inverses' first place is free.
  const inverses = rootsOf(prime) + prime.count * ROOT
  store<u64>(inverses, factor)
  store<u64>(inverses, quotient(factor, 0, prime.q), WORD)
  stock.transformBack(prime.address, residue, i32(ctz(prime.count)), inverses, inverses)
}

export function fill(prime: Prime, residue: usize, value: u64): void {
  const lanes = i64x2.splat(value)
  for (const end = residue + prime.bytes; residue < end; residue += 2 * WORD)
    v128.store(residue, lanes)
}

export function addScaled(prime: Prime, residue: usize, words: usize, factor: u64): void {
  const q = prime.q
  const ratio = quotient(factor, 0, q)
  const bytes = prime.bytes
  for (let at: usize = 0; at < bytes; at += WORD) {
    const term = timesFixed(load<u64>(words + at), factor, ratio, q)
    store<u64>(residue + at, below(load<u64>(residue + at) + term, q))
  }
}

export function add(prime: Prime, residue: usize, other: usize): void {
  const q = prime.q
  const bytes = prime.bytes
  for (let at: usize = 0; at < bytes; at += WORD) {
    store<u64>(residue + at, below(load<u64>(residue + at) + load<u64>(other + at), q))
  }
}

export function addProduct(prime: Prime, residue: usize, left: usize, right: usize): void {
  rootsOf(prime)
  const products = stock.malloc(prime.bytes)
  stock.product(left, right, prime.count, prime.address, products)
  add(prime, residue, products)
  stock.free(products)
}

export function write(prime: Prime, words: usize, residue: usize, factor: u64): void {
  const q = prime.q
  const ratio = quotient(factor, 0, q)
  const bytes = prime.bytes
  if (factor == 1) return memory.copy(words, residue, bytes)
  for (let at: usize = 0; at < bytes; at += WORD) {
    store<u64>(words + at, timesFixed(load<u64>(residue + at), factor, ratio, q))
  }
}
