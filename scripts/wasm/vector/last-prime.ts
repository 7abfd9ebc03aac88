// Dividing by the last prime, as rescaling, modulus switching and key switching all do. A remainder
// is subtracted first, so that the division is exact: the one nearest to zero, or under BGV the one
// that is a multiple of the plain modulus.
import { RnsTool, WORD } from './objects'
import { Prime, primeAt } from './prime'
import { addScaled, fill, transform, transformWordsBack, write } from './residues'
import { below, inverse, negated, quotient, times, timesFixed } from './scalar'
import * as stock from './stock'
import { haveRoots } from './transforms'

/**
 * Prepares the words modulo the last prime for `readRemainder`. `plainModulus` is 0 except under
 * BGV, where `multiples` gets how many times that prime must be added to each.
 */
export function prepareRemainder(
  last: Prime,
  words: usize,
  plainModulus: u64,
  multiples: usize,
): void {
  const q = last.q
  const bytes = last.bytes
  if (plainModulus == 0) {
    for (let at = words; at < words + bytes; at += WORD)
      store<u64>(at, below(load<u64>(at) + q / 2, q))
    return
  }
  const factor = negated(inverse(q, plainModulus), plainModulus)
  const ratio = quotient(factor, 0, plainModulus)
  for (let at: usize = 0; at < bytes; at += WORD) {
    store<u64>(multiples + at, timesFixed(load<u64>(words + at), factor, ratio, plainModulus))
  }
}

/** residue = the remainder · factor, modulo another prime. */
export function readRemainder(
  prime: Prime,
  residue: usize,
  factor: u64,
  last: Prime,
  words: usize,
  plainModulus: u64,
  multiples: usize,
): void {
  const q = prime.q
  fill(prime, residue, plainModulus == 0 ? negated(times(last.q / 2, factor, q), q) : 0)
  addScaled(prime, residue, words, last.q, factor)
  if (plainModulus != 0)
    addScaled(prime, residue, multiples, plainModulus, times(last.q, factor, q))
}

function divide(tool: RnsTool, words: usize, count: usize, isNtt: bool, plainModulus: u64): void {
  const lastIndex = tool.primeCount - 1
  const last = primeAt(tool.moduli, lastIndex, count)
  const lastWords = words + lastIndex * last.bytes
  const residue = stock.malloc(2 * last.bytes)
  const multiples = residue + last.bytes
  if (isNtt) transformWordsBack(last, lastWords)
  prepareRemainder(last, lastWords, plainModulus, multiples)

  for (let i: usize = 0; i < lastIndex; i++) {
    const prime = primeAt(tool.moduli, i, count)
    const own = words + i * prime.bytes
    readRemainder(prime, residue, prime.q - 1, last, lastWords, plainModulus, multiples)
    if (isNtt) transform(prime, residue)
    addScaled(prime, residue, own, prime.q, 1)
    write(prime, own, residue, inverse(last.q, prime.q))
  }
  stock.free(residue)
}

function takes(tool: RnsTool, count: usize): bool {
  return haveRoots(tool.moduli, tool.primeCount, count)
}

/** `RNSTool::divide_and_round_q_last_inplace` */
export function divideByLast(tool: RnsTool, words: usize, count: usize, pool: usize): void {
  if (takes(tool, count)) divide(tool, words, count, false, 0)
  else stock.divideByLast(changetype<usize>(tool), words, count, pool)
}

/** `RNSTool::divide_and_round_q_last_ntt_inplace` */
export function divideByLastNtt(
  tool: RnsTool,
  words: usize,
  count: usize,
  tables: usize,
  pool: usize,
): void {
  if (takes(tool, count)) divide(tool, words, count, true, 0)
  else stock.divideByLastNtt(changetype<usize>(tool), words, count, tables, pool)
}

/** `RNSTool::mod_t_and_divide_q_last_ntt_inplace` */
export function divideByLastBgv(
  tool: RnsTool,
  words: usize,
  count: usize,
  tables: usize,
  pool: usize,
): void {
  if (takes(tool, count)) divide(tool, words, count, true, tool.plainModulus)
  else stock.divideByLastBgv(changetype<usize>(tool), words, count, tables, pool)
}
