import * as arrays from '../circuit/arrays.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'
import { optionalAxis } from './operands.ts'

export const sum: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x'],
  options: { axis: 'all' },
  schemes: ALL_SCHEMES,
  help: 'The sum of all the values, or along one axis.',
  words: 'total count',
  build: (builder, [x], { axis }) => arrays.sum(builder, x, optionalAxis(builder, x, axis)),
}
