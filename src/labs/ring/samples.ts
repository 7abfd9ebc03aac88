// Elements to try things on. The same seed gives the same element; none of this is fit for keys.
import type { Element, Ring } from './ring.ts'

/** Numbers in [0, 1), from a counter that is scrambled by multiplying and shifting. */
function fractions(seed: number, length: number): number[] {
  return Array.from({ length }, (_, i) => {
    let bits = Math.imul(seed, 0x9e3779b9) + i
    for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d)
    return (bits >>> 0) / 2 ** 32
  })
}

export function uniformElement(ring: Ring, seed: number): Element {
  const coefficients = Int32Array.from(fractions(seed, ring.dimension), (x) => x * ring.field.q)
  return { ring, basis: 'powerful', coefficients }
}

/** Powerful coefficients of −1, 0 and 1. */
export function smallElement(ring: Ring, seed: number): Element {
  const coefficients = Int32Array.from(fractions(seed, ring.dimension), (x) =>
    ring.field.reduce(Math.floor(3 * x) - 1),
  )
  return { ring, basis: 'powerful', coefficients }
}

/** 1, 2, 3, … in the slots. */
export function countingElement(ring: Ring): Element {
  const coefficients = Int32Array.from(ring.units, (_, slot) => ring.field.reduce(slot + 1))
  return { ring, basis: 'crt', coefficients }
}
