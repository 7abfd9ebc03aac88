import { inBasis } from './bases.ts'
import type { Element, Ring } from './ring.ts'
import { eachFibre } from './tensor.ts'

/** An element of Z[X]/Φ_m. The CRT basis exists only modulo q. */
export interface Lifted {
  ring: Ring
  basis: 'powerful' | 'decoding'
  integers: Float64Array
}

/** Of all that reduce to `element`, the one whose coefficients in `basis` are nearest to zero. */
export function lift(element: Element, basis: Lifted['basis']): Lifted {
  const { ring, coefficients } = inBasis(element, basis)
  const integers = new Float64Array(coefficients.length)
  for (let i = 0; i < integers.length; i++) integers[i] = ring.field.centre(coefficients[i])
  return { ring, basis, integers }
}

/** Exact, since no sum passes φ(m) · q/2 < 2^44. */
export function powerfulIntegers({ ring, basis, integers }: Lifted): Float64Array {
  if (basis === 'powerful') return integers
  const data = integers.slice()
  eachFibre(ring, (first, last, step) => {
    for (let i = first + step; i <= last; i += step) data[i] += data[i - step]
  })
  return data
}
