import { ROUNDER } from './lanes'
import { modulusAt, WORD } from './objects'
import { power } from './scalar'
import * as stock from './stock'

/** Below this, the residues of a prime are held as doubles, two to a vector. */
export const NARROW_LIMIT: u64 = 1 << 50
/** The vector loops take 16 coefficients at a time. */
export const LEAST_COUNT: usize = 16

/**
 * A prime with a degree. There is one for each pair, for as long as the instance lives, so all
 * levels and contexts share its roots. It starts as SEAL's `Modulus` does.
 */
@unmanaged
export class Prime {
  q: u64
  /** The two words of 2^128 / q, once a wide prime has its roots. */
  ratioLow: u64
  ratioHigh: u64
  count: usize
  /** Made on first use. SEAL asks for tables of many primes that it never transforms with. */
  roots: usize
  next: usize
  /** For lanes.ts: q, 1 / q and the rounder, in both lanes. */
  lanes: v128
  inverse: v128
  rounder: v128

  get address(): usize {
    return changetype<usize>(this)
  }
  get isNarrow(): bool {
    return this.q < NARROW_LIMIT
  }
  /** Of one polynomial. */
  get bytes(): usize {
    return this.count * WORD
  }

  /** Some primitive root of unity whose order is twice the degree. */
  findRoot(): u64 {
    let root: u64 = 1
    for (let base: u64 = 2; power(root, this.count, this.q) != this.q - 1; base++) {
      root = power(base, (this.q - 1) / (2 * this.count), this.q)
    }
    return root
  }
}

let newest: usize = 0

export function primeOf(q: u64, count: usize): Prime {
  for (let known = newest; known != 0; known = changetype<Prime>(known).next) {
    const prime = changetype<Prime>(known)
    if (prime.q == q && prime.count == count) return prime
  }
  const prime = changetype<Prime>(stock.malloc(offsetof<Prime>()))
  prime.q = q
  prime.count = count
  prime.roots = 0
  prime.next = newest
  prime.lanes = f64x2.splat(f64(q))
  prime.inverse = f64x2.splat(1 / f64(q))
  prime.rounder = f64x2.splat(ROUNDER)
  newest = prime.address
  return prime
}

/** From an array of SEAL's moduli. */
export function primeAt(moduli: usize, index: usize, count: usize): Prime {
  return primeOf(modulusAt(moduli, index), count)
}
