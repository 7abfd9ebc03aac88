import { anyFunction } from '../circuit/queries/corners.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

export const clip: FunctionDefinition = {
  group: 'Approximated',
  operands: ['x', 'low', 'high'],
  schemes: SCHEMES,
  help: 'Each value, or the nearer end if it lies outside low..high.',
  words: 'clamp cap limit saturate',
  build: (builder, [x, low, high]) =>
    anyFunction(builder, 'min', anyFunction(builder, 'max', x, low), high),
}
