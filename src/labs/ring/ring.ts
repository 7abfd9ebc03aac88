// Z_q[X]/Φ_m(X) as the tensor product of one ring for each prime power in m, after Lyubashevsky,
// Peikert and Regev, "A Toolkit for Ring-LWE Cryptography" (2013).
import { Field, type Residues } from './field.ts'
import { factorise, leastRoot, range, unitsOf, type PrimePower } from './integers.ts'
import { fromSlots, slotPlace, toSlots, type LineMap } from './prime-power-crt.ts'

/** One factor of the tensor product. Coefficients are stored with the last axis running fastest. */
export interface Axis extends PrimePower {
  /** φ of the prime power. */
  length: number
  /** How far apart neighbours along this axis are stored. */
  stride: number
  toSlots: LineMap
  fromSlots: LineMap
}

export interface Ring {
  m: number
  /** m/2 if m is even, otherwise m. */
  mHat: number
  /** φ(m). */
  dimension: number
  field: Field
  /** ω, of order m modulo q. */
  root: number
  axes: Axis[]
  /** Element j of the powerful basis is X^exponents[j]. */
  exponents: number[]
  /** Slot s holds the value at ω^units[s]. */
  units: number[]
  /** The inverse of `units`; -1 for a residue that is no unit. */
  slotOf: Int32Array
  /** Where the axes' transforms leave each slot. */
  places: Int32Array
}

export type Basis = 'powerful' | 'decoding' | 'crt'

/** No function changes an element that it is given. */
export interface Element {
  ring: Ring
  basis: Basis
  coefficients: Residues
}

function axesOf(field: Field, m: number, root: number, dimension: number): Axis[] {
  let stride = dimension
  return factorise(m).map((factor) => {
    const length = factor.value - factor.value / factor.prime
    const ownRoot = field.power(root, m / factor.value)
    stride /= length
    return {
      ...factor,
      length,
      stride,
      toSlots: toSlots(field, factor, ownRoot),
      fromSlots: fromSlots(field, factor, ownRoot),
    }
  })
}

/** The power of an axis's own root ζ = X^(m/value) in element `index` of the powerful basis. */
export const digitOf = (axis: Axis, index: number): number =>
  Math.floor(index / axis.stride) % axis.length

function ringWithRoot(field: Field, m: number, root: number): Ring {
  const units = unitsOf(m)
  const dimension = units.length
  const axes = axesOf(field, m, root, dimension)
  const overAxes = (term: (axis: Axis) => number): number =>
    axes.reduce((sum, axis) => sum + term(axis), 0)
  const exponents = range(dimension).map(
    (index) => overAxes((axis) => (digitOf(axis, index) * m) / axis.value) % m,
  )
  const places = Int32Array.from(units, (unit) =>
    overAxes((axis) => slotPlace(axis, unit) * axis.stride),
  )
  const slotOf = new Int32Array(m).fill(-1)
  units.forEach((unit, slot) => (slotOf[unit] = slot))
  const mHat = m % 2 === 0 ? m / 2 : m
  return { m, mHat, dimension, field, root, axes, exponents, units, slotOf, places }
}

/** For an index and a modulus that `parameters.ts` accepts. */
export function createRing(m: number, q: number): Ring {
  const field = new Field(q)
  return ringWithRoot(field, m, leastRoot(field, m))
}

/** The ring of a divisor of the index, with the root that makes its slots agree with this ring's. */
export function subring(ring: Ring, index: number): Ring {
  if (ring.m % index !== 0) throw new RangeError(`${index} does not divide ${ring.m}.`)
  return ringWithRoot(ring.field, index, ring.field.power(ring.root, ring.m / index))
}
