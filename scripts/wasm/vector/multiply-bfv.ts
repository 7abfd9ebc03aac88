// In place of `Evaluator::bfv_multiply`: the method of Bajard, Eynard, Hasan and Zucca, "A Full RNS
// Variant of FV like Somewhat Homomorphic Encryption Schemes" (2016), with SEAL's m̃ = 2^32.
//
// The method computes certain integers modulo auxiliary primes. SEAL takes primes of 61 bits. Any
// whose product is large enough give the same integers, and so the same bytes; these have 50 bits.
import { Bases } from './bases'
import { fromWords, VECTOR } from './lanes'
import { Ciphertext, Context, Parameters, Scheme, WORD } from './objects'
import { addProduct, addScaled, fill, read, transform, transformBack, write } from './residues'
import { inverse, negated, times } from './scalar'
import * as stock from './stock'
import { haveRoots } from './transforms'

const M_TILDE: u64 = 1 << 32

/**
 * One polynomial in NTT form modulo all primes. The sum of the digits yᵢ times Q / qᵢ is the
 * polynomial times m̃, plus a small multiple of Q, most of which Montgomery's reduction removes.
 */
function extend(
  bases: Bases,
  residues: usize,
  ciphertext: Ciphertext,
  polynomial: usize,
  digits: usize,
): void {
  const bytes = bases.at(0).bytes
  // How many times Q must be added for m̃ to divide the sum, counted from −m̃ / 2.
  const multiples = digits + bases.ownCount * bytes
  for (let at: usize = 0; at < bytes; at += VECTOR)
    v128.store(multiples + at, i64x2.splat(M_TILDE / 2))

  for (let i: usize = 0; i < bases.ownCount; i++) {
    const prime = bases.at(i)
    const residue = residues + i * bytes
    const digit = digits + i * bytes
    read(prime, residue, ciphertext.residue(polynomial, i), prime.q)
    write(
      prime,
      digit,
      residue,
      times(M_TILDE, inverse(bases.ownProduct(prime.q, i), prime.q), prime.q),
    )
    transform(prime, residue)
    // In lanes of 32 bits, which wrap at m̃. The factor's upper lanes are zero.
    const factor = i64x2.splat(negated(inverse(prime.q, M_TILDE), M_TILDE))
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      v128.store(
        multiples + at,
        i32x4.add(v128.load(multiples + at), i32x4.mul(v128.load(digit + at), factor)),
      )
    }
  }

  for (let j = bases.ownCount; j < bases.count; j++) {
    const prime = bases.at(j)
    const p = prime.q
    const residue = residues + j * bytes
    const byMTilde = inverse(M_TILDE, p)
    const step = times(bases.ownProduct(p), byMTilde, p)
    fill(prime, residue, negated(times(M_TILDE / 2, step, p), p))
    addScaled(prime, residue, multiples, M_TILDE, step)
    for (let i: usize = 0; i < bases.ownCount; i++) {
      addScaled(
        prime,
        residue,
        digits + i * bytes,
        bases.at(i).q,
        times(bases.ownProduct(p, i), byMTilde, p),
      )
    }
    transform(prime, residue)
  }
}

/**
 * Multiplies by t and divides by Q, rounding as SEAL's `fast_floor` does. `residues` hold the degree
 * times the product. The auxiliary ones become the digits of the result: it is the sum of each
 * times P / pⱼ, less some multiple of P.
 */
function scaleDown(bases: Bases, residues: usize, plainModulus: u64): void {
  const bytes = bases.at(0).bytes
  for (let index: usize = 0; index < bases.count; index++) {
    const prime = bases.at(index)
    const q = prime.q
    const residue = residues + index * bytes
    const gain = times(plainModulus, inverse(prime.count, q), q)
    // Q / qᵢ for one of the ciphertext's primes, and Q for the others.
    let divisor = bases.ownProduct(q, index)
    if (index >= bases.ownCount) {
      const against = negated(inverse(gain, q), q)
      for (let i: usize = 0; i < bases.ownCount; i++) {
        addScaled(
          prime,
          residue,
          residues + i * bytes,
          bases.at(i).q,
          times(bases.ownProduct(q, i), against, q),
        )
      }
      divisor = times(divisor, bases.auxiliaryProduct(q, index), q)
    }
    write(prime, residue, residue, times(gain, inverse(divisor, q), q))
  }
}

/** The result is within ±P / 4, so rounding the sum of the digits over their primes tells that multiple. */
function countMultiples(bases: Bases, digits: usize, multiples: usize): void {
  const bytes = bases.at(0).bytes
  const rounder = bases.at(0).rounder
  memory.fill(multiples, 0, bytes)
  for (let j = bases.ownCount; j < bases.count; j++) {
    const byPrime = f64x2.splat(1 / f64(bases.at(j).q))
    const digit = digits + j * bytes
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      v128.store(
        multiples + at,
        f64x2.relaxed_madd(
          fromWords(v128.load(digit + at), rounder),
          byPrime,
          v128.load(multiples + at),
        ),
      )
    }
  }
  for (let at = multiples; at < multiples + bytes; at += VECTOR) {
    v128.store(at, v128.xor(f64x2.add(v128.load(at), rounder), rounder))
  }
}

/** Writes one polynomial of the result modulo the ciphertext's primes. */
function contract(bases: Bases, ciphertext: Ciphertext, polynomial: usize, digits: usize): void {
  const bytes = bases.at(0).bytes
  const multiples = digits + bases.count * bytes
  countMultiples(bases, digits, multiples)
  for (let i: usize = 0; i < bases.ownCount; i++) {
    const prime = bases.at(i)
    const residue = ciphertext.residue(polynomial, i)
    fill(prime, residue, 0)
    addScaled(
      prime,
      residue,
      multiples,
      bases.count,
      negated(bases.auxiliaryProduct(prime.q), prime.q),
    )
    for (let j = bases.ownCount; j < bases.count; j++) {
      addScaled(
        prime,
        residue,
        digits + j * bytes,
        bases.at(j).q,
        bases.auxiliaryProduct(prime.q, j),
      )
    }
    write(prime, residue, residue, 1)
  }
}

function multiplyValid(
  context: Context,
  parameters: Parameters,
  left: Ciphertext,
  right: Ciphertext,
): void {
  const leftSize = left.size
  const rightSize = right.size
  // First, since it throws for too many polynomials, and nothing here would be freed.
  stock.resize(left.address, context.address, right.address, leftSize + rightSize - 1)

  const bases = Bases.choose(parameters, min(leftSize, rightSize))
  const bytes = parameters.degree * WORD
  const stride = bases.count * bytes
  const isSquare = left.address == right.address
  const operandCount = isSquare ? leftSize : leftSize + rightSize
  const lefts = stock.malloc((operandCount + 1) * stride + bytes)
  const rights = isSquare ? lefts : lefts + leftSize * stride
  const scratch = lefts + operandCount * stride
  for (let k: usize = 0; k < operandCount; k++) {
    if (k < leftSize) extend(bases, lefts + k * stride, left, k, scratch)
    else extend(bases, lefts + k * stride, right, k - leftSize, scratch)
  }

  for (let polynomial: usize = 0; polynomial < left.size; polynomial++) {
    for (let index: usize = 0; index < bases.count; index++) {
      const prime = bases.at(index)
      const at = index * bytes
      fill(prime, scratch + at, 0)
      for (let k: usize = 0; k < leftSize && k <= polynomial; k++) {
        if (polynomial - k >= rightSize) continue
        addProduct(
          prime,
          scratch + at,
          lefts + k * stride + at,
          rights + (polynomial - k) * stride + at,
        )
      }
      transformBack(prime, scratch + at)
    }
    scaleDown(bases, scratch, parameters.plainModulus)
    contract(bases, left, polynomial, scratch)
  }
  stock.free(lefts)
  stock.free(changetype<usize>(bases))
}

/** Its caller has checked that both operands are valid, and of one level. */
export function multiplyBfv(
  context: Context,
  left: Ciphertext,
  right: Ciphertext,
  pool: usize,
): void {
  const parameters = context.parametersOf(left.address)
  const isUsual = !left.isNtt && !right.isNtt && left.size > 0 && right.size > 0
  if (isUsual && haveRoots(parameters.moduli.begin, parameters.primeCount, parameters.degree)) {
    multiplyValid(context, parameters, left, right)
  } else {
    stock.multiplyBfv(context.address, left.address, right.address, pool)
  }
}

/** `Evaluator::square_inplace` has BFV's square inside it, so that is sent by way of the product. */
export function square(context: Context, ciphertext: Ciphertext, pool: usize): void {
  const address = ciphertext.address
  if (
    context.accepts(ciphertext) &&
    !ciphertext.isNtt &&
    context.parametersOf(address).scheme == Scheme.bfv
  ) {
    stock.multiply(context.address, address, address, pool)
  } else {
    stock.square(context.address, address, pool)
  }
}
