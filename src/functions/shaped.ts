import { managed } from '../circuit/apply.ts'
import { refuse } from '../model/diagnostic.ts'
import { SCHEMES } from '../model/parameters.ts'
import { describeShape, lengthOf } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'
import { writtenShape } from './operands.ts'

/** It makes no SEAL call. */
export const shaped: FunctionDefinition = {
  group: 'Arrays',
  operands: ['shape', 'c...'],
  schemes: SCHEMES,
  help: 'The first slots of ciphertexts, read in a given shape.',
  build(builder, [sizes, ...parts]) {
    const shape = writtenShape(builder, sizes)
    const needed = Math.ceil(lengthOf(shape) / builder.slotCount())
    if (parts.length !== needed || !parts.every((part) => builder.isSecret(part))) {
      const message = `${describeShape(shape)} lies in ${needed} ciphertexts; give exactly those.`
      refuse('type', builder.span, `The shape does not fit: ${message}`)
    }
    return managed(builder, { kind: 'shaped' }, parts, shape)
  },
}
