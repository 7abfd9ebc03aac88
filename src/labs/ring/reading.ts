// Reads an element that a person types or pastes. Integers of any size are reduced exactly.
import { reduce } from '../../math/modular.ts'
import type { Reading } from './parameters.ts'
import { fromPolynomial } from './polynomial.ts'
import type { Basis, Element, Ring } from './ring.ts'

export const LONGEST_TEXT = 500_000

const TOO_LONG = { problem: `The text is longer than ${LONGEST_TEXT} characters.` }
const TERM = /([+-]?) ?(?:(\d+) ?(?:[*·] ?(?=x))?)?(x ?(?:(?:\^|\*\*) ?(-?\d+) ?)?)?(?=[+-]|$)/iy

const residue = (digits: string, modulus: number): number =>
  Number(reduce(BigInt(digits), BigInt(modulus)))

const plainSigns = (text: string): string => text.replace(/[−–]/g, '-').trim()

const quote = (text: string): string => `“${text.length > 20 ? `${text.slice(0, 20)}…` : text}”`

/** A sum of terms such as `3X^2`, `3*x**2`, `3X²` or `X^-1`. */
export function readPolynomial(ring: Ring, typed: string): Reading<Element> {
  if (typed.length > LONGEST_TEXT) return TOO_LONG
  const text = plainSigns(typed)
    .replace(/\s+/g, ' ')
    .replace(/(?<=x)[⁰¹²³⁴-⁹]+/gi, (raised) => `^${raised.normalize('NFKC')}`)
  if (text === '') return { problem: 'Type a polynomial, such as 1 + 2X − X^3.' }
  const { field, m } = ring
  const polynomial = new Int32Array(m)
  for (let at = 0; at < text.length; at = TERM.lastIndex) {
    TERM.lastIndex = at
    const [, sign, factor, variable, power = '1'] = TERM.exec(text) ?? []
    if (!factor && !variable) {
      return { problem: `Cannot read ${quote(text.slice(at))}. Write terms such as 5, −X or 2X^3.` }
    }
    const exponent = variable ? residue(power, m) : 0
    const term = residue(sign + (factor ?? '1'), field.q)
    polynomial[exponent] = field.add(polynomial[exponent], term)
  }
  return { value: fromPolynomial(ring, polynomial) }
}

/** Integers, parted by commas, semicolons or white space. Those left out at the end are 0. */
export function readCoefficients(ring: Ring, basis: Basis, typed: string): Reading<Element> {
  if (typed.length > LONGEST_TEXT) return TOO_LONG
  const list = plainSigns(typed)
    .replace(/^[[(](.*)[\])]$/s, '$1')
    .trim()
  if (list === '') return { problem: 'Type whole numbers, such as 1, 0, −2.' }
  const words = list
    .replace(/[,;]$/, '')
    .trimEnd()
    .replace(/\s+/g, ' ')
    .split(/ ?[,;] ?| /)
  const bad = words.findIndex((word) => !/^[+-]?\d+$/.test(word))
  if (bad >= 0) {
    const fault = words[bad] ? `${quote(words[bad])}, not a whole number` : 'empty'
    return { problem: `Entry ${bad + 1} is ${fault}.` }
  }
  if (words.length > ring.dimension) {
    return {
      problem: `That is ${words.length} numbers, and this ring has room for ${ring.dimension}.`,
    }
  }
  const coefficients = new Int32Array(ring.dimension)
  coefficients.set(words.map((word) => residue(word, ring.field.q)))
  return { value: { ring, basis, coefficients } }
}
