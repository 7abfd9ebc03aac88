export interface Complex {
  re: number
  im: number
}

/** Integers stay exact as bigint until they meet a real or a complex number. */
export type Scalar = bigint | number | Complex

export const isComplex = (x: Scalar): x is Complex => typeof x === 'object'
export const realPart = (x: Scalar): number => (isComplex(x) ? x.re : Number(x))
export const imaginaryPart = (x: Scalar): number => (isComplex(x) ? x.im : 0)
export const complex = (re: number, im: number): Scalar => (im === 0 ? re : { re, im })

export function magnitude(x: Scalar): number {
  return isComplex(x) ? Math.hypot(x.re, x.im) : Math.abs(Number(x))
}

export function largestMagnitude(values: Iterable<Scalar>): number {
  let largest = 0
  for (const value of values) largest = Math.max(largest, magnitude(value))
  return largest
}

export function add(a: Scalar, b: Scalar): Scalar {
  if (typeof a === 'number' && typeof b === 'number') return a + b
  if (typeof a === 'bigint' && typeof b === 'bigint') return a + b
  return complex(realPart(a) + realPart(b), imaginaryPart(a) + imaginaryPart(b))
}

export function negate(x: Scalar): Scalar {
  if (typeof x === 'bigint') return -x
  return isComplex(x) ? { re: 0 - x.re, im: 0 - x.im } : 0 - x
}

export const subtract = (a: Scalar, b: Scalar): Scalar => add(a, negate(b))

export function multiply(a: Scalar, b: Scalar): Scalar {
  if (typeof a === 'bigint' && typeof b === 'bigint') return a * b
  if (!isComplex(a) && !isComplex(b)) return Number(a) * Number(b)
  const [p, q, r, s] = [realPart(a), imaginaryPart(a), realPart(b), imaginaryPart(b)]
  return complex(p * r - q * s, p * s + q * r)
}

/** Exact where one integer divides the other. The divisor is not zero. */
export function divide(a: Scalar, b: Scalar): Scalar {
  if (typeof a === 'bigint' && typeof b === 'bigint' && a % b === 0n) return a / b
  if (!isComplex(b)) return complex(realPart(a) / Number(b), imaginaryPart(a) / Number(b))
  return divide(multiply(a, conjugate(b)), b.re ** 2 + b.im ** 2)
}

export const conjugate = (x: Scalar): Scalar => (isComplex(x) ? { re: x.re, im: -x.im } : x)

/** `base` to a whole, non-negative power. */
export function power(base: Scalar, exponent: bigint): Scalar {
  // The sign comes from the exact exponent, whose last digits a double may not hold.
  const sign = !isComplex(base) && base < 0 && exponent % 2n === 1n ? -1 : 1
  if (typeof base === 'number') return sign * Math.abs(base) ** Number(exponent)
  if (exponent === 0n) return typeof base === 'bigint' ? 1n : 1
  if (typeof base === 'bigint')
    return base * base <= 1n ? BigInt(sign) * base * base : base ** exponent
  const half = power(multiply(base, base), exponent / 2n)
  return exponent % 2n ? multiply(half, base) : half
}

export function equals(a: Scalar, b: Scalar): boolean {
  if (isComplex(a) || isComplex(b)) {
    return realPart(a) === realPart(b) && imaginaryPart(a) === imaginaryPart(b)
  }
  return a <= b && a >= b
}

export const isZero = (x: Scalar): boolean => x === 0 || x === 0n

export const distance = (a: Scalar, b: Scalar): number => magnitude(subtract(a, b))

/** The integer that `x` is exactly, if it is one. */
export function asInteger(x: Scalar): bigint | null {
  if (typeof x === 'bigint') return x
  return typeof x === 'number' && Number.isInteger(x) ? BigInt(x) : null
}

export const asFloating = (x: Scalar): number | Complex => (typeof x === 'bigint' ? Number(x) : x)

/** The same text for equal numbers, of whichever kind. */
export const keyOf = (x: Scalar): string => (isComplex(x) ? `${x.re} ${x.im}` : String(x))

/** Text for people; reals are rounded to `digits` significant digits. */
export function formatScalar(x: Scalar, digits = 7): string {
  if (typeof x === 'bigint') return String(x)
  if (!isComplex(x)) {
    const rounded = Number(x.toPrecision(digits))
    const isMostlyZeros = Math.abs(rounded) >= 10 ** (digits + 4) && Number.isFinite(rounded)
    return isMostlyZeros ? rounded.toExponential().replace('+', '') : String(rounded)
  }
  const sign = x.im < 0 ? '-' : '+'
  return `${formatScalar(x.re, digits)} ${sign} ${formatScalar(Math.abs(x.im), digits)}i`
}

/** Each comparison of two numbers that are not complex. */
export const COMPARE = {
  '==': (a, b) => equals(a, b),
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
} as const satisfies Record<string, (a: bigint | number, b: bigint | number) => boolean>

export type Comparison = keyof typeof COMPARE

/** The polynomial with these coefficients, lowest power first, at `x`. */
export function horner(coefficients: readonly Scalar[], x: Scalar): Scalar {
  return coefficients.reduceRight((sum, coefficient) => add(multiply(sum, x), coefficient))
}

export function variance(values: readonly Scalar[]): number {
  const count = values.length
  const mean = divide(values.reduce(add), count)
  return values.reduce<number>((sum, x) => sum + distance(x, mean) ** 2, 0) / count
}

/** Applies `combine` pair by pair; a single value pairs with every value of the other list. */
export function broadcast<A, B, Result>(
  a: readonly A[],
  b: readonly B[],
  combine: (x: A, y: B) => Result,
): Result[] {
  if (a.length === 1) return b.map((y) => combine(a[0], y))
  return b.length === 1 ? a.map((x) => combine(x, b[0])) : a.map((x, i) => combine(x, b[i]))
}
