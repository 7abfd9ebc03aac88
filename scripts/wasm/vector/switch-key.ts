// In place of `Evaluator::switch_key_inplace`, which relinearizes and rotates. The target is split
// into its residues, the "digits". Each is multiplied by a part of the key modulo every prime and
// the special prime, and the sums are divided by the special prime and added to the ciphertext.
import { prepareRemainder, readRemainder } from './last-prime'
import {
  Ciphertext,
  CIPHERTEXT_BYTES,
  Context,
  modulusAt,
  Parameters,
  sameId,
  Scheme,
  SwitchingKeys,
  Vector,
  VECTOR_BYTES,
  WORD,
} from './objects'
import { NARROW_LIMIT, Prime, primeAt } from './prime'
import {
  add,
  addProductByWords,
  addScaled,
  fill,
  read,
  transform,
  transformBack,
  transformWordsBack,
  write,
} from './residues'
import { inverse, negated, times } from './scalar'
import * as stock from './stock'
import { haveRoots } from './transforms'

function partOf(key: Vector, digit: usize): Ciphertext {
  return changetype<Ciphertext>(key.begin + digit * CIPHERTEXT_BYTES)
}

function keyAt(keys: SwitchingKeys, index: usize): Vector {
  return changetype<Vector>(keys.keys.begin + index * VECTOR_BYTES)
}

/** Whatever SEAL would refuse is left to it, so that its message is the one that is seen. */
function isValid(
  context: Context,
  ciphertext: Ciphertext,
  keys: SwitchingKeys,
  index: usize,
): bool {
  if (!context.switchesKeys || !context.accepts(ciphertext) || ciphertext.size < 2) return false
  if (!sameId(keys.parmsId, context.keyParmsId)) return false
  if (index >= keys.keys.lengthBy(VECTOR_BYTES)) return false
  const parameters = context.parametersOf(context.keyParmsId)
  if (ciphertext.isNtt == (parameters.scheme == Scheme.bfv)) return false

  const key = keyAt(keys, index)
  const partCount = key.lengthBy(CIPHERTEXT_BYTES)
  for (let digit: usize = 0; digit < partCount; digit++) {
    const part = partOf(key, digit)
    const fits = part.degree == parameters.degree && part.primeCount == parameters.primeCount
    const isKey = sameId(part.address, context.keyParmsId) && part.isNtt && part.size == 2
    if (!fits || !isKey || !part.isWhole) return false
  }
  return partCount >= ciphertext.primeCount
}

/** SEAL sums wide products without reducing them, which wins where over two thirds of the primes are wide. */
function pays(parameters: Parameters, digitCount: usize): bool {
  const moduli = parameters.moduli.begin
  let narrow = usize(modulusAt(moduli, parameters.primeCount - 1) < NARROW_LIMIT)
  for (let i: usize = 0; i < digitCount; i++) narrow += usize(modulusAt(moduli, i) < NARROW_LIMIT)
  return narrow * 3 > digitCount && haveRoots(moduli, parameters.primeCount, parameters.degree)
}

/** The two sums modulo prime `index`, in NTT form. A third residue after them is scratch. */
function multiplyByKey(
  sums: usize,
  moduli: usize,
  index: usize,
  ciphertext: Ciphertext,
  target: usize,
  digits: usize,
  key: Vector,
): void {
  const prime = primeAt(moduli, index, ciphertext.degree)
  const bytes = prime.bytes
  const residue = sums + 2 * bytes
  fill(prime, sums, 0)
  fill(prime, sums + bytes, 0)
  for (let digit: usize = 0; digit < ciphertext.primeCount; digit++) {
    if (ciphertext.isNtt && digit == index) {
      read(prime, residue, target + digit * bytes, prime.q)
    } else {
      read(prime, residue, digits + digit * bytes, modulusAt(moduli, digit))
      transform(prime, residue)
    }
    addProductByWords(prime, sums, residue, partOf(key, digit).residue(0, index))
    addProductByWords(prime, sums + bytes, residue, partOf(key, digit).residue(1, index))
  }
}

/** The target's residues out of NTT form; the caller frees them. */
function digitsOf(target: usize, ciphertext: Ciphertext, moduli: usize): usize {
  const bytes = ciphertext.degree * WORD
  const digits = stock.malloc(ciphertext.primeCount * bytes)
  memory.copy(digits, target, ciphertext.primeCount * bytes)
  for (let i: usize = 0; ciphertext.isNtt && i < ciphertext.primeCount; i++) {
    transformWordsBack(primeAt(moduli, i, ciphertext.degree), digits + i * bytes)
  }
  return digits
}

function switchValid(
  parameters: Parameters,
  ciphertext: Ciphertext,
  target: usize,
  key: Vector,
): void {
  const moduli = parameters.moduli.begin
  const specialIndex = parameters.primeCount - 1
  const special: Prime = primeAt(moduli, specialIndex, parameters.degree)
  const plainModulus = parameters.scheme == Scheme.bgv ? parameters.plainModulus : 0
  const bytes = special.bytes
  const digits = digitsOf(target, ciphertext, moduli)
  // Two sums and a residue; then two remainders, and their multiples.
  const sums = stock.malloc(7 * bytes)
  const residue = sums + 2 * bytes
  const remainders = sums + 3 * bytes
  const multiples = sums + 5 * bytes

  multiplyByKey(sums, moduli, specialIndex, ciphertext, target, digits, key)
  for (let at: usize = 0; at < 2 * bytes; at += bytes) {
    transformBack(special, sums + at)
    write(special, remainders + at, sums + at, inverse(special.count, special.q))
    prepareRemainder(special, remainders + at, plainModulus, multiples + at)
  }

  for (let i: usize = 0; i < ciphertext.primeCount; i++) {
    const prime = primeAt(moduli, i, parameters.degree)
    // Under BFV the sums leave NTT form, which multiplies them by the degree.
    const gain: u64 = ciphertext.isNtt ? 1 : prime.count
    const divisor = times(special.q, gain, prime.q)
    multiplyByKey(sums, moduli, i, ciphertext, target, digits, key)
    for (let polynomial: usize = 0; polynomial < 2; polynomial++) {
      const at = polynomial * bytes
      readRemainder(
        prime,
        residue,
        negated(gain, prime.q),
        special,
        remainders + at,
        plainModulus,
        multiples + at,
      )
      if (ciphertext.isNtt) transform(prime, residue)
      else transformBack(prime, sums + at)
      add(prime, residue, sums + at)
      const words = ciphertext.residue(polynomial, i)
      addScaled(prime, residue, words, prime.q, divisor)
      write(prime, words, residue, inverse(divisor, prime.q))
    }
  }
  stock.free(sums)
  stock.free(digits)
}

export function switchKey(
  context: Context,
  ciphertext: Ciphertext,
  target: usize,
  count: usize,
  keys: SwitchingKeys,
  index: usize,
  pool: usize,
): void {
  const parameters = context.parametersOf(context.keyParmsId)
  if (
    target != 0 &&
    pool != 0 &&
    isValid(context, ciphertext, keys, index) &&
    pays(parameters, ciphertext.primeCount)
  ) {
    switchValid(parameters, ciphertext, target, keyAt(keys, index))
  } else {
    stock.switchKey(
      context.address,
      ciphertext.address,
      target,
      count,
      changetype<usize>(keys),
      index,
      pool,
    )
  }
}
