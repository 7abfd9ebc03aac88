import * as views from '../circuit/views.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'
import { axisOf } from './operands.ts'

export const concat: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'y...'],
  options: { axis: '0' },
  schemes: ALL_SCHEMES,
  help: 'One array after another, along an axis.',
  words: 'append union stack',
  build: (builder, parts, { axis }) =>
    views.concat(builder, parts, axis ? axisOf(builder, parts[0], axis) : 0),
}
