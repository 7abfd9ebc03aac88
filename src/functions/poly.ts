import * as arithmetic from '../circuit/arithmetic.ts'
import type { CircuitBuilder } from '../circuit/builder.ts'
import { scalar, type Value } from '../circuit/values.ts'
import { view } from '../circuit/views.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

const MOST_REPLACEABLE = 64

/** Term by term, since the shorter way of a known polynomial depends on its coefficients. */
function withWeights(builder: CircuitBuilder, x: Value, weights: Value): Value {
  const [count] = builder.shapeOf(weights)
  const terms = Array.from({ length: count }, (_, k) => {
    const weight = view(builder, weights, [], [], k)
    return arithmetic.multiply(builder, weight, arithmetic.power(builder, x, scalar(BigInt(k))))
  })
  return terms.reduce((a, b) => arithmetic.add(builder, a, b))
}

export const poly: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'coefficients'],
  schemes: SCHEMES,
  help: 'A polynomial of each value, lowest power first.',
  build(builder, [x, list]) {
    const isReplaceable = list.kind === 'clear' && list.replaceable && list.shape.length === 1
    if (isReplaceable && list.values.length <= MOST_REPLACEABLE)
      return withWeights(builder, x, list)
    const { values } = builder.clearOf(list, 'The coefficients')
    if (values.length > LIMITS.polynomialDegree + 1) {
      const message = `This polynomial has degree ${values.length - 1}; the limit is ${LIMITS.polynomialDegree}.`
      refuse('limit', builder.span, message)
    }
    return arithmetic.polynomial(builder, x, Array.from(values))
  },
}
