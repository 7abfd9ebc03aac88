import { scalar } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

export const len: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x'],
  schemes: ALL_SCHEMES,
  help: 'The length of the first axis.',
  words: 'length count rows size',
  build(builder, [x]) {
    const [count] = builder.shapeOf(x)
    if (count === undefined) refuse('type', builder.span, 'A scalar has no length.')
    return scalar(BigInt(count))
  },
}
