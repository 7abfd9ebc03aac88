import * as arithmetic from '../circuit/arithmetic.ts'
import * as arrays from '../circuit/arrays.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

export const dot: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'y'],
  schemes: ALL_SCHEMES,
  help: 'The sum of the products of two vectors.',
  words: 'weighted sum inner product sumproduct score',
  build(builder, [a, b]) {
    const ranks = [a, b].map((value) => builder.shapeOf(value).length)
    if (ranks.some((rank) => rank > 1))
      refuse('type', builder.span, 'dot takes two vectors. For a matrix, use @.')
    if (ranks.every((rank) => rank === 1)) return arrays.matrixProduct(builder, a, b)
    return arrays.sum(builder, arithmetic.multiply(builder, a, b))
  },
}
