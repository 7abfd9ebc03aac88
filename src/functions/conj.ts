import * as arithmetic from '../circuit/arithmetic.ts'
import type { FunctionDefinition } from './definition.ts'

export const conj: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x'],
  schemes: ['ckks'],
  help: 'The complex conjugate of each value.',
  build: (builder, [x]) => arithmetic.conjugate(builder, x),
}
