// Arithmetic on single words, modulo anything below 2^62.
import { WORD } from './objects'
import * as stock from './stock'

/** Four words for `stock.divide`: the numerator and the quotient. */
let division: usize = 0

export function highWord(a: u64, b: u64): u64 {
  const aLow = u64(u32(a))
  const bLow = u64(u32(b))
  const middle = (a >> 32) * bLow + ((aLow * bLow) >> 32)
  return (a >> 32) * (b >> 32) + (middle >> 32) + ((u64(u32(middle)) + aLow * (b >> 32)) >> 32)
}

function divide(high: u64, low: u64, divisor: u64): void {
  if (division == 0) division = stock.malloc(4 * WORD)
  store<u64>(division, low)
  store<u64>(division, high, 8)
  stock.divide(division, divisor, division + 2 * WORD)
}

/** The low word of (high · 2^64 + low) / divisor. */
export function quotient(high: u64, low: u64, divisor: u64): u64 {
  divide(high, low, divisor)
  return load<u64>(division, 16)
}

export function times(a: u64, b: u64, modulus: u64): u64 {
  divide(highWord(a, b), a * b, modulus)
  return load<u64>(division)
}

/** Takes x < 2 · modulus below the modulus, without a branch. */
export function below(x: u64, modulus: u64): u64 {
  const difference = i64(x - modulus)
  return u64(difference) + (modulus & u64(difference >> 63))
}

/** Shoup's product of any word and a fixed factor, whose `ratio` is factor · 2^64 / modulus. */
export function timesFixed(x: u64, factor: u64, ratio: u64, modulus: u64): u64 {
  return below(x * factor - highWord(x, ratio) * modulus, modulus)
}

export function negated(x: u64, modulus: u64): u64 {
  return (modulus - (x % modulus)) % modulus
}

export function power(base: u64, exponent: u64, modulus: u64): u64 {
  let result: u64 = 1
  for (; exponent > 0; exponent >>= 1) {
    if (exponent & 1) result = times(result, base, modulus)
    base = times(base, base, modulus)
  }
  return result
}

/** By Euclid's algorithm; x has no factor in common with the modulus. */
export function inverse(x: u64, modulus: u64): u64 {
  let rest = i64(modulus)
  let nextRest = i64(x % modulus)
  let multiple: i64 = 0
  let nextMultiple: i64 = 1
  while (nextRest != 0) {
    const step = rest / nextRest
    const lastRest = rest
    const lastMultiple = multiple
    rest = nextRest
    multiple = nextMultiple
    nextRest = lastRest - step * rest
    nextMultiple = lastMultiple - step * multiple
  }
  return u64(multiple < 0 ? multiple + i64(modulus) : multiple)
}
