import { isComplex } from '../../math/scalar.ts'
import { hasBatching, topLevel, type Parameters } from '../../model/parameters.ts'
import type { Data, Output } from '../../model/plan.ts'
import { lengthOf, type Reading } from '../../model/values.ts'
import type { Call } from '../dialect.ts'
import type { Outline } from '../outline.ts'
import { tablesOf, valuesName } from './given-names.ts'
import { forScheme } from './inputs.ts'
import type { Library } from './library.ts'
import { scaleLiteral, trimmedLiteral } from './literals.ts'
import type { Support } from './module.ts'

const isPolynomial = (reading: Reading, parameters: Parameters): boolean =>
  reading === 'coefficients' || !hasBatching(parameters)

/** What an `encode` step packs. */
interface Content {
  expression: string
  polynomial: boolean
  complex: boolean
}

function contentOfData({ values, period, reading, input }: Data, outline: Outline): Content {
  const { parameters } = outline.plan
  const argument = input && outline.arguments.get(input.index)
  let once: string
  if (argument) {
    const whole = values.length === lengthOf(argument.input.shape)
    const part = whole ? '' : `[${input.offset}:${input.offset + values.length}]`
    once = valuesName(outline, argument.field) + part
  } else {
    const text = trimmedLiteral(forScheme(values, parameters.scheme))
    once = period === 1 ? text : tablesOf(outline).refer(text)
  }
  // A number in every slot is the constant polynomial.
  const polynomial = isPolynomial(period === 1 ? 'slots' : reading, parameters)
  const repeats = period !== null && !(polynomial && period === 1)
  const repeated = period === 1 ? `${once} * SLOTS` : `repeat(${once}, ${period})`
  return {
    expression: repeats ? repeated : once,
    polynomial,
    complex: (argument ? argument.input.values : values).some(isComplex),
  }
}

function contentOf({ step, operands, outline }: Call): Content {
  if (step.data?.blind !== undefined) {
    const mask = contentOfData(step.data, outline)
    const expression =
      outline.plan.parameters.scheme === 'ckks'
        ? `random_reals(${mask.expression}, ${step.data.blind})`
        : `random_residues(${mask.expression})`
    return { ...mask, expression }
  }
  if (step.data) return contentOfData(step.data, outline)
  const { reading, complex } = outline.plan.steps[step.operands[0]].decoding!
  const polynomial = isPolynomial(reading, outline.plan.parameters)
  return { expression: operands[0], polynomial, complex }
}

export function encoded(call: Call, { tools }: Library): string {
  const { step, outline } = call
  const { parameters } = outline.plan
  const { expression, polynomial, complex } = contentOf(call)
  const operands = [tools.name, expression]
  if (parameters.scheme === 'ckks') {
    operands.push(`scale=${scaleLiteral(step.scale!)}`)
    const top = topLevel(parameters)
    if ((step.level ?? top) !== top) operands.push(`level=${step.level}`)
  }
  const kind = complex ? '_complex' : polynomial ? '_polynomial' : ''
  return `encode${kind}(${operands.join(', ')})`
}

/** The expression that reads all the numbers of a plaintext. */
export function decoded(
  plaintext: string,
  { reading, signed, complex }: Pick<Output, 'reading' | 'signed' | 'complex'>,
  parameters: Parameters,
  { tools }: Library,
): string {
  const operands = `(${tools.name}, ${plaintext})`
  if (parameters.scheme === 'ckks') return (complex ? 'decode_complex' : 'decode') + operands
  if (!isPolynomial(reading, parameters)) {
    return signed ? `decode${operands}` : `unsigned(decode${operands})`
  }
  const residues = `decode_polynomial(${plaintext})`
  return signed ? `signed(${residues})` : residues
}

export const FIRST_SLOTS = '"""The values go in the first slots, and zeros in the rest."""'

export const NOISE_WARNING =
  'warnings.warn("A result has no noise budget left, or another key: its values may be wrong.")'

/** `text` gives a plaintext as SEAL prints it. */
export const decodePolynomial = (type: string, text: string): string =>
  `def decode_polynomial(plaintext: ${type}) -> list[int]:
    """Lowest power first. SEAL gives out coefficients as text, such as "1Fx^2 + 3"."""
    coefficients = [0] * DEGREE
    for term in ${text}.split(" + "):
        digits, _, power = term.partition("x^")
        coefficients[int(power or 0)] = int(digits, 16)
    return coefficients`

export const CODING_SUPPORT: Support = {
  repeat: () => `def repeat(values: list, period: int) -> list:
    """The values and then zeros, starting again every \`period\` slots."""
    once = values + [0] * (period - len(values))
    return (once * (SLOTS // period + 1))[:SLOTS]`,
  random_reals: () => `def random_reals(mask: list, bound: float) -> list[float]:
    """A fresh random number within the bound for each 1 of the mask."""
    generator = secrets.SystemRandom()
    return [generator.uniform(-bound, bound) if flag else 0.0 for flag in mask]`,
  random_residues: () => `def random_residues(mask: list) -> list[int]:
    """A fresh random residue for each 1 of the mask."""
    return [secrets.randbelow(PLAIN_MODULUS) if flag else 0 for flag in mask]`,
  unsigned: () => `def unsigned(values: list[int]) -> list[int]:
    return [value % PLAIN_MODULUS for value in values]`,
  signed: () => `def signed(values: list[int]) -> list[int]:
    """Reads the upper half of the residues as negative numbers."""
    return [x - PLAIN_MODULUS if x > PLAIN_MODULUS // 2 else x for x in unsigned(values)]`,
}
