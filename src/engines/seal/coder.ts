import type { BatchEncoder, CKKSEncoder, Plaintext } from 'node-seal'
import { imaginaryUnit } from '../../math/imaginary-unit.ts'
import { plaintextBytes, plaintextCoefficients } from '../../formats/seal/coefficients.ts'
import { parmsId } from '../../formats/seal/parms-id.ts'
import { centre, reduce } from '../../math/modular.ts'
import {
  complex,
  imaginaryPart,
  isComplex,
  largestMagnitude,
  realPart,
  type Scalar,
} from '../../math/scalar.ts'
import { modulusBitsAtLevel, primesAtLevel, slotCount } from '../../model/parameters.ts'
import type { Data } from '../../model/plan.ts'
import { slotAt, type Reading } from '../../model/values.ts'
import type { Context } from './context.ts'
import { SealError } from './errors.ts'
import { scoped } from './scope.ts'

// Larger products of a value and its scale turn into Infinity inside SEAL and ruin the instance.
const LARGEST_COEFFICIENT = 2 ** 1000

/** Numbers to plaintexts and back, including what node-seal's encoders leave out. */
export class Coder {
  private readonly context: Context
  private batch?: BatchEncoder
  private ckks?: CKKSEncoder
  private imaginaryUnits?: bigint[]

  constructor(context: Context) {
    this.context = context
  }

  private get batchEncoder(): BatchEncoder {
    const { context } = this
    return (this.batch ??= context.own(new context.seal.BatchEncoder(context.native)))
  }

  private get ckksEncoder(): CKKSEncoder {
    const { context } = this
    return (this.ckks ??= context.own(new context.seal.CKKSEncoder(context.native)))
  }

  /** How many numbers to hand over: SEAL fills up with zeros, and refuses too many itself. */
  private countOf({ values, period }: Data): number {
    return period === null ? values.length : Math.max(period, slotCount(this.context.parameters))
  }

  encode(data: Data, scale = 1, level = this.context.top): Plaintext {
    const { plainModulus } = this.context.parameters
    if (plainModulus !== null) return this.encodeIntegers(data, plainModulus)
    if (!(largestMagnitude(data.values) * scale < LARGEST_COEFFICIENT)) {
      throw new SealError('encoded values are too large', 'std::invalid_argument')
    }
    const [first] = data.values
    if (data.period === 1 && typeof first === 'number' && this.fitsEasily(first, scale, level))
      return this.encodeConstant(first, scale, level)
    const real = this.encodeReals(data, realPart, scale, level)
    if (!data.values.some(isComplex)) return real
    return scoped((own) => {
      const words = this.wordsOf(own(real))
      const imaginary = this.encodeReals(
        data,
        (x, i) => imaginaryPart(x) * (i % 2 ? -1 : 1),
        scale,
        level,
      )
      return this.fromWords(this.plusTimesUnit(words, this.wordsOf(own(imaginary))), scale, level)
    })
  }

  /** Anything near a limit goes through SEAL's encoder, which refuses it in its own words. */
  private fitsEasily(value: number, scale: number, level: number): boolean {
    const { parameters, top } = this.context
    const bits = Math.log2(Math.max(1, Math.abs(value)) * scale)
    return scale >= 1 && level <= top && bits + 3 < modulusBitsAtLevel(parameters, level)
  }

  /** The transform of a constant is that constant in every place, so none need be made. */
  private encodeConstant(value: number, scale: number, level: number): Plaintext {
    const { parameters } = this.context
    const primes = primesAtLevel(parameters, level)
    const rounded = BigInt(Math.sign(value) * Math.round(Math.abs(value * scale)))
    const words = new BigUint64Array(primes.length * parameters.degree)
    primes.forEach((prime, i) =>
      words.fill(reduce(rounded, prime), i * parameters.degree, (i + 1) * parameters.degree),
    )
    return this.fromWords(words, scale, level)
  }

  private encodeIntegers(data: Data, plainModulus: bigint): Plaintext {
    const { context } = this
    const isPolynomial = data.reading === 'coefficients' || data.period === 1
    const residues = data.values.map((value) => reduce(value as bigint, plainModulus))
    const words = new BigUint64Array(isPolynomial ? residues.length : this.countOf(data))
    for (let start = 0; start < words.length; start += data.period ?? Infinity)
      words.set(residues, start)
    if (isPolynomial)
      return context.load(new context.seal.Plaintext(), plaintextBytes({ coefficients: words }))
    const encoder = this.batchEncoder
    return context.plaintext((plain) => encoder.encode(words, plain))
  }

  private encodeReals(
    data: Data,
    part: (x: Scalar, slot: number) => number,
    scale: number,
    level: number,
  ): Plaintext {
    const { context } = this
    const slots = new Float64Array(this.countOf(data))
    // An even run, since imaginary parts alternate in sign.
    const run = Math.min(slots.length, Math.max(2, data.period ?? Infinity))
    for (let i = 0; i < run; i++) slots[i] = part(slotAt(data, i, 0), i)
    for (let filled = run; filled < slots.length; filled *= 2) slots.copyWithin(filled, 0, filled)
    return context.plaintext((plain) => {
      this.ckksEncoder.encode(slots, scale, plain)
      if (level < context.top)
        context.evaluator.plainModSwitchToInplace(plain, context.parmsIds[level])
    })
  }

  /** All slots or coefficients. Integers come signed; imaginary parts only if asked for. */
  decode(plain: Plaintext, reading: Reading, withImaginary = false): Scalar[] {
    const { plainModulus, degree } = this.context.parameters
    if (plainModulus !== null && (reading === 'slots' || plain.isNttForm())) {
      return Array.from(this.batchEncoder.decodeBigInt64(plain) as BigInt64Array)
    }
    if (plainModulus !== null) {
      const words = this.wordsOf(plain)
      return Array.from({ length: degree }, (_, i) => centre(words[i] ?? 0n, plainModulus))
    }
    const real = Array.from(this.ckksEncoder.decodeFloat64(plain) as Float64Array)
    if (!withImaginary) return real
    return scoped((own) => {
      const level = this.context.stateOf(plain).level!
      const words = this.wordsOf(plain)
      const turned = this.plusTimesUnit(new BigUint64Array(words.length), words)
      const parts = this.ckksEncoder.decodeFloat64(
        own(this.fromWords(turned, plain.scale(), level)),
      ) as Float64Array
      return real.map((re, i) => complex(re, i % 2 ? parts[i] : -parts[i]))
    })
  }

  private wordsOf(plain: Plaintext): BigUint64Array {
    return plaintextCoefficients(this.context.save(plain))
  }

  private fromWords(coefficients: BigUint64Array, scale: number, level: number): Plaintext {
    const { context } = this
    const id = parmsId(context.parameters, primesAtLevel(context.parameters, level).length)
    return context.load(
      new context.seal.Plaintext(),
      plaintextBytes({ coefficients, parmsId: id, scale }),
    )
  }

  /** a + b·X^(degree/2), in NTT form. That monomial is i in even slots and -i in odd ones. */
  private plusTimesUnit(a: BigUint64Array, b: BigUint64Array): BigUint64Array {
    const { degree, primes } = this.context.parameters
    const units = (this.imaginaryUnits ??= primes.map((prime) => imaginaryUnit(degree, prime)))
    return a.map((word, i) => {
      const [prime, unit] = [primes[Math.floor(i / degree)], units[Math.floor(i / degree)]]
      return (word + b[i] * (i % degree < degree / 2 ? unit : prime - unit)) % prime
    })
  }
}
