import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

export const symmetric: FunctionDefinition = {
  group: 'Data',
  operands: ['data'],
  schemes: SCHEMES,
  help: 'On a secret line: encrypt with the secret key.',
  build: (builder, [x]) => ({ ...builder.untouched(x), symmetric: true }),
}
