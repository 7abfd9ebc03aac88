import { clear } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import type { FunctionDefinition } from './definition.ts'

export const coefficients: FunctionDefinition = {
  group: 'Data',
  operands: ['list'],
  schemes: ['bfv', 'bgv'],
  help: 'A plaintext polynomial, lowest power first.',
  build(builder, [list]) {
    builder.refuseIfAdditive('arithmetic on polynomials')
    if (!builder.exact)
      refuse(
        'unsupported',
        builder.span,
        'CKKS has slots only; coefficients needs scheme bfv or bgv.',
      )
    const { values } = builder.clearOf(list, 'The coefficients')
    return { ...clear([values.length], values), reading: 'coefficients' }
  },
}
