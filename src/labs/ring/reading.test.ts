import { expect, test } from 'vitest'
import { readIndex, readModulus, readUnit, suggestModulus } from './parameters.ts'
import { LONGEST_TEXT, readCoefficients, readPolynomial } from './reading.ts'
import { createRing } from './ring.ts'

// X⁴ = −1, and the powerful basis is 1, X, X², X³.
const ring = createRing(8, 17)
const shown = (reading) => reading.problem ?? [...reading.value.coefficients]

test.each([
  ['1 + 2X − X^3', [1, 2, 0, 16]],
  [' -3*x**2+x ', [0, 1, 14, 0]],
  ['3·X² + X¹¹', [0, 0, 3, 1]],
  ['X^4 + 1', [0, 0, 0, 0]],
  ['X^-1', [0, 0, 0, 16]],
  ['2 X ^ 2 + x^2', [0, 0, 3, 0]],
  ['1700000000000000000001X^8000000000000000000001', [0, 1, 0, 0]],
])('the polynomial %s', (text, expected) => {
  expect(shown(readPolynomial(ring, text))).toEqual(expected)
})

test.each(['1 +', '1 2', '2²', 'X^', 'X^1.5', '1.5X', 'Y', '(1 + X)^2', 'X X', '3*', '--1', '1,2'])(
  '%s is no polynomial',
  (text) => expect(readPolynomial(ring, text).problem).toMatch(/^Cannot read “/),
)

test.each([
  ['1, −2, 3', [1, 15, 3, 0]],
  ['[1 2\t3\r\n4]', [1, 2, 3, 4]],
  ['\uFEFF1;2;', [1, 2, 0, 0]],
  ['1700000000000000000001', [1, 0, 0, 0]],
  ['1,,2', 'Entry 2 is empty.'],
  ['1, 2.5', 'Entry 2 is “2.5”, not a whole number.'],
  ['1 2 3 4 5', 'That is 5 numbers, and this ring has room for 4.'],
  ['[]', 'Type whole numbers, such as 1, 0, −2.'],
])('the list %j', (text, expected) => {
  expect(shown(readCoefficients(ring, 'crt', text))).toEqual(expected)
})

test('too long a text is refused', () => {
  const text = '1'.repeat(LONGEST_TEXT + 1)
  expect(readPolynomial(ring, text).problem).toContain('longer than')
  expect(readCoefficients(ring, 'crt', text).problem).toContain('longer than')
})

test('the index', () => {
  expect(['1', ' 16,384 ', '14 400'].map((text) => readIndex(text).value)).toEqual([
    1, 16384, 14400,
  ])
  for (const text of ['', '0', '-4', '16385', '1.5', '1e3', '1,2', 'NaN']) {
    expect(readIndex(text).problem).toContain('from 1 to 16384')
  }
})

test('the suggested modulus is the least', () => {
  expect([1, 2, 15, 1024, 16384].map((m) => suggestModulus(m))).toEqual([2, 3, 31, 12289, 65537])
  expect(readModulus('0xfc001', 8192)).toEqual({ value: 1032193 })
})

test.each([
  ['91', '91 is not prime: it is 7 × 13. Try 61 or 151.'],
  ['1', '1 is not prime. Try 31.'],
  ['37', '37 is 7 modulo 15, not 1.'],
  ['1152921504606846883', 'below 2³¹. Try 2147482951.'],
  ['9'.repeat(400), 'below 2³¹'],
  ['seven', 'such as 31'],
])('a modulus is refused with its reason (%#)', (text, reason) => {
  expect(readModulus(text, 15).problem).toContain(reason)
})

test('the exponent of an automorphism', () => {
  expect(['2', '17', '−1', '-16'].map((text) => readUnit(text, 15).value)).toEqual([2, 2, 14, 14])
  expect(readUnit('6', 15).problem).toContain('shares the factor 3 with 15')
  expect(readUnit('9007199254740993', 15).problem).toContain('whole number')
})
