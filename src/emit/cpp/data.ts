import { centre } from '../../math/modular.ts'
import { isZero, type Scalar } from '../../math/scalar.ts'
import { hasBatching, type Parameters } from '../../model/parameters.ts'
import type { Data, Output } from '../../model/plan.ts'
import { lengthOf, type Reading } from '../../model/values.ts'
import type { Call } from '../dialect.ts'
import type { Outline } from '../outline.ts'
import { argumentOf } from './inputs.ts'
import { fitsInteger, numberType, typeOfValues, type NumberType } from './literals.ts'
import { tableOf } from './tables.ts'

const LONGEST_INLINE = 40

/** Whether numbers are the coefficients of a plaintext, and so pass through no encoder. */
const isPolynomial = (reading: Reading, parameters: Parameters): boolean =>
  reading === 'coefficients' || !hasBatching(parameters)

/** What an `encode` step packs, as an expression. */
export interface Content {
  expression: string
  type: NumberType
  form: 'scalar' | 'slots' | 'polynomial'
}

/** Without the zeros at the end, and with integers that are too long replaced by their residues. */
export function significant(values: readonly Scalar[], { plainModulus }: Parameters): Scalar[] {
  const end = values.findLastIndex((value) => !isZero(value)) + 1
  const shorten = (x: Scalar): Scalar =>
    plainModulus === null || fitsInteger(x) ? x : centre(x as bigint, plainModulus)
  return end === 0 ? [0n] : values.slice(0, end).map(shorten)
}

function constant({ values, period }: Data, type: NumberType, outline: Outline): string {
  const literals = significant(values, outline.plan.parameters).map(type.literal)
  if (period === 1) return literals[0]
  const inline = `{${literals.join(', ')}}`
  if (inline.length <= LONGEST_INLINE) return inline
  return `values_of(${tableOf(outline, type, literals)})`
}

function repeated(once: string, type: NumberType, period: number | string | null): string {
  if (period === null || period === 1) return once
  return `repeat${once.startsWith('{') ? `<${type.name}>` : ''}(${once}, ${period})`
}

function formOf({ period, reading }: Data, parameters: Parameters): Content['form'] {
  if (period === 1) return 'scalar'
  return isPolynomial(reading, parameters) ? 'polynomial' : 'slots'
}

function contentOfData(data: Data, outline: Outline): Content {
  const { parameters } = outline.plan
  const { values, period, input } = data
  const argument = input && outline.arguments.get(input.index)
  const type = typeOfValues(argument ? argument.input.values : values, parameters)
  const given = (): string => {
    const [all, { shape }] = [argumentOf(outline, argument!), argument!.input]
    if (shape.length === 0) return period === 1 ? all : `{${all}}`
    if (period === 1) return `${all}[${input!.offset}]`
    if (values.length === lengthOf(shape)) return all
    return `slice(${all}, ${input!.offset}, ${values.length})`
  }
  const once = argument ? given() : constant(data, type, outline)
  return { expression: repeated(once, type, period), type, form: formOf(data, parameters) }
}

export function contentOf({ step, operands, outline }: Call): Content {
  if (step.data?.blind !== undefined) {
    const mask = contentOfData(step.data, outline)
    const isCkks = outline.plan.parameters.scheme === 'ckks'
    const everywhere = mask.form === 'scalar' && hasBatching(outline.plan.parameters)
    const once = mask.form === 'scalar' ? `{${mask.expression}}` : mask.expression
    const flags = everywhere ? `repeat<${mask.type.name}>(${once}, 1)` : once
    return {
      type: mask.type,
      form: everywhere || mask.form === 'slots' ? 'slots' : 'polynomial',
      expression: `random_where(${flags}${isCkks ? `, ${step.data.blind}` : ''})`,
    }
  }
  if (step.data) return contentOfData(step.data, outline)
  const { parameters, steps } = outline.plan
  const { reading, complex } = steps[step.operands[0]].decoding!
  const form = isPolynomial(reading, parameters) ? 'polynomial' : 'slots'
  return { expression: operands[0], type: numberType(parameters, complex), form }
}

/** The expression that reads the first `length` numbers of a plaintext. */
export function decoded(
  plaintext: string,
  { reading, signed, complex }: Pick<Output, 'reading' | 'signed' | 'complex'>,
  length: number | string,
  parameters: Parameters,
): string {
  const operands = `(tools, ${plaintext}, ${length})`
  if (parameters.scheme === 'ckks') return (complex ? 'decode_complex' : 'decode') + operands
  const residues = isPolynomial(reading, parameters)
    ? `decode_polynomial(${plaintext}, ${length})`
    : `decode${operands}`
  return signed ? `to_signed(${residues})` : residues
}
