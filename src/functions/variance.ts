import { composite } from '../circuit/apply.ts'
import * as arithmetic from '../circuit/arithmetic.ts'
import * as arrays from '../circuit/arrays.ts'
import type { CircuitBuilder } from '../circuit/builder.ts'
import { scalar, type Value } from '../circuit/values.ts'
import { isBounded, width } from '../math/interval.ts'
import { mapRuns } from '../math/indexing.ts'
import * as scalars from '../math/scalar.ts'
import type { FunctionDefinition } from './definition.ts'
import { optionalAxis } from './operands.ts'

const squaredMagnitude = (builder: CircuitBuilder, x: Value): Value =>
  arithmetic.multiply(builder, x, builder.isComplex(x) ? arithmetic.conjugate(builder, x) : x)

/** The mean square less the squared mean, around the middle of the range so that little cancels. Depth 2. */
function inOnePass(builder: CircuitBuilder, x: Value, axis: number | null): Value {
  const range = builder.rangeOf(x)
  const middle = scalar(isBounded(range) ? (range.low + range.high) / 2 : 0)
  const centredMean = arithmetic.subtract(builder, arrays.mean(builder, x, axis), middle)
  const squares = squaredMagnitude(builder, arithmetic.subtract(builder, x, middle))
  return arithmetic.subtract(
    builder,
    arrays.mean(builder, squares, axis),
    squaredMagnitude(builder, centredMean),
  )
}

function aroundMean(builder: CircuitBuilder, x: Value, axis: number | null): Value {
  const mean = arrays.keepAxis(builder, arrays.mean(builder, x, axis), x, axis)
  return arrays.mean(
    builder,
    squaredMagnitude(builder, arithmetic.subtract(builder, x, mean)),
    axis,
  )
}

export const variance: FunctionDefinition = {
  group: 'Statistics',
  operands: ['x'],
  options: { axis: 'all' },
  schemes: ['ckks'],
  help: 'The population variance of all the values, or along one axis.',
  words: 'standard deviation std spread',
  build(builder, [x], options) {
    const axis = optionalAxis(builder, x, options.axis)
    if (builder.isSecret(x)) {
      builder.refuseIfExact(
        'variance',
        ', or output sum(x) and sum(x ^ 2) and finish after decrypting',
      )
      builder.refuseIfAdditive('a variance, which squares secrets')
    }
    const high = (width(builder.rangeOf(x)) / 2) ** 2
    const result = composite(builder, [x], arrays.withoutAxis(builder.shapeOf(x), axis), {
      evaluate: ([{ shape, values }]) =>
        mapRuns(shape, axis, (run) => scalars.variance(Array.from(run, (index) => values[index]))),
      expand: () => (builder.isSecret(x) ? inOnePass : aroundMean)(builder, x, axis),
    })
    const node = builder.nodeOf(result)
    if (node) Object.assign(node, { complex: false, known: { low: 0, high } })
    return result
  },
}
