import type { Field } from './field.ts'

export interface PrimePower {
  prime: number
  exponent: number
  value: number
}

/** By rising prime. */
export function factorise(n: number): PrimePower[] {
  const factors: PrimePower[] = []
  for (let prime = 2, rest = n; rest > 1; prime++) {
    if (prime * prime > rest) prime = rest
    let exponent = 0
    for (; rest % prime === 0; rest /= prime) exponent++
    if (exponent > 0) factors.push({ prime, exponent, value: prime ** exponent })
  }
  return factors
}

export const range = (length: number): number[] => Array.from({ length }, (_, i) => i)

export const divisors = (n: number): number[] => range(n + 1).filter((d) => n % d === 0)

/** The residues that share no factor with m, in rising order. There are φ(m). */
export function unitsOf(m: number): number[] {
  const factors = factorise(m)
  return range(m).filter((i) => factors.every(({ prime }) => i % prime !== 0))
}

/** The least residue of exactly this order, as SEAL chooses it. The order must divide q − 1. */
export function leastRoot(field: Field, order: number): number {
  const factors = factorise(order)
  for (let base = 1; base < field.q; base++) {
    const root = field.power(base, (field.q - 1) / order)
    if (factors.some(({ prime }) => field.power(root, order / prime) === 1)) continue
    const powers = field.powers(root, order)
    return unitsOf(order).reduce((least, unit) => Math.min(least, powers[unit]), root)
  }
  throw new RangeError(`Nothing has order ${order} modulo ${field.q}.`)
}
