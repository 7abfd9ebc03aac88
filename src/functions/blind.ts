import { refuse } from '../model/diagnostic.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

export const blind: FunctionDefinition = {
  group: 'Data',
  operands: ['marks', 'size?'],
  schemes: SCHEMES,
  help: 'For addPlain: fresh random numbers in the slots marked 1, up to ± size under CKKS, to hide them.',
  build(builder, [marks, size]) {
    builder.refuseIfAdditive('blind, which fills slots')
    const data = builder.clearOf(marks, 'The marks')
    if (data.shape.length !== 1 || data.values.some((mark) => mark !== 0n && mark !== 1n))
      refuse('type', builder.span, 'The marks of blind are a vector of 0 and 1.')
    return { ...data, input: undefined, blind: size ? Number(builder.realOf(size, 'The size')) : 1 }
  },
}
