// Moving between a ring and a subring, as in Crockett and Peikert's Λ∘λ. Both maps keep the basis,
// and take linear time.
import { inBasis } from './bases.ts'
import type { Residues } from './field.ts'
import { divideByG, gOf } from './g.ts'
import { subring, type Element, type Ring } from './ring.ts'

export interface Extension {
  small: Ring
  large: Ring
  /** The small powerful basis is a part of the large one: these are its indices there. */
  shared: Int32Array
  /** For each large slot, the small slot under it. */
  slotBelow: Int32Array
  /** What each large slot counts for in the twace. Those over one small slot add up to 1. */
  weights: Residues
}

function spread(slots: Residues, slotBelow: Int32Array): Residues {
  const copies = new Int32Array(slotBelow.length)
  for (let slot = 0; slot < copies.length; slot++) copies[slot] = slots[slotBelow[slot]]
  return copies
}

/** `large` over its subring of index `index`, which must divide its own. */
export function extensionOver(large: Ring, index: number): Extension {
  const small = subring(large, index)
  const { field } = large
  const indexOf = new Int32Array(large.m)
  large.exponents.forEach((exponent, j) => (indexOf[exponent] = j))
  const shared = Int32Array.from(small.exponents, (e) => indexOf[(e * large.m) / index])
  const slotBelow = Int32Array.from(large.units, (unit) => small.slotOf[unit % index])
  const ratio = field.multiply(small.mHat, field.invert(large.mHat))
  const ratios = new Int32Array(small.dimension).fill(ratio)
  const overG = divideByG({ ring: small, basis: 'crt', coefficients: ratios })
  const weights = field.pointwise(gOf(large).coefficients, spread(overG.coefficients, slotBelow))
  return { small, large, shared, slotBelow, weights }
}

/** An element of the small ring as one of the large ring: X becomes X^(large m / small m). */
export function embed(extension: Extension, element: Element): Element {
  const { small, large, shared, slotBelow } = extension
  const { ring, basis, coefficients } = element
  if (ring !== small) throw new RangeError('The element is not in the small ring.')
  if (basis === 'crt') return { ring: large, basis, coefficients: spread(coefficients, slotBelow) }
  if (basis === 'decoding') return inBasis(embed(extension, inBasis(element, 'powerful')), basis)
  const padded = new Int32Array(large.dimension)
  for (let j = 0; j < shared.length; j++) padded[shared[j]] = coefficients[j]
  return { ring: large, basis, coefficients: padded }
}

/** The tweaked trace (m̂/m̂′) · Tr(x · g′/g), where the dashes mark the large ring. */
export function twace(extension: Extension, { ring, basis, coefficients }: Element): Element {
  const { small, large, shared, slotBelow, weights } = extension
  if (ring !== large) throw new RangeError('The element is not in the large ring.')
  const { field } = ring
  const result = new Int32Array(small.dimension)
  if (basis === 'crt') {
    for (let slot = 0; slot < coefficients.length; slot++) {
      const below = slotBelow[slot]
      result[below] = field.add(result[below], field.multiply(coefficients[slot], weights[slot]))
    }
  } else {
    for (let j = 0; j < result.length; j++) result[j] = coefficients[shared[j]]
  }
  return { ring: small, basis, coefficients: result }
}
