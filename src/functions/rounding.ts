import * as arithmetic from '../circuit/arithmetic.ts'
import { expectFloorable } from '../circuit/queries/inexact.ts'
import { scalar } from '../circuit/values.ts'
import type { FunctionDefinition } from './definition.ts'

export const floor: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x'],
  schemes: [],
  help: 'Rounds down to an integer. No scheme can do that to a secret.',
  build(builder, [x]) {
    const whole = arithmetic.floorDivide(builder, x, scalar(1n))
    expectFloorable(builder, x)
    return whole
  },
}

export const round: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x'],
  schemes: [],
  help: 'The nearest integer, with halves going up. No scheme can do that to a secret.',
  build(builder, [x]) {
    const doubled = arithmetic.add(builder, x, x)
    return arithmetic.floorDivide(builder, arithmetic.add(builder, doubled, scalar(1n)), scalar(2n))
  },
}
