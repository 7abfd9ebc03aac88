// What the CRT basis makes easy.
import { inBasis } from './bases.ts'
import type { Element, Ring } from './ring.ts'

/** The product, in the CRT basis. */
export function multiply(a: Element, b: Element): Element {
  if (a.ring !== b.ring) throw new RangeError('The factors are in different rings.')
  const [left, right] = [inBasis(a, 'crt'), inBasis(b, 'crt')]
  return { ...left, coefficients: a.ring.field.pointwise(left.coefficients, right.coefficients) }
}

/** a(X^k) for a unit k, in the CRT basis: the slot at ω^i takes the value from ω^(ik). */
export function automorphism(a: Element, k: number): Element {
  const { m, units, slotOf } = a.ring
  if (!(slotOf[k] >= 0)) throw new RangeError(`${k} is not a unit modulo ${m}.`)
  const slots = inBasis(a, 'crt')
  const coefficients = Int32Array.from(units, (unit) => slots.coefficients[slotOf[(unit * k) % m]])
  return { ...slots, coefficients }
}

/**
 * The units in rows i, ik, ik², …, each of which the automorphism of k turns left by one. The
 * second row starts at −1 where it can, so m = 2N and k = 3 give SEAL's two rows.
 */
export function orbits({ m, units }: Ring, k: number): number[][] {
  const left = new Set(units)
  const rows = [1 % m, m - 1, ...units].map((start) => {
    const row: number[] = []
    for (let unit = start; left.delete(unit); unit = (unit * k) % m) row.push(unit)
    return row
  })
  return rows.filter((row) => row.length > 0)
}

/** The least unit of the greatest order, so with the longest rows. It is 3 for m = 2N from 8 on. */
export function longestRotation({ m, units }: Ring): number {
  // A power of a unit has no greater order than the unit itself.
  const seen = new Set<number>()
  let best = { unit: units[0], order: 1 }
  for (const unit of units) {
    if (seen.has(unit)) continue
    let order = 1
    for (let power = unit; power > 1; power = (power * unit) % m, order++) seen.add(power)
    if (order > best.order) best = { unit, order }
  }
  return best.unit
}
