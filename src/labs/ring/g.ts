// g is the product of 1 − ζ_p over the odd primes p in m. Multiplying and dividing by it take
// linear time in every basis.
import type { Residues } from './field.ts'
import type { Element, Ring } from './ring.ts'
import { eachFibre } from './tensor.ts'

interface Slots {
  g: Residues
  inverse: Residues
}

const known = new WeakMap<Ring, Slots>()

function computeSlots({ field, m, root, axes, units }: Ring): Slots {
  const powers = field.powers(root, m)
  const primes = axes.map(({ prime }) => prime).filter((prime) => prime > 2)
  const g = Int32Array.from(units, (unit) =>
    primes.reduce(
      (product, prime) =>
        field.multiply(product, field.subtract(1, powers[(m / prime) * (unit % prime)])),
      1,
    ),
  )
  return { g, inverse: g.map((value) => field.invert(value)) }
}

function slotsOf(ring: Ring): Slots {
  if (!known.has(ring)) known.set(ring, computeSlots(ring))
  return known.get(ring)!
}

export const gOf = (ring: Ring): Element => ({ ring, basis: 'crt', coefficients: slotsOf(ring).g })

export function multiplyByG(element: Element): Element {
  const { ring, basis, coefficients } = element
  const { field } = ring
  if (basis === 'crt') {
    return { ring, basis, coefficients: field.pointwise(coefficients, slotsOf(ring).g) }
  }
  const data = coefficients.slice()
  eachFibre(ring, (first, last, step) => {
    // ζ times the top term is ζ^(p−1) = −1 − ζ − … − ζ^(p−2), which reaches every powerful coefficient.
    const top = basis === 'powerful' ? data[last] : 0
    let total = data[first]
    for (let i = last; i > first; i -= step) {
      total = field.add(total, data[i])
      data[i] = field.add(field.subtract(data[i], data[i - step]), top)
    }
    data[first] = field.add(data[first], basis === 'powerful' ? top : total)
  })
  return { ring, basis, coefficients: data }
}

/** Always possible modulo q, since no prime in m is q. */
export function divideByG(element: Element): Element {
  const { ring, basis, coefficients } = element
  const { field } = ring
  if (basis === 'crt') {
    return { ring, basis, coefficients: field.pointwise(coefficients, slotsOf(ring).inverse) }
  }
  const data = coefficients.slice()
  const inverses = new Map(ring.axes.map(({ prime }) => [prime, field.invert(prime)]))
  eachFibre(ring, (first, last, step, prime) => {
    const accumulate = (): void => {
      for (let i = first + step; i <= last; i += step) data[i] = field.add(data[i], data[i - step])
    }
    if (basis === 'decoding') accumulate()
    let total = 0
    for (let i = first; i <= last; i += step) total = field.add(total, data[i])
    const share = field.multiply(total, inverses.get(prime)!)
    for (let i = first; i <= last; i += step) data[i] = field.subtract(data[i], share)
    if (basis === 'powerful') accumulate()
  })
  return { ring, basis, coefficients: data }
}
