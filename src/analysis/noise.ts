import { euclidSteps, gcd, absolute, modularInverse, reduce } from '../math/modular.ts'
import { magnitude, realPart } from '../math/scalar.ts'
import { hasSpecialPrime, primesAtLevel, topLevel, type Parameters } from '../model/parameters.ts'
import type { Data, State, Step } from '../model/plan.ts'

/** What the compiler expects of a value, for any data in range. */
export interface Estimate extends State {
  level: number
  /**
   * BFV and BGV: log2 of the noise's standard deviation, as a fraction of what decryption allows.
   * CKKS: a bound on the error of a slot that fails about once in a million runs.
   */
  noise: number
  /** CKKS: a bound on every slot. */
  magnitude: number
  /** BGV's correction factor. */
  correction: bigint
  /** The first and last encryption that a sum of products of fresh ciphertexts is made of. */
  sources?: [first: number, last: number]
  /** The content of a plaintext, where it is known. */
  data?: Data
}

type Call = Pick<Step, 'op' | 'integer'>

interface NoiseModel {
  /** The noise of `result`, whose other fields are already set. */
  after(call: Call, operands: Estimate[], result: Estimate): number
}

const ERROR_DEVIATION = 3.25
const { log2, sqrt } = Math

/** log2(2^a + 2^b). */
function logSum(a: number, b: number): number {
  return a === b ? a + 1 : Math.max(a, b) + log2(1 + 2 ** -Math.abs(a - b))
}

/** Every term of such a product has its own encryption's error as a factor, so variances add. */
function areUnrelatedProducts(a: Estimate, b: Estimate): boolean {
  if (!a.sources || !b.sources || a.size < 3 || b.size < 3) return false
  return a.sources[1] < b.sources[0] || b.sources[1] < a.sources[0]
}

/** The sizes that noise depends on, for each level. */
class Chain {
  readonly degree: number
  readonly modulusBits: number[] = []
  /** The root of the sum of the squares of the level's primes, over the special prime. */
  readonly digits: number[] = []
  readonly hasSpecial: boolean

  constructor(parameters: Parameters) {
    this.degree = parameters.degree
    this.hasSpecial = hasSpecialPrime(parameters)
    const special = Number(parameters.primes.at(-1))
    for (let level = 0; level <= topLevel(parameters); level++) {
      const primes = primesAtLevel(parameters, level).map(Number)
      this.modulusBits.push(primes.reduce((bits, prime) => bits + log2(prime), 0))
      this.digits.push(Math.hypot(...primes) / special)
    }
  }
}

/**
 * Average-case noise of BFV and BGV. Sums are taken as fully correlated, since rotating and adding
 * makes them so, and each product has a bit to spare for the heavy tail of the secret's powers.
 */
export class IntegerNoise extends Chain implements NoiseModel {
  private readonly plainModulus: bigint
  private readonly plainBits: number
  private readonly isBgv: boolean

  constructor(parameters: Parameters) {
    super(parameters)
    this.plainModulus = parameters.plainModulus!
    this.plainBits = log2(Number(this.plainModulus))
    this.isBgv = parameters.scheme === 'bgv'
  }

  /**
   * The bits that are left when the largest coefficient is 8.5 deviations out. One of 32768 Gaussian
   * coefficients is further out with a probability under 2^-40.
   */
  static budget(noise: number): number {
    return -noise - log2(2 * 8.5)
  }

  private added(level: number, deviation: number): number {
    return this.plainBits + log2(deviation) - this.modulusBits[level]
  }

  /** What dropping to a level adds. BGV rounds with a bias, which later products magnify. */
  rounding(level: number): number {
    return this.added(level, sqrt(this.degree / 18) * (this.isBgv ? 4 : 1))
  }

  keySwitch(level: number): number {
    const deviation = 2 * ERROR_DEVIATION * sqrt(this.degree / 3) * this.digits[level]
    return logSum(this.added(level, deviation), this.rounding(level))
  }

  switched({ noise, level: from }: Estimate, level: number): number {
    return level < from ? logSum(noise, this.rounding(level)) : noise
  }

  product(a: number, b: number, level: number, extraPolynomials = 0): number {
    if (this.isBgv) return a + b + this.modulusBits[level] + log2(this.degree)
    const growth = log2(this.degree / 2) + (extraPolynomials * log2(4 * this.degree)) / 2
    return logSum(a, b) + this.plainBits + growth
  }

  /** BGV multiplies the operands of a sum by these, to give them one correction factor. */
  balance(a: bigint, b: bigint): [bigint, bigint] {
    const t = this.plainModulus
    if (a === b) return [1n, 1n]
    const ratio = reduce(b * (modularInverse(a, t) ?? 1n), t)
    const cost = (pair: bigint[]): bigint =>
      pair.reduce((sum, x) => sum + (absolute(x) > t / 2n ? t - absolute(x) : absolute(x)), 0n)
    let best: [bigint, bigint] = [ratio, 1n]
    for (const pair of euclidSteps(ratio, t)) {
      if (gcd(pair[0], t) === 1n && cost(pair) < cost(best)) best = pair
    }
    // SEAL multiplies by the residue, so a small negative factor costs as much as the modulus.
    return [reduce(best[0], t), reduce(best[1], t)]
  }

  private plainGrowth({ data, ntt }: Estimate): number {
    const dense = (terms: number): number =>
      this.plainBits + log2(Math.min(terms, this.degree)) / 2 - 1
    if (!data) return dense(this.degree)
    if (data.reading === 'slots' && data.period !== 1)
      return dense(2 * (data.period ?? this.degree))
    const total = data.values.reduce<number>((sum, value) => sum + magnitude(value), 0)
    // BFV multiplies by a lone negative coefficient as by its residue.
    const negative = !this.isBgv && !ntt && data.values.some((value) => realPart(value) < 0)
    return Math.max(log2(Math.max(1, total)), negative ? this.plainBits : 0)
  }

  after({ op, integer }: Call, operands: Estimate[], result: Estimate): number {
    const [a, b = a] = operands
    const { level } = result
    switch (op) {
      case 'encryptSymmetric':
        return this.added(level, ERROR_DEVIATION + 0.5)
      case 'load':
      case 'encrypt':
      case 'encryptZero':
        return this.hasSpecial
          ? this.rounding(level)
          : this.added(level, ERROR_DEVIATION * sqrt((4 * this.degree) / 3))
      case 'add':
      case 'sub': {
        if (!this.isBgv && areUnrelatedProducts(a, b)) return logSum(2 * a.noise, 2 * b.noise) / 2
        const [x, y] = this.balance(a.correction, b.correction).map((factor) =>
          log2(Number(factor)),
        )
        return logSum(a.noise + x, b.noise + y)
      }
      case 'addPlain':
      case 'subPlain':
        return logSum(a.noise, this.added(level, 0.5))
      case 'multiply':
      case 'square':
        return this.product(a.noise, b.noise, level, Math.max(a.size, b.size) - 2)
      case 'exponentiate': {
        let noise = a.noise
        for (let power = 1; power < integer!; power *= 2) {
          noise = logSum(this.product(noise, noise, level), this.keySwitch(level))
        }
        return noise
      }
      case 'multiplyPlain':
        return a.noise + this.plainGrowth(b)
      case 'relinearize':
        return a.size > 2 ? logSum(a.noise, this.keySwitch(level)) : a.noise
      case 'rotateRows':
      case 'rotateColumns':
      case 'applyGalois':
        return logSum(a.noise, this.keySwitch(level))
      case 'modSwitchToNext':
      case 'modSwitchTo':
        return this.switched(a, level)
      case 'modReduceToNext':
      case 'modReduceTo':
        return a.noise + this.modulusBits[a.level] - this.modulusBits[level]
      case 'encode':
      case 'decrypt':
        return -Infinity
      case 'decode':
      case 'negate':
      case 'rescaleToNext':
      case 'rescaleTo':
      case 'setScale':
      case 'rotateVector':
      case 'complexConjugate':
      case 'toNtt':
      case 'fromNtt':
        return a.noise
    }
  }
}

// How many deviations out the worst slot can be: for a Gaussian, and for a product of two.
const GAUSSIAN_TAIL = 4.5
const PRODUCT_TAIL = 11
// SEAL's encoder works in doubles.
const DOUBLE_ERROR = 2 ** -49

/** Bounds on the error of CKKS slots: likely ones for noise, worst-case ones for the data. */
export class CkksNoise extends Chain implements NoiseModel {
  private rounding(size: number): number {
    const perPolynomial = sqrt((2 * this.degree) / 3)
    return sqrt(this.degree / 12) * (PRODUCT_TAIL * perPolynomial) ** (size - 1)
  }

  /**
   * The error of a key switch, in a sum of this many different slots. Their errors are
   * uncorrelated, and the bias falls off as 1, 1/3, 1/5, … from slot to slot.
   */
  keySwitch(level: number, slots = 1): number {
    // SEAL's digits are not centred on 0, and their mean piles up in the first slots.
    const bias =
      ((GAUSSIAN_TAIL * this.degree ** 1.5) / Math.PI) * (slots > 1 ? Math.PI / sqrt(8) : 1)
    const spread = (PRODUCT_TAIL * this.degree * sqrt(slots)) / sqrt(12)
    return ERROR_DEVIATION * this.digits[level] * (bias + spread) + this.rounding(2) * sqrt(slots)
  }

  private encoding({ data, scale, magnitude: size }: Estimate): number {
    const [constant] = data?.period === 1 ? data.values : []
    if (typeof constant === 'number') {
      return Math.abs(Math.round(constant * scale) - constant * scale) / scale + size * 2 ** -52
    }
    const terms = Math.min(this.degree, 2 * (data?.period ?? this.degree))
    return (GAUSSIAN_TAIL * sqrt(terms / 6)) / scale + size * DOUBLE_ERROR
  }

  after({ op }: Call, operands: Estimate[], result: Estimate): number {
    const [a, b = a] = operands
    const { level, scale, size } = result
    const fresh = GAUSSIAN_TAIL * ERROR_DEVIATION * sqrt(this.degree)
    const publicKey = this.hasSpecial ? this.rounding(2) : this.rounding(2) * 5 * ERROR_DEVIATION
    switch (op) {
      case 'encode':
        return (result.data ? 0 : a.noise) + this.encoding(result)
      case 'encryptSymmetric':
        return a.noise + fresh / scale
      case 'encrypt':
        return a.noise + publicKey / scale
      case 'load':
      case 'encryptZero':
        return publicKey / scale
      case 'add':
      case 'sub':
      case 'addPlain':
      case 'subPlain':
        return a.noise + b.noise
      case 'multiply':
      case 'square':
      case 'multiplyPlain':
        return a.noise * b.magnitude + b.noise * a.magnitude + a.noise * b.noise
      case 'relinearize':
        return a.size > 2 ? a.noise + this.keySwitch(level) / scale : a.noise
      case 'rotateVector':
      case 'complexConjugate':
      case 'applyGalois':
        return a.noise + this.keySwitch(level) / scale
      case 'rescaleToNext':
      case 'rescaleTo':
        return level < a.level ? a.noise + this.rounding(size) / scale : a.noise
      case 'setScale':
        return (a.noise * a.scale) / scale + a.magnitude * Math.abs(a.scale / scale - 1)
      case 'decode':
      case 'decrypt':
      case 'negate':
      case 'exponentiate':
      case 'modSwitchToNext':
      case 'modSwitchTo':
      case 'modReduceToNext':
      case 'modReduceTo':
      case 'rotateRows':
      case 'rotateColumns':
      case 'toNtt':
      case 'fromNtt':
        return a.noise
    }
  }

  /** The error after decoding. */
  static decoded({ noise, magnitude: size }: Estimate): number {
    return noise + size * DOUBLE_ERROR
  }
}
