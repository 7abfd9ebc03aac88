import type { Residues } from './field.ts'
import type { Basis, Element, Ring } from './ring.ts'
import { alongAxis, eachFibre } from './tensor.ts'

type Conversion = (ring: Ring, coefficients: Residues) => Residues

/** For a prime p, element j of the decoding basis is ζ^j + ζ^(j+1) + … + ζ^(p−2). */
function decodingToPowerful(ring: Ring, coefficients: Residues): Residues {
  const data = coefficients.slice()
  eachFibre(ring, (first, last, step) => {
    for (let i = first + step; i <= last; i += step)
      data[i] = ring.field.add(data[i], data[i - step])
  })
  return data
}

function powerfulToDecoding(ring: Ring, coefficients: Residues): Residues {
  const data = coefficients.slice()
  eachFibre(ring, (first, last, step) => {
    for (let i = last; i > first; i -= step) data[i] = ring.field.subtract(data[i], data[i - step])
  })
  return data
}

function powerfulToCrt({ axes, places }: Ring, coefficients: Residues): Residues {
  const data = coefficients.slice()
  for (const axis of axes) alongAxis(data, axis, axis.toSlots)
  const slots = new Int32Array(data.length)
  for (let slot = 0; slot < slots.length; slot++) slots[slot] = data[places[slot]]
  return slots
}

function crtToPowerful({ axes, places, field, mHat }: Ring, slots: Residues): Residues {
  const scale = field.invert(mHat)
  const data = new Int32Array(slots.length)
  for (let slot = 0; slot < slots.length; slot++) {
    data[places[slot]] = field.multiply(slots[slot], scale)
  }
  for (const axis of axes) alongAxis(data, axis, axis.fromSlots)
  return data
}

const unchanged: Conversion = (_, coefficients) => coefficients

const POWERFUL: Record<Basis, { from: Conversion; to: Conversion }> = {
  powerful: { from: unchanged, to: unchanged },
  decoding: { from: decodingToPowerful, to: powerfulToDecoding },
  crt: { from: crtToPowerful, to: powerfulToCrt },
}

/** The same element, written in `basis`. */
export function inBasis(element: Element, basis: Basis): Element {
  if (element.basis === basis) return element
  const { ring } = element
  const powerful = POWERFUL[element.basis].from(ring, element.coefficients)
  return { ring, basis, coefficients: POWERFUL[basis].to(ring, powerful) }
}

export function areEqual(a: Element, b: Element): boolean {
  const { coefficients } = inBasis(b, a.basis)
  return a.ring === b.ring && a.coefficients.every((value, i) => value === coefficients[i])
}
