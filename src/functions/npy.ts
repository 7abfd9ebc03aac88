import { clear } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

export const npy: FunctionDefinition = {
  group: 'Data',
  operands: ['file', 'name?'],
  schemes: ALL_SCHEMES,
  help: "The array in NumPy's .npy file, or the one of that name in an .npz file.",
  words: 'numpy npz array weights read file',
  build(builder, operands) {
    const name = operands.at(1)
    const array = builder.reader.array(
      builder.textOf(operands[0], 'The file name'),
      name ? builder.textOf(name, 'The name of the array') : null,
    )
    if ('problem' in array) refuse(array.problem, builder.span, array.message)
    builder.reserve(array.values.length, LIMITS.fileDataLength)
    return clear(array.shape, array.values)
  },
}
