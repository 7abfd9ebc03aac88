import type { RealFunctionName } from '../../math/real-functions.ts'
import { approximate } from '../../primitives/approximate.ts'
import { evaluate } from '../../primitives/table.ts'
import { composite } from '../apply.ts'
import { add, multiply, realFunction, subtract } from '../arithmetic.ts'
import type { CircuitBuilder } from '../builder.ts'
import { scalar, type Value } from '../values.ts'
import { commonShape } from '../views.ts'
import { compare } from './comparison.ts'
import { knownToBe } from './sides.ts'

type Expansion = (builder: CircuitBuilder, x: Value, y: Value) => Value

const choosing =
  (comparison: '<' | '>'): Expansion =>
  (builder, x, y) =>
    add(builder, y, multiply(builder, compare(builder, comparison, x, y), subtract(builder, x, y)))

/** A missing second operand is 0. */
const BY_COMPARING: Partial<Record<RealFunctionName, Expansion>> = {
  max: choosing('>'),
  min: choosing('<'),
  relu: choosing('>'),
  abs: (builder, x, zero) =>
    subtract(builder, x, multiply(builder, compare(builder, '<', x, zero), add(builder, x, x))),
  sign: (builder, x, zero) =>
    subtract(builder, compare(builder, '>', x, zero), compare(builder, '<', x, zero)),
}

/** A real function. Those that a comparison decides are exact on secret integers too. */
export function anyFunction(
  builder: CircuitBuilder,
  fn: RealFunctionName,
  ...operands: Value[]
): Value {
  const expansion = BY_COMPARING[fn]
  if (!expansion || !builder.exact || !operands.some((x) => builder.isSecret(x)))
    return realFunction(builder, fn, ...operands)
  const [x, y = scalar(0n)] = operands
  const shape = commonShape(builder, x, y)
  const use = { kind: 'approximate', fn, shape, span: builder.span, complex: false } as const
  const { low, high } = approximate.range(use, builder.rangeOf(x), builder.rangeOf(y), false)
  return composite(builder, operands, shape, {
    evaluate: (tensors) => evaluate(use, tensors),
    // Of an integer, the sign can be 0 too.
    expand: () =>
      knownToBe(
        builder,
        expansion(builder, x, y),
        fn === 'sign' ? -1 : low,
        fn === 'sign' ? 1 : high,
      ),
  })
}
