// The two sets of primes of a BFV product: the ciphertext's, whose product is Q, and auxiliary ones,
// whose product is P.
import { modulusAt, Parameters } from './objects'
import { NARROW_LIMIT, Prime, primeAt, primeOf } from './prime'
import { power, times } from './scalar'
import * as stock from './stock'

/** Twice SEAL's largest degree, so that an auxiliary prime has roots for every degree. */
const STEP: u64 = 1 << 18
/** No auxiliary prime has fewer. */
const AUXILIARY_BITS: f64 = 49.9
const MOST_PRIMES: usize = 1024
const NONE: usize = usize.MAX_VALUE

let auxiliaries: usize = 0
let auxiliaryCount: usize = 0

/** The primes below 2^50 that are 1 modulo `STEP`, falling. A test shows that Fermat's test is not fooled here. */
export function auxiliaryPrime(index: usize): u64 {
  if (auxiliaries == 0) auxiliaries = stock.malloc(MOST_PRIMES * sizeof<u64>())
  while (auxiliaryCount <= index) {
    const next = auxiliaries + auxiliaryCount * sizeof<u64>()
    let candidate =
      (auxiliaryCount == 0 ? NARROW_LIMIT + 1 : load<u64>(next - sizeof<u64>())) - STEP
    while (power(3, candidate - 1, candidate) != 1) candidate -= STEP
    store<u64>(next, candidate)
    auxiliaryCount++
  }
  return load<u64>(auxiliaries + index * sizeof<u64>())
}

function bitsOf(x: u64): f64 {
  return 64 - f64(clz(x))
}

@unmanaged
export class Bases {
  /** The ciphertext's primes come first. */
  ownCount: usize
  count: usize

  /** P is at least Q · t · degree · terms, which is four times the largest coefficient of the result. */
  static choose(parameters: Parameters, terms: usize): Bases {
    const bases = changetype<Bases>(stock.malloc(offsetof<Bases>() + MOST_PRIMES * sizeof<usize>()))
    const moduli = parameters.moduli.begin
    let bits = bitsOf(parameters.plainModulus) + bitsOf(parameters.degree * terms - 1)
    bases.count = 0
    bases.ownCount = parameters.primeCount
    for (let i: usize = 0; i < bases.ownCount; i++) {
      bases.push(primeAt(moduli, i, parameters.degree))
      bits += bitsOf(modulusAt(moduli, i))
    }
    for (let index: usize = 0; bits > 0; index++) {
      const p = auxiliaryPrime(index)
      if (bases.ownProduct(p) == 0 || parameters.plainModulus % p == 0) continue
      bases.push(primeOf(p, parameters.degree))
      bits -= AUXILIARY_BITS
    }
    return bases
  }

  at(index: usize): Prime {
    return load<Prime>(changetype<usize>(this) + index * sizeof<usize>(), offsetof<Bases>())
  }

  private push(prime: Prime): void {
    store<Prime>(changetype<usize>(this) + this.count++ * sizeof<usize>(), prime, offsetof<Bases>())
  }

  private product(start: usize, end: usize, modulus: u64, without: usize): u64 {
    let result: u64 = 1
    for (let i = start; i < end; i++)
      if (i != without) result = times(result, this.at(i).q, modulus)
    return result
  }

  /** Q, or Q divided by one of its primes. */
  ownProduct(modulus: u64, without: usize = NONE): u64 {
    return this.product(0, this.ownCount, modulus, without)
  }

  /** P, or P divided by one of its primes. */
  auxiliaryProduct(modulus: u64, without: usize = NONE): u64 {
    return this.product(this.ownCount, this.count, modulus, without)
  }
}
