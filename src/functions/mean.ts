import * as arrays from '../circuit/arrays.ts'
import type { FunctionDefinition } from './definition.ts'
import { optionalAxis } from './operands.ts'

export const mean: FunctionDefinition = {
  group: 'Statistics',
  operands: ['x'],
  options: { axis: 'all' },
  schemes: ['ckks', 'paillier'],
  help: 'The average of all the values, or along one axis.',
  words: 'average avg',
  build(builder, [x], { axis }) {
    if (builder.isSecret(x))
      builder.refuseIfExact('mean', ', or take sum and divide after decrypting')
    return arrays.mean(builder, x, optionalAxis(builder, x, axis))
  },
}
