import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { modularInverse, modularPower, reduce } from '../../math/modular.ts'
import { areEqual, inBasis } from './bases.ts'
import { cyclicConvolution } from './convolution.ts'
import { hasSlots, slotsByDefinition, twaceByDefinition } from './definitions.ts'
import { Field } from './field.ts'
import { divideByG, gOf, multiplyByG } from './g.ts'
import { divisors, range } from './integers.ts'
import { lift, powerfulIntegers } from './lifting.ts'
import { suggestModulus } from './parameters.ts'
import { cyclotomicPolynomial, fromPolynomial, toPolynomial } from './polynomial.ts'
import { createRing } from './ring.ts'
import { uniformElement } from './samples.ts'
import { automorphism, longestRotation, multiply, orbits } from './slots.ts'
import { embed, extensionOver, twace } from './subrings.ts'

// Schoolbook arithmetic on arrays of bigints, from the constant up.
function times(a, b) {
  const product = Array(a.length + b.length - 1).fill(0n)
  a.forEach((x, i) => x && b.forEach((y, j) => (product[i + j] += x * y)))
  return product
}

function divide(dividend, monic) {
  const degree = monic.length - 1
  const rest = [...dividend, ...Array(Math.max(0, degree - dividend.length)).fill(0n)]
  const quotient = []
  for (let i = rest.length - 1 - degree; i >= 0; i--) {
    const lead = (quotient[i] = rest[i + degree])
    if (lead) monic.forEach((y, j) => (rest[i + j] -= lead * y))
  }
  return { quotient, rest: rest.slice(0, degree) }
}

const monomial = (e) => [...Array(e).fill(0n), 1n]
const cyclotomics = new Map()
function phi(m) {
  if (!cyclotomics.has(m)) {
    const lower = range(m).filter((d) => m % d === 0)
    const whole = monomial(m).with(0, -1n)
    cyclotomics.set(
      m,
      lower.reduce((f, d) => divide(f, phi(d)).quotient, whole),
    )
  }
  return cyclotomics.get(m)
}

const big = (values) => Array.from(values, BigInt)
const modulo = ({ m, field }, f) => divide(f, phi(m)).rest.map((x) => reduce(x, BigInt(field.q)))
const written = (element) => big(toPolynomial(element))
const coprime = (a, b) => (b === 0 ? a === 1 : coprime(b, a % b))
const units = (m) => range(m).filter((k) => coprime(k, m))
const primesIn = (m) => range(m + 1).filter((p) => m % p === 0 && units(p).length === p - 1)
const hat = (m) => BigInt(m % 2 ? m : m / 2)
const evaluate = (f, x, q) => f.reduceRight((sum, c) => (sum * x + c) % q, 0n)

/** The sum of f(X^k) over the given k, modulo X^m − 1. */
function substitute(f, ks, m) {
  const result = Array(m).fill(0n)
  for (const k of ks) f.forEach((c, e) => (result[(e * k) % m] += c))
  return result
}

/** The product of 1 − ζ_p over the odd ones of these primes. */
const gFor = (m, primes) =>
  primes
    .filter((p) => p > 2)
    .reduce(
      (g, p) =>
        times(
          g,
          monomial(m / p)
            .with(0, 1n)
            .with(-1, -1n),
        ),
      [1n],
    )

const BASES = ['powerful', 'decoding', 'crt']
const LEAST_MODULI = [2, 2 ** 12, 2 ** 26, 2 ** 31 - 2 ** 23]

const elementOf = (ring) =>
  fc
    .tuple(
      fc.constantFrom(...BASES),
      fc.array(fc.integer({ min: 0, max: ring.field.q - 1 }), {
        minLength: ring.dimension,
        maxLength: ring.dimension,
      }),
    )
    .map(([basis, values]) => ({ ring, basis, coefficients: Int32Array.from(values) }))

const cases = fc
  .tuple(
    fc.oneof(fc.integer({ min: 1, max: 130 }), fc.constantFrom(1, 2, 81, 105, 125, 177, 180, 210)),
    fc.constantFrom(...LEAST_MODULI),
  )
  .chain(([m, least]) => {
    const ring = createRing(m, suggestModulus(m, least))
    return fc.record({
      ring: fc.constant(ring),
      a: elementOf(ring),
      b: elementOf(ring),
      pick: fc.nat(),
    })
  })

const property = (name, check) =>
  test(name, () =>
    fc.assert(fc.property(cases, check), { seed: 7, numRuns: 80, endOnFailure: true }),
  )

test('the field agrees with bigints up to the largest modulus', async () => {
  const operands = fc
    .constantFrom(2, 3, 12289, 1073741827, 2147483647)
    .chain((q) => fc.tuple(fc.constant(q), fc.nat(q - 1), fc.nat(q - 1)))
  const agrees = ([q, a, b]) => {
    const field = new Field(q)
    const [x, y] = big([a, b])
    expect(big([field.add(a, b), field.subtract(a, b), field.multiply(a, b)])).toEqual(
      [x + y, x - y, x * y].map((value) => reduce(value, BigInt(q))),
    )
  }
  await fc.assert(fc.property(operands, agrees), { seed: 7, numRuns: 3000 })
})

test.each([127, 12289, 2147483647])('the largest convolution of −1s is exact modulo %i', (q) => {
  const full = new Int32Array(16380).fill(q - 1)
  expect(new Set(cyclicConvolution(new Field(q), full)(full))).toEqual(new Set([16380 % q]))
})

test('Φ_m is X^m − 1 divided by the Φ of its divisors', () => {
  for (const m of [...range(121).slice(1), 385, 1155]) {
    expect(big(cyclotomicPolynomial(createRing(m, suggestModulus(m))))).toEqual(phi(m))
  }
})

test('the powerful basis of index 15 is ζ₃^i · ζ₅^j', () => {
  expect(createRing(15, 31).exponents).toEqual([0, 3, 6, 9, 5, 8, 11, 14])
})

describe('against schoolbook arithmetic modulo Φ_m', () => {
  property('powerful coefficients are those of their monomials', ({ ring, a }) => {
    const sum = Array(ring.m).fill(0n)
    big(inBasis(a, 'powerful').coefficients).forEach((c, j) => (sum[ring.exponents[j]] += c))
    expect(written(a)).toEqual(modulo(ring, sum))
  })

  property('a polynomial of any degree is reduced', ({ ring, a, b }) => {
    const long = [...a.coefficients, ...b.coefficients, ...a.coefficients]
    expect(written(fromPolynomial(ring, Int32Array.from(long)))).toEqual(modulo(ring, big(long)))
  })

  property('slots are values at the roots of Φ_m', ({ ring, a }) => {
    const [q, f] = [BigInt(ring.field.q), written(a)]
    const roots = units(ring.m).map((i) => modularPower(BigInt(ring.root), BigInt(i), q))
    expect(new Set(roots.map((x) => evaluate(phi(ring.m), x, q)))).toEqual(new Set([0n]))
    const slots = inBasis(inBasis(a, 'powerful'), 'crt').coefficients
    expect(big(slots)).toEqual(roots.map((x) => evaluate(f, x, q)))
  })

  property('products', ({ ring, a, b }) => {
    expect(written(multiply(a, b))).toEqual(modulo(ring, times(written(a), written(b))))
  })

  property('automorphisms', ({ ring, a, pick }) => {
    const k = ring.units[pick % ring.dimension]
    expect(written(automorphism(a, k))).toEqual(modulo(ring, substitute(written(a), [k], ring.m)))
  })

  property('g, and multiplying and dividing by it in each basis', ({ ring, a }) => {
    const g = gFor(ring.m, primesIn(ring.m))
    expect(written(gOf(ring))).toEqual(modulo(ring, g))
    expect(written(multiplyByG(a))).toEqual(modulo(ring, times(g, written(a))))
    expect(modulo(ring, times(g, written(divideByG(a))))).toEqual(written(a))
  })

  property('embed raises X to the ratio of the indices', ({ ring, a, pick }) => {
    const extension = extensionOver(ring, divisors(ring.m).at(pick % divisors(ring.m).length))
    const x = inBasis(uniformElement(extension.small, pick), a.basis)
    const raised = substitute(written(x), [ring.m / extension.small.m], ring.m)
    expect(written(embed(extension, x))).toEqual(modulo(ring, raised))
  })
})

describe('against the definitions', () => {
  test.each([1, 2, 7, 8, 9, 12, 15, 25, 42, 45])(
    'index %i: the decoding basis times g/m̂ is dual to the conjugate powerful basis',
    (m) => {
      const ring = createRing(m, suggestModulus(m, 2 ** 20))
      const g = gFor(m, primesIn(m))
      for (const i of range(ring.dimension)) {
        const coefficients = new Int32Array(ring.dimension).with(i, 1)
        const scaled = times(g, written({ ring, basis: 'decoding', coefficients }))
        const traces = ring.exponents.map(
          (e) => modulo(ring, substitute(times(monomial(m - e), scaled), units(m), m))[0],
        )
        expect(traces).toEqual(big(coefficients).map((c) => c * hat(m)))
      }
    },
  )

  property('twace is (m̂/m̂′) · Tr(x · g′/g)', ({ ring, a, pick }) => {
    const { m, field } = ring
    const index = divisors(m).at(pick % divisors(m).length)
    const extension = extensionOver(ring, index)
    const tweaked = times(
      gFor(
        m,
        primesIn(m).filter((p) => index % p !== 0),
      ),
      written(a),
    )
    const trace = substitute(
      tweaked,
      units(m).filter((k) => (k - 1) % index === 0),
      m,
    )
    const scale = hat(index) * modularInverse(hat(m), BigInt(field.q))
    const raised = substitute(written(twace(extension, a)), [m / index], m)
    expect(modulo(ring, raised)).toEqual(modulo(ring, times([scale], trace)))
  })

  property(
    'a lift is the nearest to zero in its basis, and reduces to the element',
    ({ ring, a }) => {
      const q = BigInt(ring.field.q)
      const residues = (integers) => big(integers).map((x) => reduce(x, q))
      for (const basis of ['powerful', 'decoding']) {
        const lifted = lift(a, basis)
        expect(2 * Math.max(...lifted.integers.map(Math.abs))).toBeLessThanOrEqual(ring.field.q)
        expect(residues(lifted.integers)).toEqual(big(inBasis(a, basis).coefficients))
        expect(residues(powerfulIntegers(lifted))).toEqual(big(inBasis(a, 'powerful').coefficients))
      }
    },
  )

  test('the two lifts can differ', () => {
    const a = {
      ring: createRing(5, 11),
      basis: 'decoding',
      coefficients: Int32Array.of(4, 4, 4, 4),
    }
    expect([...powerfulIntegers(lift(a, 'decoding'))]).toEqual([4, 8, 12, 16])
    expect([...powerfulIntegers(lift(a, 'powerful'))]).toEqual([4, -3, 1, 5])
  })

  property('the slow check takes an element in any basis, and no other', ({ ring, a, pick }) => {
    const slots = inBasis(a, 'crt').coefficients
    const j = pick % ring.dimension
    const other = {
      ...a,
      coefficients: a.coefficients.with(j, ring.field.add(a.coefficients[j], 1)),
    }
    expect([hasSlots(a, slots), hasSlots(other, slots)]).toEqual([true, false])
    expect([areEqual(a, inBasis(a, 'crt')), areEqual(other, inBasis(a, 'crt'))]).toEqual([
      true,
      false,
    ])
  })
})

describe('identities', () => {
  property('twace undoes embed, and is linear over the subring', ({ ring, a, b, pick }) => {
    const extension = extensionOver(ring, divisors(ring.m).at(pick % divisors(ring.m).length))
    const x = twace(extension, b)
    expect(twace(extension, embed(extension, x)).coefficients).toEqual(x.coefficients)
    expect(twace(extension, multiply(embed(extension, x), a)).coefficients).toEqual(
      multiply(x, twace(extension, a)).coefficients,
    )
  })

  property('an automorphism turns each of its rows left by one', ({ ring, a, pick }) => {
    const k = ring.units[pick % ring.dimension]
    const rows = orbits(ring, k)
    expect(rows.flat().toSorted((x, y) => x - y)).toEqual(units(ring.m))
    const along = (x, row) => row.map((unit) => inBasis(x, 'crt').coefficients[ring.slotOf[unit]])
    const row = rows[pick % rows.length]
    expect(along(automorphism(a, k), row)).toEqual(along(a, [...row.slice(1), row[0]]))
    const longest = Math.max(...ring.units.map((unit) => orbits(ring, unit)[0].length))
    expect(orbits(ring, longestRotation(ring))[0]).toHaveLength(longest)
  })

  property('no operation changes its operand', ({ ring, a }) => {
    const before = a.coefficients.slice()
    for (const basis of BASES) inBasis(a, basis)
    for (const operation of [multiplyByG, divideByG, toPolynomial]) operation(a)
    twace(extensionOver(ring, 1), a)
    expect(a.coefficients).toEqual(before)
  })

  test('elements of different rings do not mix', () => {
    const extension = extensionOver(createRing(12, 13), 4)
    const [above, below] = [uniformElement(extension.large, 1), uniformElement(extension.small, 1)]
    expect(() => multiply(above, below)).toThrow('different rings')
    expect(() => embed(extension, above)).toThrow('not in the small ring')
    expect(() => twace(extension, below)).toThrow('not in the large ring')
    expect(() => extensionOver(extension.large, 5)).toThrow('5 does not divide 12')
    expect(() => automorphism(above, 2)).toThrow('not a unit')
  })
})

// A power of two, a prime, twice a prime, a large prime squared, 3^8, two large primes, five primes.
describe.each([16384, 16381, 16382, 16129, 6561, 14351, 15015])('index %i', (m) => {
  test.each([2, LEAST_MODULI.at(-1)])('with a modulus from %i', (least) => {
    const ring = createRing(m, suggestModulus(m, least))
    const a = uniformElement(ring, m)
    const slots = inBasis(a, 'crt')
    const [q, f] = [BigInt(ring.field.q), written(a)]
    for (const slot of [0, 1, 777, ring.dimension - 1]) {
      const x = modularPower(BigInt(ring.root), BigInt(ring.units[slot]), q)
      expect(BigInt(slots.coefficients[slot])).toBe(evaluate(f, x, q))
    }
    expect(areEqual(a, slots)).toBe(true)
    expect(areEqual(a, fromPolynomial(ring, toPolynomial(a)))).toBe(true)
    expect(areEqual(multiplyByG(slots), multiplyByG(inBasis(a, 'decoding')))).toBe(true)
    const extension = extensionOver(ring, divisors(m).at(-2))
    const below = twaceByDefinition(ring, extension.small, slots.coefficients)
    expect(inBasis(twace(extension, a), 'crt').coefficients.join()).toBe(below.join())
  })
})

test('every index up to 400 has the right slots, and gets back from them', () => {
  for (const m of range(401).slice(1)) {
    const a = uniformElement(createRing(m, suggestModulus(m)), m)
    const slots = inBasis(a, 'crt')
    expect(slots.coefficients.join()).toBe(slotsByDefinition(a.ring, a.coefficients).join())
    expect(areEqual(a, slots)).toBe(true)
  }
})
