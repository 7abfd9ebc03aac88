import { centre } from '../../../math/modular.ts'
import { asFloating, isComplex, isZero, type Scalar } from '../../../math/scalar.ts'
import { hasBatching, topLevel } from '../../../model/parameters.ts'
import { isInOrder, type Placement } from '../../../model/placement.ts'
import type { Data, Opening, Step } from '../../../model/plan.ts'
import type { Reading, Shape } from '../../../model/values.ts'
import type { Datum } from '../../module/module.ts'
import { code, ref, type Part, type Snippet } from '../../module/snippet.ts'
import type { Constant, Node } from '../../program/flow.ts'
import type { Workshop } from '../../program/library.ts'
import type { Binding } from './binding.ts'
import type { SealJob } from './job.ts'
import type { SealKeys } from './keys.ts'

/** As the runtime reads it: a list of numbers for each block. */
const flat = (placement: Placement): number[][] =>
  placement.map(({ slot, index, axes }) => [
    slot,
    index,
    ...axes.flatMap(({ count, slotStride, indexStride }) => [count, slotStride, indexStride]),
  ])

export type Encoding = Pick<Node, 'constants'> & {
  /** Tells apart the ways in which it is spelled. */
  form: string
  value(operands: Snippet[], constants: Record<string, Snippet>): Snippet
}

/** The expressions that turn numbers into plaintexts, and ciphertexts back into numbers. */
export class Coding {
  private readonly workshop: Workshop
  private readonly job: SealJob
  private readonly binding: Binding
  private readonly keys: SealKeys
  private readonly isCkks: boolean

  constructor(workshop: Workshop, job: SealJob, binding: Binding, keys: SealKeys) {
    this.workshop = workshop
    this.job = job
    this.binding = binding
    this.keys = keys
    this.isCkks = job.plan.parameters.scheme === 'ckks'
  }

  call(name: string, ...operands: Part[]): Snippet {
    const { printer } = this.workshop
    return printer.call(ref(printer.cased(name)), ...operands)
  }

  /** What a function of the runtime takes first if it makes objects. */
  get making(): Snippet[] {
    return [
      ref(this.binding.tools.name),
      ...(this.workshop.printer.language === 'js' ? [ref('scope')] : []),
    ]
  }

  /** The same for one that encodes public values, which in Python is told how. */
  get encodingOnce(): Snippet[] {
    return [
      ...this.making,
      ...(this.workshop.printer.language === 'python' ? [ref(this.slotCoder('encode'))] : []),
    ]
  }

  /** One file of Python serves all schemes. */
  private slotCoder(verb: 'encode' | 'decode'): string {
    return this.workshop.printer.language === 'python'
      ? `${verb}_${this.isCkks ? 'reals' : 'integers'}`
      : verb
  }

  private isPolynomial(reading: Reading): boolean {
    return reading === 'coefficients' || !hasBatching(this.job.plan.parameters)
  }

  isComplex(data: Data): boolean {
    const { source } = data
    return source ? !!this.job.plan.clear.get(source.value)?.complex : data.values.some(isComplex)
  }

  /** Without the zeros at the end, and with integers as their nearest residues. */
  private written(values: readonly Scalar[]): Scalar[] {
    const { plainModulus } = this.job.plan.parameters
    const end = Math.max(1, values.findLastIndex((value) => !isZero(value)) + 1)
    const shorten = (x: Scalar): Scalar =>
      typeof x === 'bigint' && plainModulus !== null && (x >= plainModulus || x <= -plainModulus)
        ? centre(x, plainModulus)
        : x
    return Array.from({ length: end }, (_, i) =>
      (this.isCkks ? asFloating : shorten)(values[i] ?? 0n),
    )
  }

  /** A plaintext in a kernel's table. `sourceOf` says where its array stands among the kernel's. */
  content(
    { data, scale, level }: Step,
    sourceOf: (value: number) => number,
  ): Record<string, Datum> {
    if (!data) throw new Error('A kernel multiplies by written numbers only')
    const { source, period } = data
    return {
      ...(source
        ? { source: sourceOf(source.value), placement: flat(source.placement) }
        : { values: this.written(data.values) }),
      ...(period !== null && { period }),
      ...(scale !== undefined && { scale, level: level ?? topLevel(this.job.plan.parameters) }),
    }
  }

  /** The numbers of an `encode` step. */
  private numbersOf(data: Data, isPolynomial: boolean): Encoding {
    const { source, period, blind } = data
    const { printer } = this.workshop
    const isRepeated = period !== null && !(isPolynomial && period === 1)
    const written = source ? [] : this.written(data.values)
    const isFilled = !source && isRepeated && period === 1
    const constants: Record<string, Constant> = {
      ...(source && { placement: { kind: 'table', value: flat(source.placement) } }),
      ...(isFilled && { value: { kind: 'number', value: written[0] } }),
      ...(!source && !isFilled && { values: { kind: 'numbers', value: written } }),
    }
    const drawing =
      printer.language !== 'python' ? 'randomWhere' : this.isCkks ? 'randomReals' : 'randomResidues'
    return {
      constants,
      form: [Object.keys(constants), period, blind].join(),
      value: ([x], { placement, value, values }) => {
        const once = source ? this.call('laidOut', x, placement) : values
        const all = isFilled
          ? this.call('fill', value)
          : isRepeated
            ? this.call('repeat', once, period)
            : once
        return blind === undefined
          ? all
          : this.call(drawing, all, ...(this.isCkks ? [printer.number(blind)] : []))
      },
    }
  }

  /** Whether a plaintext is real numbers in slots that are the same in every request. */
  isPlain({ data }: Step): boolean {
    if (!data || data.blind !== undefined || this.isComplex(data)) return false
    return !this.isPolynomial(data.period === 1 ? 'slots' : data.reading)
  }

  /** The product of a ciphertext with a plain `encode` step whose numbers may all be zero. */
  product(encode: Step): Encoding {
    return this.encoding(encode, true, true)
  }

  /** `canBeShared`: only the server reads the plaintext, and never changes it. */
  encoding(step: Step, canBeShared: boolean, multiplies = false): Encoding {
    const { data, operands, scale = 1, level } = step
    const { steps, parameters } = this.job.plan
    const decoding = steps[operands[0]]?.decoding
    // A number in every slot is the constant polynomial.
    const reading = data?.period === 1 ? 'slots' : ((data ?? decoding)?.reading ?? 'slots')
    const isPolynomial = this.isPolynomial(reading)
    const isComplex = data ? this.isComplex(data) : !!decoding?.complex
    const numbers: Encoding = data
      ? this.numbersOf(data, isPolynomial)
      : { constants: {}, form: '', value: ([x]) => x }
    const isShared = canBeShared && this.isPlain(step)
    const special = isPolynomial
      ? 'encodePolynomial'
      : isComplex && this.workshop.printer.language !== 'cpp' && 'encodeComplex'
    const name = multiplies
      ? 'timesWeights'
      : isShared
        ? 'encodeOnce'
        : special || this.slotCoder('encode')
    const placing: Record<string, Constant> = {
      scale: { kind: 'scale', value: scale },
      level: { kind: 'integer', value: level ?? topLevel(parameters) },
    }
    return {
      constants: { ...numbers.constants, ...(this.isCkks && placing) },
      form: `${name} ${numbers.form}`,
      value: (read, constants) =>
        this.call(
          name,
          ...(isShared ? this.encodingOnce : this.making),
          ...(multiplies ? [read[0]] : []),
          numbers.value(read.slice(Number(multiplies)), constants),
          ...(this.isCkks ? [constants.scale, constants.level] : []),
        ),
    }
  }

  /** All the slots of a plaintext. */
  decoded(
    plaintext: Snippet,
    { reading, signed, complex }: Pick<Opening, 'reading' | 'signed' | 'complex'>,
  ): Snippet {
    const tools = ref(this.binding.tools.name)
    if (this.isCkks)
      return this.call(complex ? 'decodeComplex' : this.slotCoder('decode'), tools, plaintext)
    const residues = this.isPolynomial(reading)
      ? this.call('decodePolynomial', plaintext)
      : this.call(this.slotCoder('decode'), tools, plaintext)
    return signed ? this.call('asSigned', residues) : residues
  }

  /** SEAL forbids asking for the noise budget of a ciphertext that another party has made. */
  decrypted(ciphertext: Snippet, keySet: string, line: number): Snippet {
    const { side, plan } = this.job
    const decryptor = this.binding.decryptor(this.keys, keySet)
    const isOwnWork = side === 'whole' && !plan.steps.some(({ op }) => op === 'load')
    const sound =
      isOwnWork && this.binding.hasBudget
        ? this.call('withBudget', decryptor, ciphertext, line)
        : ciphertext
    return this.call('decrypt', decryptor, ...this.making.slice(1), sound)
  }

  /** The tensor that some steps hold. */
  opened(opening: Opening, shape: Shape, line: number, values: Snippet[]): Snippet {
    const { printer, tables } = this.workshop
    const { parts, placements, keySet, trustedFrom } = opening
    const slots = parts.map((part, i) => {
      const { result, span } = this.job.plan.steps[part]
      if (result === 'clear') return values[i]
      return this.decoded(
        result === 'plaintext' ? values[i] : this.decrypted(values[i], keySet, span.line),
        opening,
      )
    })
    const table = (value: Datum): Snippet => tables.constant({ kind: 'table', value }, 'layout')
    const tensor =
      parts.length === 1 && isInOrder(placements, 0)
        ? this.call('shaped', slots[0], table({ shape }))
        : this.call(
            'gathered',
            printer.list(slots),
            table({ shape, placements: placements.map(flat) }),
          )
    const cause = this.job.plan.steps[parts[0]]?.span.line ?? line
    return trustedFrom > 0
      ? this.call('trusted', tensor, code`${printer.number(trustedFrom)}`, cause)
      : tensor
  }
}
