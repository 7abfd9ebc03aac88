// The definitions, summed term by term in O(φ(m)²). They share none of the transforms' code, and
// so can judge their results.
import type { Residues } from './field.ts'
import { factorise } from './integers.ts'
import type { Element, Ring } from './ring.ts'

/** For each k in `outer`, the sum of weights[j] · ω^(k · inner[j]). */
function powerSums(ring: Ring, weights: Residues, inner: number[], outer: number[]): Residues {
  const { field, m } = ring
  const powers = field.powers(ring.root, m)
  return Int32Array.from(outer, (k) => {
    let sum = 0
    for (let j = 0; j < inner.length; j++) {
      sum = field.add(sum, field.multiply(weights[j], powers[(k * inner[j]) % m]))
    }
    return sum
  })
}

/** The values at ω^i of the element that has these powerful coefficients. */
export const slotsByDefinition = (ring: Ring, powerful: Residues): Residues =>
  powerSums(ring, powerful, ring.exponents, ring.units)

export function gByDefinition({ field, m, root, units }: Ring): Residues {
  const slots = new Int32Array(units.length).fill(1)
  for (const { prime } of factorise(m).filter(({ prime }) => prime > 2)) {
    units.forEach((unit, slot) => {
      const zeta = field.power(root, (unit * m) / prime)
      slots[slot] = field.multiply(slots[slot], field.subtract(1, zeta))
    })
  }
  return slots
}

/** The slots of x · g/m̂, which carries the ring onto its dual. */
function inDual(ring: Ring, slots: Residues): Residues {
  const { field } = ring
  const scale = field.invert(ring.mHat)
  return field.pointwise(slots, gByDefinition(ring)).map((value) => field.multiply(value, scale))
}

/** Coefficient j is the trace of x · g/m̂ times the conjugate of powerful basis element j. */
export function decodingByDefinition(ring: Ring, slots: Residues): Residues {
  const conjugates = ring.exponents.map((exponent) => ring.m - exponent)
  return powerSums(ring, inDual(ring, slots), ring.units, conjugates)
}

/** The slots of the twace: into the large dual, down by the trace, and out of the small dual. */
export function twaceByDefinition(large: Ring, small: Ring, slots: Residues): Residues {
  const { field } = large
  const trace = new Int32Array(small.dimension)
  inDual(large, slots).forEach((value, slot) => {
    const below = small.slotOf[large.units[slot] % small.m]
    trace[below] = field.add(trace[below], value)
  })
  const tweak = inDual(small, new Int32Array(small.dimension).fill(1))
  return trace.map((value, slot) => field.multiply(value, field.invert(tweak[slot])))
}

/** Whether an element, in whichever basis, is the one that has these slots. */
export function hasSlots({ ring, basis, coefficients }: Element, slots: Residues): boolean {
  const actual = basis === 'powerful' ? slotsByDefinition(ring, coefficients) : coefficients
  const expected = basis === 'decoding' ? decodingByDefinition(ring, slots) : slots
  return actual.length === expected.length && actual.every((value, i) => value === expected[i])
}
