/** Residues in 0..q-1. */
export type Residues = Int32Array

/** Every modulus is below this, so that a residue is one machine integer. */
export const MODULUS_LIMIT = 2 ** 31

/** The integers modulo a prime. */
export class Field {
  readonly q: number
  private readonly reciprocal: number

  constructor(q: number) {
    this.q = q
    this.reciprocal = 1 / q
  }

  /** Takes -q..q-1 to 0..q-1, without a branch. */
  private wrap(x: number): number {
    return (x + ((x >> 31) & this.q)) | 0
  }

  add(a: number, b: number): number {
    return this.wrap((a + b - this.q) | 0)
  }

  subtract(a: number, b: number): number {
    return this.wrap((a - b) | 0)
  }

  /** Floating point finds the nearest quotient; the rest is so small that its low 32 bits tell it. */
  multiply(a: number, b: number): number {
    const quotient = (a * b * this.reciprocal + 0.5) | 0
    return this.wrap((Math.imul(a, b) - Math.imul(quotient, this.q)) | 0)
  }

  reduce(integer: number): number {
    return this.wrap((integer % this.q) | 0)
  }

  /** The integer nearest to zero that has this residue. */
  centre(a: number): number {
    return a - ((((this.q >> 1) - a) >> 31) & this.q)
  }

  power(base: number, exponent: number): number {
    let result = 1
    for (let rest = exponent, square = base; rest > 0; rest >>= 1) {
      if (rest & 1) result = this.multiply(result, square)
      square = this.multiply(square, square)
    }
    return result
  }

  invert(a: number): number {
    return this.power(a, this.q - 2)
  }

  /** 1, base, base², and so on. */
  powers(base: number, count: number): Residues {
    const powers = new Int32Array(count).fill(1)
    for (let i = 1; i < count; i++) powers[i] = this.multiply(powers[i - 1], base)
    return powers
  }

  pointwise(a: Residues, b: Residues): Residues {
    const products = new Int32Array(a.length)
    for (let i = 0; i < a.length; i++) products[i] = this.multiply(a[i], b[i])
    return products
  }
}
