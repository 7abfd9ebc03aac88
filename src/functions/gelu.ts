import * as arithmetic from '../circuit/arithmetic.ts'
import { scalar } from '../circuit/values.ts'
import type { FunctionDefinition } from './definition.ts'

export const gelu: FunctionDefinition = {
  group: 'Neural networks',
  operands: ['x'],
  schemes: ['ckks'],
  help: 'A smooth relative of relu: x * (1 + erf(x / sqrt(2))) / 2.',
  words: 'activation gaussian',
  build(builder, [x]) {
    const scaled = arithmetic.multiply(builder, x, scalar(Math.SQRT1_2))
    const step = arithmetic.add(builder, arithmetic.realFunction(builder, 'erf', scaled), scalar(1))
    return arithmetic.multiply(builder, arithmetic.multiply(builder, x, scalar(0.5)), step)
  },
}
