import { integers } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

export const shape: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x'],
  schemes: ALL_SCHEMES,
  help: 'The length of each axis, as a vector.',
  words: 'size dimensions',
  build(builder, [x]) {
    const sizes = builder.shapeOf(x)
    if (sizes.length === 0) refuse('type', builder.span, 'A scalar has no axes.')
    return integers(sizes)
  },
}
