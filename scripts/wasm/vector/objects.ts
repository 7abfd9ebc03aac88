// Where the fields of SEAL 4.1.2's objects lie in node-seal's build.
import * as stock from './stock'

export const WORD: usize = 8
export const MODULUS_BYTES: usize = 48
export const TABLES_BYTES: usize = 240
export const CIPHERTEXT_BYTES: usize = 96
export const VECTOR_BYTES: usize = 12

export enum Scheme {
  bfv = 1,
  ckks,
  bgv,
}

/** A `std::vector`. */
@unmanaged
export class Vector {
  begin: usize
  end: usize

  lengthBy(itemBytes: usize): usize {
    return (this.end - this.begin) / itemBytes
  }
}

/** The moduli of one level, and its degree. */
@unmanaged
export class Parameters {
  get scheme(): Scheme {
    return load<u8>(changetype<usize>(this), 8)
  }
  get degree(): usize {
    return load<usize>(changetype<usize>(this), 12)
  }
  get moduli(): Vector {
    return changetype<Vector>(changetype<usize>(this) + 16)
  }
  get primeCount(): usize {
    return this.moduli.lengthBy(MODULUS_BYTES)
  }
  get plainModulus(): u64 {
    return load<u64>(changetype<usize>(this), 40)
  }
}

/** A `SEALContext`, which is also all that an `Evaluator` holds. */
@unmanaged
export class Context {
  get address(): usize {
    return changetype<usize>(this)
  }
  get keyParmsId(): usize {
    return this.address + 8
  }
  get switchesKeys(): bool {
    return load<bool>(this.address, 128)
  }

  /** For an id that the context is known to have. */
  parametersOf(parmsId: usize): Parameters {
    const buckets = load<usize>(this.address, 104)
    const node = stock.findLevel(buckets, load<usize>(this.address, 108), parmsId)
    return changetype<Parameters>(load<usize>(node, 40) + 8)
  }

  accepts(ciphertext: Ciphertext): bool {
    return stock.isMetadataValid(ciphertext.address, this.address, false) && ciphertext.isWhole
  }
}

/** A `Ciphertext`, or one part of a switching key. It starts with its `parms_id`. */
@unmanaged
export class Ciphertext {
  get address(): usize {
    return changetype<usize>(this)
  }
  get isNtt(): bool {
    return load<bool>(this.address, 32)
  }
  get size(): usize {
    return load<usize>(this.address, 36)
  }
  get degree(): usize {
    return load<usize>(this.address, 40)
  }
  get primeCount(): usize {
    return load<usize>(this.address, 44)
  }
  get isWhole(): bool {
    return load<usize>(this.address, 76) == this.size * this.degree * this.primeCount
  }

  /** The words of one polynomial modulo one prime. */
  residue(polynomial: usize, prime: usize): usize {
    const words = load<usize>(this.address, 80)
    return words + (polynomial * this.primeCount + prime) * this.degree * WORD
  }
}

@unmanaged
export class SwitchingKeys {
  get parmsId(): usize {
    return changetype<usize>(this) + 8
  }
  /** For each key, a vector of its parts. */
  get keys(): Vector {
    return changetype<Vector>(changetype<usize>(this) + 40)
  }
}

/** An `RNSTool`, for the primes of one level. */
@unmanaged
export class RnsTool {
  get primeCount(): usize {
    return load<usize>(load<usize>(changetype<usize>(this), 12), 8)
  }
  get moduli(): usize {
    return load<usize>(load<usize>(changetype<usize>(this), 12), 12)
  }
  get plainModulus(): u64 {
    return load<u64>(changetype<usize>(this), 464)
  }
}

/** `NTTTables`. */
@unmanaged
export class Tables {
  get roots(): usize {
    return load<usize>(changetype<usize>(this), 96)
  }

  /** The pool's own record of the memory stays, so the destructor frees what it was given. */
  redirect(logCount: i32, roots: usize): void {
    const address = changetype<usize>(this)
    store<i32>(address, logCount, 24)
    store<i32>(address, 1 << logCount, 28)
    store<usize>(address, roots, 96)
    store<usize>(address, roots, 112)
  }
}

/** A `Blake2xbPRNG`. */
@unmanaged
export class Generator {
  get seedWords(): usize {
    return load<usize>(changetype<usize>(this), 16)
  }
  get seed(): usize {
    return load<usize>(changetype<usize>(this), 20)
  }
  get bufferBytes(): usize {
    return load<usize>(changetype<usize>(this), 36)
  }
  get buffer(): usize {
    return load<usize>(changetype<usize>(this), 96)
  }
  get counter(): u64 {
    return load<u64>(changetype<usize>(this), 112)
  }
  set counter(value: u64) {
    store<u64>(changetype<usize>(this), value, 112)
  }
}

export function modulusAt(moduli: usize, index: usize): u64 {
  return load<u64>(moduli + index * MODULUS_BYTES)
}

export function isPrimeAt(moduli: usize, index: usize): bool {
  return load<bool>(moduli + index * MODULUS_BYTES, 40)
}

export function sameId(a: usize, b: usize): bool {
  return memory.compare(a, b, 4 * WORD) == 0
}
