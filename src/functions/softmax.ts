import { composite } from '../circuit/apply.ts'
import * as arithmetic from '../circuit/arithmetic.ts'
import * as arrays from '../circuit/arrays.ts'
import { scalar, type Value } from '../circuit/values.ts'
import { mapRuns } from '../math/indexing.ts'
import * as scalars from '../math/scalar.ts'
import type { FunctionDefinition } from './definition.ts'
import { axisOf } from './operands.ts'

function plainSoftmax(scores: number[]): number[] {
  const largest = scores.reduce((a, b) => Math.max(a, b))
  const weights = scores.map((score) => Math.exp(score - largest))
  const total = weights.reduce((a, b) => a + b)
  return weights.map((weight) => weight / total)
}

export const softmax: FunctionDefinition = {
  group: 'Neural networks',
  operands: ['x'],
  options: { axis: '-1' },
  schemes: ['ckks'],
  help: 'Turns scores into probabilities that add up to 1 along an axis.',
  words: 'probabilities classify',
  build(builder, [x], options) {
    const axis = axisOf(builder, x, options.axis ?? scalar(-1n))
    arithmetic.expectReal(builder, 'softmax', x)
    return composite(builder, [x], builder.shapeOf(x), {
      evaluate([{ shape, values }]) {
        const result = new Float64Array(values.length)
        mapRuns(shape, axis, (run) =>
          plainSoftmax(Array.from(run, (index) => scalars.realPart(values[index]))).forEach(
            (share, place) => (result[run[place]] = share),
          ),
        )
        return result
      },
      expand() {
        const across = (value: Value): Value => arrays.keepAxis(builder, value, x, axis)
        // In the clear, taking the largest score away keeps exp from overflowing.
        const scores = builder.isSecret(x)
          ? x
          : arithmetic.subtract(builder, x, across(arrays.order(builder, 'max', x, axis)))
        const weights = arithmetic.realFunction(builder, 'exp', scores)
        return arithmetic.divide(builder, weights, across(arrays.sum(builder, weights, axis)))
      },
    })
  },
}
