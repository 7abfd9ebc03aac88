import type { CircuitBuilder } from '../../circuit/builder.ts'
import { inferredRange, outsideRange, tightRange } from '../../circuit/declared-ranges.ts'
import { areIntegers, hasComplex, isInteger } from '../../circuit/numbers.ts'
import { clear, type Clear, type Texts, type Value } from '../../circuit/values.ts'
import { broadcastIndices, broadcastShape, sameSizes } from '../../math/indexing.ts'
import { formatScalar, realPart } from '../../math/scalar.ts'
import { TEXT_CODES } from '../../math/text-code.ts'
import { refuse, warning, type Diagnostic } from '../../model/diagnostic.ts'
import {
  describeShape,
  type Ends,
  type Range,
  type Shape,
  type Tensor,
} from '../../model/values.ts'

/** The ends of `in LOW..HIGH` for data of this shape. For `integers` they move inward to whole numbers. */
export function endsOf(
  builder: CircuitBuilder,
  written: [Value, Value],
  shape: Shape,
  integers = builder.exact,
): Ends {
  const { span } = builder
  const [low, high] = written.map((end) => builder.clearOf(end, 'Each end of a range'))
  for (const end of [low, high]) {
    if (hasComplex(end.values)) refuse('type', span, 'Each end of a range must be real.')
    if (sameSizes(broadcastShape(end.shape, shape) ?? [0], shape)) continue
    const message = `An end of the range is ${describeShape(end.shape)}, which does not fit ${describeShape(shape)}. Give one number, or one for each place on the last axis.`
    refuse('type', span, message)
  }
  const both = broadcastShape(low.shape, high.shape) ?? shape
  const highs = broadcastIndices(high.shape, both)
  broadcastIndices(low.shape, both).forEach((at, i) => {
    const [least, most] = [low.values[at], high.values[highs[i]]]
    if (isInteger(least) && isInteger(most) ? least <= most : realPart(least) <= realPart(most))
      return
    const range = [least, most].map((end) => formatScalar(end, 17)).join('..')
    refuse('out-of-range', span, `The range ${range} holds no numbers.`)
  })

  const areWhole = areIntegers(low.values) && areIntegers(high.values)
  const inScheme = (end: Clear, inward: (x: number) => number): Tensor => {
    const values = Array.from(end.values, (x) => {
      if (!integers) return areWhole ? x : realPart(x)
      return isInteger(x) ? x : BigInt(inward(realPart(x)))
    })
    return {
      shape: end.shape,
      values: builder.isClientLine ? values : builder.inScheme({ values }),
    }
  }
  return { low: inScheme(low, Math.ceil), high: inScheme(high, Math.floor) }
}

const hullOf = ({ low, high }: Ends): Range => ({
  low: tightRange(low.values).low,
  high: tightRange(high.values).high,
})

/** The value of a `secret` or `public` line, and its data as it is shown. */
export function dataLine(
  builder: CircuitBuilder,
  { name, secret }: { name: string; secret: boolean },
  written: Clear,
  ends: Ends | null,
): { value: Value; data: Clear } {
  const { span } = builder
  const outside = ends && outsideRange(written, ends)
  if (outside) refuse('out-of-range', span, outside)
  // Clear fractions are fine under BFV and BGV until they meet a secret.
  if (!secret && builder.exact && !areIntegers(written.values))
    return { value: written, data: written }

  const { inputs } = builder.circuit
  const { shape, period, reading } = written
  const values = builder.inScheme(written)
  const range = ends ? hullOf(ends) : secret ? inferredRange(values) : tightRange(values)
  const varies = ends && (ends.low.values.length > 1 || ends.high.values.length > 1)
  const input = inputs.length
  inputs.push({
    name,
    secret,
    shape,
    values,
    range,
    ...(varies && { ends }),
    replaceable: secret || !!ends,
    span,
  })
  const facts = { reading, complex: hasComplex(values) }
  if (secret) {
    const data = { values, period, reading, input }
    const value = builder.add(
      { kind: 'input', data, symmetric: written.symmetric },
      [],
      shape,
      facts,
    )
    return { value, data: { ...clear(shape, values), ...data } }
  }
  const data = { ...written, input, name }
  if (!ends) return { value: data, data }
  const integers = areIntegers(values) && areIntegers([range.low, range.high])
  const given = builder.add({ kind: 'given', input, period }, [], shape, {
    ...facts,
    holds: 'data',
    name,
    ...(integers && { integers }),
  })
  return {
    value: { ...data, replaceable: { node: builder.indexOf(given), inputs: [input] } },
    data,
  }
}

/** Secret text is never encrypted as it is. It stays with the client, which sends what a query needs. */
export function textLine(
  builder: CircuitBuilder,
  { name, secret }: { name: string; secret: boolean },
  { codes }: Texts,
): { value: Texts; data: Clear; texts: string[] } {
  const data = builder.clearOf(codes, `The data of ${name}`)
  const { shape, values } = data
  const texts = Array.from(values, (code) => builder.spellings.get(code) ?? '')
  if (!secret) return { value: { kind: 'texts', codes }, data, texts }
  const { circuit, span } = builder
  const range = { ...TEXT_CODES }
  const input =
    circuit.inputs.push({ name, secret, shape, values, texts, range, replaceable: true, span }) - 1
  const facts = { holds: 'data', clientOnly: true, integers: true } as const
  const given = builder.add({ kind: 'given', input, period: null }, [], shape, facts)
  return { value: { kind: 'texts', codes: given }, data, texts }
}

/**
 * Settles which public inputs generated code can replace: those with a range whose values shaped
 * nothing, and those without one that only raw calls read. It warns of a range that is in vain.
 */
export function settleReplaceable({
  circuit,
  foldedInputs,
  wholeInputs,
}: CircuitBuilder): Diagnostic[] {
  const warnings: Diagnostic[] = []
  circuit.inputs.forEach((input, index) => {
    if (input.secret) return
    if (input.replaceable && foldedInputs.has(index)) {
      const message = `${input.name} has a range, but its values decide which calls are made, as an index, a size or an exponent does. So generated code holds them, and cannot take others.`
      warnings.push(warning('unsupported', input.span, message))
    }
    const constants =
      foldedInputs.has(index) || input.range.low === input.range.high
        ? []
        : (wholeInputs.get(index) ?? [])
    input.replaceable = (input.replaceable && !foldedInputs.has(index)) || constants.length > 0
    for (const at of constants) {
      const node = circuit.nodes[at]
      if (node.kind !== 'constant') continue
      const { data, ...facts } = node
      const integers = areIntegers(data.values)
      circuit.nodes[at] = {
        ...facts,
        kind: 'given',
        input: index,
        period: data.period,
        ...(integers && { integers }),
      }
    }
  })
  return warnings
}

export function loadLine(
  builder: CircuitBuilder,
  file: string,
  secret: boolean,
  written: [Value, Value] | null,
): Value {
  const { span, target } = builder
  if (!secret && builder.scheme.additive) {
    const message = `${builder.scheme.label} has no plaintext files. Load a ciphertext with "secret".`
    refuse('type', span, message)
  }
  const shape = target.loadedShape?.(file, span) ?? [builder.slotCount()]
  const range = written && hullOf(endsOf(builder, written, []))
  return builder.add(
    { kind: 'load', file, range: range && [Number(range.low), Number(range.high)] },
    [],
    shape,
    {
      holds: secret ? 'ciphertext' : 'plaintext',
      reading: target.slots?.batching === false ? 'coefficients' : 'slots',
    },
  )
}
