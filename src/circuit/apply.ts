import { bitLength } from '../math/modular.ts'
import { formatScalar, magnitude } from '../math/scalar.ts'
import type { NodeBody, PrimitiveBody } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { broadcastTo, lengthOf, type Shape, type Tensor, type Values } from '../model/values.ts'
import { givesIntegers } from '../primitives/integers.ts'
import { evaluate, primitiveOf } from '../primitives/table.ts'
import type { CircuitBuilder } from './builder.ts'
import { onServer } from './client.ts'
import { areIntegers, isInteger, isPastDoubles } from './numbers.ts'
import { clear, type Clear, type Value } from './values.ts'

/** A primitive on these operands. Where they are all known, it is computed here and now. */
export function apply(
  builder: CircuitBuilder,
  body: PrimitiveBody,
  operands: Value[],
  shape: Shape,
): Value {
  if (operands.some((operand) => builder.isSecret(operand)))
    return managed(builder, body, operands, shape)
  if (operands.some(({ kind }) => kind === 'node')) {
    builder.reserve(lengthOf(shape), LIMITS.fileDataLength)
    return inTheClear(builder, body, operands, shape)
  }
  const known = operands.map((operand) => unfolded(builder, operand))
  const result = folded(builder, body, known, shape)
  const inputs = [...new Set(known.flatMap(({ replaceable }) => replaceable?.inputs ?? []))]
  if (inputs.length === 0) return result
  return {
    ...result,
    replaceable: { node: builder.clearIndexOf(inTheClear(builder, body, known, shape)), inputs },
  }
}

/** A clear operand of a formula. One that follows from a `public` with a range stays replaceable. */
function unfolded(builder: CircuitBuilder, operand: Value): Clear {
  const data =
    operand.kind === 'clear' && operand.replaceable
      ? operand
      : builder.clearOf(operand, 'An operand')
  return data.blind === undefined
    ? data
    : refuse('type', builder.span, 'blind is for addPlain, not for formulas.')
}

function inTheClear(
  builder: CircuitBuilder,
  body: PrimitiveBody,
  operands: Value[],
  shape: Shape,
): Value {
  const facts = operands.map((operand) => ({
    integers: builder.holdsIntegers(operand),
    least: body.kind === 'raise' ? builder.rangeOf(operand).low : -Infinity,
  }))
  return builder.addClear(body, operands, shape, givesIntegers(body, facts))
}

function folded(
  builder: CircuitBuilder,
  body: PrimitiveBody,
  operands: Clear[],
  shape: Shape,
): Clear {
  const largest = operands.reduce((total, { values }) => total + values.length, 0)
  builder.reserve(lengthOf(shape), Math.max(LIMITS.dataLength, largest))
  const values = evaluate({ ...body, shape, span: builder.span, complex: false }, operands)
  const { family } = primitiveOf(body)
  if (family !== 'gather')
    checkResults(builder, values, family === 'elementwise' ? operands[0] : null, shape)
  const meetsReals = family !== 'gather' && !areIntegers(values)
  const rounded = operands.some(
    (operand) =>
      operand.rounded ||
      (meetsReals && builder.exact && operand.values.some((x) => isPastDoubles(x))),
  )
  return { ...clear(shape, values), ...(rounded && { rounded }) }
}

function checkResults(
  { span }: CircuitBuilder,
  values: Values,
  operand: Tensor | null,
  shape: Shape,
): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i]
    if (isInteger(value)) {
      if (isPastDoubles(value) && bitLength(value) > LIMITS.integerBits)
        refuse('limit', span, `This integer would have more than ${LIMITS.integerBits} bits.`)
    } else if (!Number.isFinite(magnitude(value))) {
      const place = operand ? ` at ${formatScalar(broadcastTo(operand, shape)[i])}` : ''
      refuse('out-of-range', span, `This has no finite value${place}.`)
    }
  }
}

/** A node on secrets, whose operands formulas must be able to read. */
export function managed(
  builder: CircuitBuilder,
  body: NodeBody,
  operands: Value[],
  shape: Shape,
): Value {
  const indices = operands.map((operand) =>
    builder.indexOf(
      operand.kind === 'node' ? onServer(builder, operand) : unfolded(builder, operand),
    ),
  )
  const nodes = indices.map((index) => builder.circuit.nodes[index])
  for (const { holds, reading, name } of nodes) {
    if (holds === 'plaintext' || holds === 'clear') {
      const message = `Formulas work on secrets and on clear data, but ${name ?? 'an operand'} is a ${holds === 'clear' ? 'decoded result' : holds}. Use it in a raw call such as addPlain, or use the data itself.`
      refuse('type', builder.span, message)
    }
    if (reading === 'coefficients') {
      const message = 'Formulas work slot by slot. For polynomials use raw calls such as multiply.'
      refuse('type', builder.span, message)
    }
  }
  const keySets = new Set(nodes.filter(({ holds }) => holds !== 'data').map(({ keySet }) => keySet))
  if (keySets.size > 1) {
    const message = `The operands are encrypted under different key sets (${[...keySets].join(' and ')}), so no key could decrypt the result.`
    refuse('wrong-key', builder.span, message)
  }
  return builder.add(body, indices, shape)
}

/**
 * The result of a composite function, with what it means in plain arithmetic. A run compares the
 * expansion with that. On known operands, the meaning is all there is to do.
 */
export function composite(
  builder: CircuitBuilder,
  operands: Value[],
  shape: Shape,
  parts: { evaluate: (operands: Tensor[]) => Values; expand: () => Value },
): Value {
  const isKnown = (operand: Value): boolean =>
    operand.kind !== 'node' && !builder.untouched(operand).replaceable
  if (operands.every(isKnown)) {
    const known = operands.map((operand) => builder.clearOf(operand, 'An operand'))
    builder.reserve(lengthOf(shape), LIMITS.fileDataLength)
    const values = parts.evaluate(known)
    checkResults(builder, values, null, shape)
    return clear(shape, values)
  }
  const indices = operands.map((operand) => builder.clearIndexOf(operand))
  const firstNew = builder.circuit.nodes.length
  const result = parts.expand()
  if (result.kind === 'node' && result.index >= firstNew)
    builder.circuit.nodes[result.index].meaning = { operands: indices, evaluate: parts.evaluate }
  return result
}
