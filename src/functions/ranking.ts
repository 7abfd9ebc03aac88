import * as arrays from '../circuit/arrays.ts'
import { scalar } from '../circuit/values.ts'
import { refuse } from '../model/diagnostic.ts'
import type { FunctionDefinition } from './definition.ts'
import { axisOf, optionalAxis } from './operands.ts'

const inTheClear = (fn: 'argmax' | 'argmin' | 'sort', help: string): FunctionDefinition => ({
  group: 'Queries',
  operands: ['x'],
  options: { axis: fn === 'sort' ? '-1' : 'all' },
  schemes: [],
  help,
  build(builder, [x], { axis }) {
    if (builder.isSecret(x))
      refuse(
        'unsupported',
        builder.span,
        `${fn} takes clear values. Output the values, and apply it after decrypting.`,
      )
    const along =
      fn === 'sort' ? axisOf(builder, x, axis ?? scalar(-1n)) : optionalAxis(builder, x, axis)
    return arrays.order(builder, fn, x, along)
  },
})

export const argmax = inTheClear(
  'argmax',
  'The position of the largest value; the first, in a tie.',
)
export const argmin = inTheClear(
  'argmin',
  'The position of the smallest value; the first, in a tie.',
)
export const sort = inTheClear('sort', 'The values in rising order.')
