import { imaginaryPart, isComplex, realPart, type Scalar } from '../../math/scalar.ts'
import type { ClearValue } from '../../model/clear.ts'
import { describeShape, nest, type Shape } from '../../model/values.ts'
import { comment, giveBack, perform, verbatim } from '../module/module.ts'
import type { Datum, Declaration, Statement } from '../module/module.ts'
import { capitalized, Namer } from '../module/names.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import type { NumberKind } from '../printers/printer.ts'
import { kindOf } from './clear.ts'
import type { Shown } from './flow.ts'
import type { Workshop } from './library.ts'

/** Of several outputs with one name, the last is shown. */
export const lastOfEachName = <T extends { name: string }>(outputs: readonly T[]): T[] => [
  ...new Map(outputs.map((output) => [output.name, output])).values(),
]

/** An output that was computed when compiling. Small integers among reals count as reals. */
export function knownOutput(
  values: readonly Scalar[],
  shape: Shape,
  isOfIntegers: boolean,
): Pick<Shown, 'kind' | 'value'> {
  const isExact = values.every((x) => typeof x === 'bigint')
  const isLarge = values.some((x) => !Number.isSafeInteger(Number(x)))
  const real: NumberKind = isExact && (isOfIntegers || isLarge) ? 'integer' : 'real'
  const kind = values.some(isComplex) ? 'complex' : real
  const convert = (x: Scalar): Scalar => {
    if (kind === 'complex') return { re: realPart(x), im: imaginaryPart(x) }
    return kind === 'real' ? Number(x) : x
  }
  return { kind, value: { known: nest(values.map(convert), shape) } }
}

/** An output that is a value in the clear: a constant, or the result of a client line. */
export function clearOutput(
  { printer }: Workshop,
  value: ClearValue<unknown>,
  isOfIntegers: boolean,
): Pick<Shown, 'kind' | 'value'> {
  if (value.kind === 'constant')
    return knownOutput(Array.from(value.values), value.shape, isOfIntegers)
  const kind = kindOf({ ...value, integers: value.integers && isOfIntegers })
  return { kind, value: ([x]) => printer.call(ref('tensor'), x, printer.string(kind)) }
}

export const CKKS_WARNING =
  'Keep them private: together with its ciphertext, a CKKS decryption can reveal the secret key.'

const exceedsInt64 = (datum: Datum): boolean =>
  Array.isArray(datum)
    ? datum.some(exceedsInt64)
    : typeof datum === 'bigint' && BigInt.asIntN(64, datum) !== datum

function memberNames({ printer }: Workshop, outputs: Shown[]): string[] {
  const names = outputs.map(({ name }) => name)
  const namer = new Namer(
    { reserved: new Set(printer.keywords), identifier: printer.identifier },
    names,
  )
  return names.map((name) => namer.user(name))
}

export function outputType(workshop: Workshop, outputs: Shown[]): Declaration {
  const { printer } = workshop
  const isCpp = printer.language === 'cpp'
  const names = memberNames(workshop, outputs)
  const typeOf = ({ kind, shape, value }: Shown): Snippet => {
    if ('unreadable' in value) return code`${isCpp ? 'std::nullptr_t' : 'null'}`
    if (!(isCpp && 'known' in value && exceedsInt64(value.known)))
      return printer.valueType(kind, shape.length, 'output')
    return shape.length === 0 ? code`std::string` : printer.listType(code`std::string`)
  }
  const fields = outputs.map((output, i) => {
    const { name, shape, hasRows } = output
    const about =
      shape.length > 1 && isCpp ? `${capitalized(describeShape(shape))}, by rows.` : undefined
    return {
      name: names[i],
      type: typeOf(output),
      about,
      shown: { name, shape: hasRows ? [0, ...shape.slice(1)] : shape },
    }
  })
  return { kind: 'record', name: 'Outputs', fields, role: 'inputs or outputs' }
}

/** The end of the last function. `valueOf` says where a node is. */
export function returnOutputs(
  workshop: Workshop,
  outputs: Shown[],
  valueOf: (node: number) => Snippet,
): Statement[] {
  const { printer, quotes } = workshop
  const { language } = printer
  const names = memberNames(workshop, outputs)
  const notes = outputs.flatMap(({ span, value }, i) => [
    ...(span.line === outputs[i - 1]?.span.line ? [] : quotes.at(span)),
    ...('unreadable' in value ? [value.unreadable] : []),
  ])
  const values = outputs.map(({ value, operands, kind }): Snippet | null => {
    if ('unreadable' in value) return null
    if (!('known' in value)) {
      const tensor = value(operands.map(valueOf))
      return language === 'cpp' ? tensor : printer.call(ref('nested'), tensor)
    }
    const known = printer.data(value.known)
    return language === 'js' && kind === 'integer' ? printer.call(ref('bigints'), known) : known
  })
  if (language !== 'cpp') {
    const absent = language === 'js' ? 'null' : 'None'
    return [
      ...notes.map(comment),
      giveBack(printer.record(outputs.map(({ name }, i) => [name, values[i] ?? absent]))),
    ]
  }
  return [
    ...notes.map(comment),
    verbatim(code`Outputs outputs;`),
    ...values.flatMap((value, i) =>
      value ? perform(printer.call(ref('store'), `outputs.${names[i]}`, value)) : [],
    ),
    giveBack(code`outputs`),
  ]
}
