import { isComplex, type Scalar } from '../../math/scalar.ts'
import type { Datum } from '../module/module.ts'
import { bracketed } from './lines.ts'

/** `first + span * i / parts`, for each i up to `length`. */
export interface Progression {
  length: number
  first: number
  span: number
  parts: number
}

export interface LiteralSyntax {
  indent: string
  padding?: string
  /** Whether a comma may follow the last item. */
  trailing: boolean
  scalar(value: Scalar | string | boolean): string
  key(name: string): string
  progression?(terms: Progression): string
}

const LONGEST_PLAIN_LIST = 12

const isList = (datum: Datum): datum is readonly Datum[] => Array.isArray(datum)

const isScalar = (datum: Datum): datum is Scalar | string | boolean =>
  typeof datum !== 'object' || ('re' in datum && 'im' in datum && typeof datum.re === 'number')

/** Null unless the values are evenly spaced to the last bit. */
function progressionOf(values: readonly Datum[]): Progression | null {
  const isSmall = (x: Datum): boolean =>
    (typeof x === 'number' || typeof x === 'bigint') && Math.abs(Number(x)) < 2 ** 30
  if (values.length <= LONGEST_PLAIN_LIST || !values.every(isSmall)) return null
  const numbers = values.map(Number)
  const { length, 0: first } = numbers
  const candidates = [
    { length, first, span: numbers[1] - first, parts: 1 },
    { length, first, span: numbers[length - 1] - first, parts: length - 1 },
  ]
  const fits = ({ span, parts }: Progression): boolean =>
    numbers.every((x, i) => x === first + (span * i) / parts)
  return candidates.find(fits) ?? null
}

/** The term of a progression, in `i`. */
export function termOf({ first, span, parts }: Progression): string {
  if (span === 0) return String(first)
  const multiple = span === 1 ? 'i' : `${span} * i`
  return `${first === 0 ? '' : `${first} + `}${multiple}${parts === 1 ? '' : ` / ${parts}`}`
}

export function literal(datum: Datum, syntax: LiteralSyntax): string {
  const { indent, padding, trailing } = syntax
  if (isScalar(datum)) return syntax.scalar(datum)
  if (!isList(datum)) {
    const entries = Object.entries(datum).map(
      ([name, value]) => `${syntax.key(name)}: ${literal(value, syntax)}`,
    )
    return bracketed(indent, ['{', '}'], entries, { padding, trailing, room: 88 }).text
  }
  const progression = progressionOf(datum)
  if (progression && syntax.progression) return syntax.progression(progression)
  const items = datum.map((item) => literal(item, syntax))
  const packed = items.every(({ length }) => length <= 26)
  return bracketed(indent, ['[', ']'], items, { packed, trailing }).text
}

/** The shortest digits that read back as the same double, and never as a long integer. */
export const doubleLiteral = (x: number): string =>
  Math.abs(x) > Number.MAX_SAFE_INTEGER ? x.toExponential() : String(x)

/** The exponent of a scale that is a power of two. */
export function exponentOf(scale: number): number | null {
  const bits = Math.round(Math.log2(scale))
  return scale === 2 ** bits ? bits : null
}

/** In ASCII, and without the bracket that would end a raw string of C++. */
const jsonString = (text: string): string =>
  JSON.stringify(text).replace(
    /[^ -(*-~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

const JSON_SYNTAX: LiteralSyntax = {
  indent: '  ',
  trailing: false,
  key: jsonString,
  scalar(value) {
    if (typeof value === 'string') return jsonString(value)
    if (typeof value === 'boolean') return String(value)
    if (typeof value === 'number') return doubleLiteral(value)
    if (isComplex(value))
      return `{"re": ${doubleLiteral(value.re)}, "im": ${doubleLiteral(value.im)}}`
    return Number.isSafeInteger(Number(value)) ? String(value) : `"${value}"`
  },
}

/** An integer beyond 2^53 is a decimal string, and a complex number has `re` and `im`. */
export const jsonOf = (datum: Datum): string => literal(datum, JSON_SYNTAX)
