import { expect, test } from 'vitest'
import { toPolynomial } from '../../src/labs/ring/polynomial.ts'
import { readPolynomial } from '../../src/labs/ring/reading.ts'
import { createRing } from '../../src/labs/ring/ring.ts'
import { uniformElement } from '../../src/labs/ring/samples.ts'
import { polynomialText, powerfulName } from './notation.ts'

test.each([
  [[0, 0], '0'],
  [[-1, 1, 0, -12], '−1 + X − 12X³'],
  [[0, -1], '−X'],
  [Array(100).fill(1), '1 + X + X² + X³ + X⁴ + X⁵ + X⁶ + X⁷ + … + X⁹⁹'],
])('a polynomial is written as people write it (%#)', (integers, text) => {
  expect(polynomialText(integers)).toBe(text)
})

test('a polynomial that the page shows can be pasted back', () => {
  const ring = createRing(105, 211)
  const a = uniformElement(ring, 1)
  const text = polynomialText(toPolynomial(a).map((value) => ring.field.centre(value)))
  expect(readPolynomial(ring, text).value.coefficients).toEqual(a.coefficients)
})

test('the powerful basis is named by its factors', () => {
  const ring = createRing(12, 13)
  expect([0, 1, 2, 3].map((j) => powerfulName(ring, j))).toEqual(['1', 'ζ₃', 'ζ₄', 'ζ₄ζ₃'])
})
