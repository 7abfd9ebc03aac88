import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

/** Its line is read as a whole, since it is the line that says what kind of object to load. */
export const load: FunctionDefinition = {
  group: 'Data',
  operands: ['file'],
  schemes: ALL_SCHEMES,
  help: 'A ciphertext (secret) or a plaintext (public) from a file.',
  build: ({ span }) =>
    refuse(
      'type',
      span,
      'load stands alone on a data line: secret c = load("f"), or public p = ….',
    ),
}
