import { digitOf, type Ring } from '../../src/labs/ring/ring.ts'

const inDigits = (n: number, digits: string): string =>
  String(n).replace(/\d/g, (digit) => digits[Number(digit)])

export const lowered = (n: number): string => inDigits(n, '₀₁₂₃₄₅₆₇₈₉')
const raised = (n: number): string => inDigits(n, '⁰¹²³⁴⁵⁶⁷⁸⁹')
export const signed = (n: number): string => String(n).replace('-', '−')

export function power(base: string, exponent: number): string {
  if (exponent === 0) return '1'
  return exponent === 1 ? base : base + raised(exponent)
}

/** Such as "2² · 3". */
export const factorsText = ({ axes }: Ring): string =>
  axes.map(({ prime, exponent }) => power(String(prime), exponent)).join(' · ')

/** Such as "ζ₃ζ₅²". */
export function powerfulName({ axes }: Ring, index: number): string {
  const factors = axes.map((axis) => power(`ζ${lowered(axis.value)}`, digitOf(axis, index)))
  return factors.filter((factor) => factor !== '1').join('') || '1'
}

const MOST_TERMS = 64
const TERMS_WHEN_CUT = 8

/** From the constant up. A long one keeps its first terms and its last. */
export function polynomialText(integers: ArrayLike<number>): string {
  const present = Array.from(integers).flatMap((value, e) => (value === 0 ? [] : [e]))
  const term = (e: number): string => {
    const size = Math.abs(integers[e])
    const body = e === 0 ? size : `${size === 1 ? '' : size}${power('X', e)}`
    return `${integers[e] < 0 ? '−' : '+'} ${body}`
  }
  const terms =
    present.length <= MOST_TERMS
      ? present.map(term)
      : [...present.slice(0, TERMS_WHEN_CUT).map(term), '+ …', term(present[present.length - 1])]
  return terms.join(' ').replace(/^\+ /, '').replace(/^− /, '−') || '0'
}
