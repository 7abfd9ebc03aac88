import { asFloating, isComplex, isZero, type Scalar } from '../../math/scalar.ts'
import { hasBatching, topLevel, type Parameters } from '../../model/parameters.ts'
import type { Data, Input, Output } from '../../model/plan.ts'
import { lengthOf, type Reading } from '../../model/values.ts'
import type { Call } from '../dialect.ts'
import type { Argument, Outline } from '../outline.ts'
import { vectorLiteral } from './literals.ts'

export const hasComplex = (values: readonly Scalar[]): boolean => values.some(isComplex)

/** Values as the scheme's encoder takes them. */
export const forScheme = (values: readonly Scalar[], { scheme }: Parameters): readonly Scalar[] =>
  scheme === 'ckks' ? values.map(asFloating) : values

export const holderOf = ({ secret }: Input): string => (secret ? 'secretInputs' : 'publicInputs')

export const argumentOf = ({ input, field }: Argument): string => `${holderOf(input)}.${field}`

export function encodesBelowTop({ plan }: Outline): boolean {
  const top = topLevel(plan.parameters)
  return plan.steps.some(({ op, level }) => op === 'encode' && (level ?? top) !== top)
}

interface Table {
  name: string
  type?: string
}

const LONGEST_INLINE = 40
const tablesByOutline = new WeakMap<Outline, Map<string, Table>>()

/** The name of each list that is too long to stand in its call, by its text. */
export function tablesOf(outline: Outline): Map<string, Table> {
  const tables = tablesByOutline.get(outline) ?? new Map<string, Table>()
  tablesByOutline.set(outline, tables)
  return tables
}

function constant(values: readonly Scalar[], outline: Outline): string {
  const end = values.findLastIndex((value) => !isZero(value)) + 1
  const significant = end === 0 ? [0] : values.slice(0, end)
  const text = vectorLiteral(forScheme(significant, outline.plan.parameters))
  if (text.length <= LONGEST_INLINE && !text.includes('\n')) return text
  const tables = tablesOf(outline)
  if (!tables.has(text))
    tables.set(text, { name: outline.namer.invent(`TABLE_${tables.size + 1}`, '_') })
  return tables.get(text)!.name
}

function fromArgument(argument: Argument, offset: number, length: number): string {
  const { shape } = argument.input
  if (shape.length === 0) return `[${argumentOf(argument)}]`
  const all = argumentOf(argument) + (shape.length === 2 ? '.flat()' : '')
  return length === lengthOf(shape) ? all : `${all}.slice(${offset}, ${offset + length})`
}

/** Whether numbers are read and written as coefficients, which node-seal has no encoder for. */
const isPolynomial = (reading: Reading, parameters: Parameters): boolean =>
  reading === 'coefficients' || !hasBatching(parameters)

/** What an `encode` step packs, as an expression. */
export interface Content {
  expression: string
  polynomial: boolean
  complex: boolean
}

function contentOfData({ values, period, reading, input }: Data, outline: Outline): Content {
  const { parameters } = outline.plan
  const argument = input && outline.arguments.get(input.index)
  const once = argument
    ? fromArgument(argument, input.offset, values.length)
    : constant(values, outline)
  // A number in every slot is the constant polynomial.
  const polynomial = isPolynomial(period === 1 ? 'slots' : reading, parameters)
  const repeats = period !== null && !(polynomial && period === 1)
  const everySlot = period === 1 && once.startsWith('[') ? `fill(${once.slice(1, -1)})` : null
  return {
    expression: repeats ? (everySlot ?? `repeat(${once}, ${period})`) : once,
    polynomial,
    complex: hasComplex(argument ? argument.input.values : values),
  }
}

export function contentOf({ step, operands, outline }: Call): Content {
  if (step.data?.blind !== undefined) {
    const mask = contentOfData(step.data, outline)
    const bound = outline.plan.parameters.scheme === 'ckks' ? `, ${step.data.blind}` : ''
    return { ...mask, expression: `randomWhere(${mask.expression}${bound})` }
  }
  if (step.data) return contentOfData(step.data, outline)
  const decoding = outline.plan.steps[step.operands[0]].decoding!
  return {
    expression: operands[0],
    polynomial: isPolynomial(decoding.reading, outline.plan.parameters),
    complex: decoding.complex,
  }
}

type Decoding = Pick<Output, 'reading' | 'signed' | 'complex'>

/** The expression that reads the first `length` numbers of a plaintext. */
export function decoded(
  plaintext: string,
  how: Decoding,
  length: number,
  parameters: Parameters,
): string {
  const operands = `(tools, ${plaintext}, ${length})`
  if (parameters.scheme === 'ckks') return (how.complex ? 'decodeComplex' : 'decode') + operands
  const residues = isPolynomial(how.reading, parameters)
    ? `decodePolynomial(${plaintext}, ${length})`
    : `decode${operands}`
  return how.signed ? `${residues}.map(signed)` : residues
}

export function resultType(how: Decoding, { scheme }: Parameters): string {
  if (scheme !== 'ckks') return 'bigint'
  return how.complex ? 'Complex' : 'number'
}
