import * as arithmetic from '../circuit/arithmetic.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

export const poly: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'coefficients'],
  schemes: SCHEMES,
  help: 'A polynomial of each value, lowest power first.',
  build(builder, [x, list]) {
    const { values } = builder.clearOf(list, 'The coefficients')
    if (values.length > LIMITS.polynomialDegree + 1) {
      const message = `This polynomial has degree ${values.length - 1}; the limit is ${LIMITS.polynomialDegree}.`
      refuse('limit', builder.span, message)
    }
    return arithmetic.polynomial(builder, x, Array.from(values))
  },
}
