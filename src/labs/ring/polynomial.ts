// Elements as polynomials in X, the way that people write them. Unless m is a prime power, the
// powerful basis is not 1, X, X², ….
import { inBasis } from './bases.ts'
import { Field, MODULUS_LIMIT, type Residues } from './field.ts'
import { factorise } from './integers.ts'
import type { Element, Ring } from './ring.ts'

/** Multiplies a power series in place by Φ_m^sign, where Φ_m = Π (1 − X^d)^μ(m/d) for m > 1. */
function applyCyclotomic(field: Field, m: number, series: Residues, sign: 1 | -1): void {
  const binomials: [degree: number, power: number][] = [[m, sign]]
  for (const { prime } of factorise(m)) {
    binomials.push(...binomials.map(([d, power]): [number, number] => [d / prime, -power]))
  }
  for (const [d, power] of binomials) {
    if (power > 0) {
      for (let i = series.length - 1; i >= d; i--)
        series[i] = field.subtract(series[i], series[i - d])
    } else {
      for (let i = d; i < series.length; i++) series[i] = field.add(series[i], series[i - d])
    }
  }
}

/** The integer coefficients of Φ_m, from the constant up. */
export function cyclotomicPolynomial({ m, dimension }: Ring): Int32Array {
  if (m === 1) return Int32Array.of(-1, 1)
  const wide = new Field(MODULUS_LIMIT - 1)
  const series = new Int32Array(dimension + 1)
  series[0] = 1
  applyCyclotomic(wide, m, series, 1)
  return series.map((value) => wide.centre(value))
}

/** The coefficients of 1, X, …, X^(φ(m)−1). */
export function toPolynomial(element: Element): Residues {
  const { field, m, dimension, exponents } = element.ring
  const dividend = new Int32Array(m)
  inBasis(element, 'powerful').coefficients.forEach((value, j) => (dividend[exponents[j]] = value))
  // Φ_m reads the same from both ends, so the quotient, backwards, is a quotient of power series.
  const backwards = dividend.slice(dimension).reverse()
  applyCyclotomic(field, m, backwards, -1)
  const multiple = new Int32Array(m)
  multiple.set(backwards.reverse())
  applyCyclotomic(field, m, multiple, 1)
  return dividend.slice(0, dimension).map((value, i) => field.subtract(value, multiple[i]))
}

/** Takes the coefficients of a polynomial of any degree, from the constant up. */
export function fromPolynomial(ring: Ring, polynomial: Residues): Element {
  const { field, m, axes, exponents } = ring
  const data = new Int32Array(m)
  polynomial.forEach((value, e) => (data[e % m] = field.add(data[e % m], value)))
  for (const { prime, value, length } of axes) {
    // Rewrites each too high power of this axis's root by 1 + ζ_p + … + ζ_p^(p−1) = 0.
    for (let others = 0; others < m; others += value) {
      for (let digit = length; digit < value; digit++) {
        const top = (others + (digit * m) / value) % m
        for (let t = 1; t < prime; t++) {
          const e = (top + (t * m) / prime) % m
          data[e] = field.subtract(data[e], data[top])
        }
      }
    }
  }
  return { ring, basis: 'powerful', coefficients: Int32Array.from(exponents, (e) => data[e]) }
}
