// Reads the numbers that a person types, and says why one will not do.
import { gcd } from '../../math/modular.ts'
import { isPrime } from '../../math/primes.ts'
import { MODULUS_LIMIT } from './field.ts'
import { factorise } from './integers.ts'

const LARGEST_INDEX = 16384

export type Reading<Value> = { value: Value } | { problem: string }

/** Digits, perhaps in groups of three, or hexadecimal as SEAL's sources write primes. */
function wholeNumber(text: string): number | undefined {
  const plain = text.trim()
  if (/^(\d+|0x[\da-f]+)$/i.test(plain)) return Number(plain)
  return /^\d{1,3}([,_\s]\d{3})+$/.test(plain) ? Number(plain.replace(/\D/g, '')) : undefined
}

/** The first prime that is 1 modulo m, going up or down from `start` and within the limit. */
function primeFrom(m: number, start: number, direction: 1 | -1): number | undefined {
  const round = direction > 0 ? Math.ceil : Math.floor
  for (let q = round((start - 1) / m) * m + 1; q > 1 && q < MODULUS_LIMIT; q += direction * m) {
    if (isPrime(BigInt(q))) return q
  }
  return undefined
}

/** The least prime that is 1 modulo m and at least `least`. */
export const suggestModulus = (m: number, least = 2): number => primeFrom(m, least, 1)!

export function readIndex(text: string): Reading<number> {
  const m = wholeNumber(text)
  if (m !== undefined && m >= 1 && m <= LARGEST_INDEX) return { value: m }
  return { problem: `The index m must be a whole number from 1 to ${LARGEST_INDEX}.` }
}

function objectionTo(q: number, m: number): string | undefined {
  if (q >= MODULUS_LIMIT) return 'The lab keeps a residue in 31 bits, so q must be below 2³¹.'
  if (q < 2) return `${q} is not prime.`
  const [{ prime }] = factorise(q)
  if (prime !== q) return `${q} is not prime: it is ${prime} × ${q / prime}.`
  if ((q - 1) % m === 0) return undefined
  return `${q} is ${q % m} modulo ${m}, not 1. So no number has order ${m} modulo ${q}, and there is no CRT basis.`
}

export function readModulus(text: string, m: number): Reading<number> {
  const q = wholeNumber(text)
  if (q === undefined) {
    return { problem: `The modulus q must be a prime number, such as ${suggestModulus(m)}.` }
  }
  const objection = objectionTo(q, m)
  if (!objection) return { value: q }
  const near = Math.max(2, Math.min(q, MODULUS_LIMIT - 1))
  const others = new Set([primeFrom(m, near, -1), primeFrom(m, near, 1)])
  return { problem: `${objection} Try ${[...others].filter(Boolean).join(' or ')}.` }
}

/** The k of X → X^k, reduced modulo m. It may be negative. */
export function readUnit(text: string, m: number): Reading<number> {
  const [, minus, digits] = /^\s*([-−]?)(.*)$/s.exec(text)!
  const size = wholeNumber(digits)
  if (size === undefined || !Number.isSafeInteger(size)) {
    return { problem: 'k must be a whole number of at most 15 digits.' }
  }
  const shared = gcd(BigInt(size), BigInt(m))
  if (shared === 1n) return { value: minus ? (m - (size % m)) % m : size % m }
  return {
    problem: `${minus}${size} shares the factor ${shared} with ${m}, so that power of X is no root of Φ and the map is no automorphism.`,
  }
}
