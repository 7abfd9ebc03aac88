import { composite, apply } from '../circuit/apply.ts'
import * as arithmetic from '../circuit/arithmetic.ts'
import * as arrays from '../circuit/arrays.ts'
import { mapRuns } from '../math/indexing.ts'
import * as scalars from '../math/scalar.ts'
import type { FunctionDefinition } from './definition.ts'
import { optionalAxis } from './operands.ts'

export const variance: FunctionDefinition = {
  group: 'Statistics',
  operands: ['x'],
  options: { axis: 'all' },
  schemes: ['ckks'],
  help: 'The population variance of all the values, or along one axis.',
  build(builder, [x], options) {
    const axis = optionalAxis(builder, x, options.axis)
    if (builder.isSecret(x)) {
      builder.refuseIfExact(
        'variance',
        ', or output sum(x) and sum(x ^ 2) and finish after decrypting',
      )
      builder.refuseIfAdditive('a variance, which squares secrets')
    }
    if (axis === null) {
      const result = apply(builder, { kind: 'variance' }, [x], [])
      const node = builder.nodeOf(result)
      if (node) node.complex = false
      return result
    }
    return composite(builder, [x], arrays.withoutAxis(builder.shapeOf(x), axis), {
      evaluate: ([{ shape, values }]) =>
        mapRuns(shape, axis, (run) => scalars.variance(Array.from(run, (index) => values[index]))),
      expand() {
        const mean = arrays.keepAxis(builder, arrays.mean(builder, x, axis), x, axis)
        const centred = arithmetic.subtract(builder, x, mean)
        return arrays.mean(
          builder,
          arithmetic.multiply(builder, centred, arithmetic.conjugate(builder, centred)),
          axis,
        )
      },
    })
  },
}
