// In place of SEAL's tables of roots, its transforms, and the product of transformed polynomials.
import { multiplyWords } from './narrow'
import { isPrimeAt, MODULUS_BYTES, modulusAt, Tables, TABLES_BYTES, Vector, WORD } from './objects'
import { LEAST_COUNT, NARROW_LIMIT, Prime, primeAt, primeOf } from './prime'
import { transformWords, transformWordsBack } from './residues'
import * as stock from './stock'
import * as wide from './wide'

/** Whether `createTables` takes these moduli. SEAL's own reports what is wrong with the others. */
export function haveRoots(moduli: usize, primeCount: usize, count: usize): bool {
  for (let i: usize = 0; i < primeCount; i++) {
    if (!isPrimeAt(moduli, i) || modulusAt(moduli, i) % (2 * count) != 1) return false
  }
  return count >= LEAST_COUNT
}

/**
 * `CreateNTTTables`. SEAL would compute every root again for each level. Here it makes tables for a
 * degree of 2, which are then pointed at the shared `Prime`. Nothing but the transforms reads them.
 */
export function createTables(
  logCount: i32,
  moduli: Vector,
  tables: usize,
  pool: usize,
  poolOwner: usize,
): void {
  const count = usize(1) << logCount
  const primeCount = moduli.lengthBy(MODULUS_BYTES)
  const isShared = haveRoots(moduli.begin, primeCount, count)
  stock.createTables(isShared ? 1 : logCount, changetype<usize>(moduli), tables, pool, poolOwner)
  for (let i: usize = 0; isShared && i < primeCount; i++) {
    const ofPrime = changetype<Tables>(load<usize>(tables) + i * TABLES_BYTES)
    ofPrime.redirect(logCount, primeAt(moduli.begin, i, count).address)
  }
}

/** A table of SEAL's own starts with the root 1, and a `Prime` with q. */
function isPrime(roots: usize): bool {
  return load<u64>(roots) != 1
}

function isConstant(words: usize, bytes: usize): bool {
  for (let at = WORD; at < bytes; at += WORD) if (load<u64>(words + at) != 0) return false
  return true
}

/** A scalar's plaintext is a constant polynomial, which has that value everywhere. */
function transformOrSpread(prime: Prime, words: usize): void {
  if (isConstant(words, prime.bytes)) wide.fill(prime, words, load<u64>(words) % prime.q)
  else transformWords(prime, words)
}

/** `DWTHandler::transform_to_rev`. SEAL's may leave words up to 4q; these are fully reduced. */
export function transform(modulus: usize, words: usize, logCount: i32, roots: usize): void {
  if (isPrime(roots)) transformOrSpread(changetype<Prime>(roots), words)
  else stock.transform(modulus, words, logCount, roots)
}

/** `DWTHandler::transform_from_rev`, whose factor is always the inverse of the degree. */
export function transformBack(
  modulus: usize,
  words: usize,
  logCount: i32,
  roots: usize,
  factor: usize,
): void {
  if (isPrime(roots)) transformWordsBack(changetype<Prime>(roots), words)
  else stock.transformBack(modulus, words, logCount, roots, factor)
}

/** `ntt_negacyclic_harvey`, without its pass to reduce the words. */
export function transformWith(words: usize, tables: Tables): void {
  if (isPrime(tables.roots)) transformOrSpread(changetype<Prime>(tables.roots), words)
  else stock.transformWith(words, changetype<usize>(tables))
}

/** `inverse_ntt_negacyclic_harvey`, likewise. */
export function transformBackWith(words: usize, tables: Tables): void {
  if (isPrime(tables.roots)) transformWordsBack(changetype<Prime>(tables.roots), words)
  else stock.transformBackWith(words, changetype<usize>(tables))
}

/** `dyadic_product_coeffmod` */
export function product(
  left: usize,
  right: usize,
  count: usize,
  modulus: usize,
  result: usize,
): void {
  const q = modulusAt(modulus, 0)
  if (q < NARROW_LIMIT && count % 2 == 0) multiplyWords(primeOf(q, count), result, left, right)
  else stock.product(left, right, count, modulus, result)
}
