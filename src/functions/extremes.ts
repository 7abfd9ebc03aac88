import { anyFunction } from '../circuit/queries/corners.ts'
import { order } from '../circuit/queries/ranking.ts'
import { refuse } from '../model/diagnostic.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'
import { optionalAxis } from './operands.ts'

const extreme = (fn: 'max' | 'min', help: string, words: string): FunctionDefinition => ({
  group: 'Queries',
  operands: ['x', 'y?'],
  options: { axis: 'all' },
  schemes: SCHEMES,
  help,
  words,
  build(builder, [x, y], { axis }) {
    if (!y) return order(builder, fn, x, optionalAxis(builder, x, axis))
    if (axis) refuse('type', builder.span, `${fn} takes a second operand or an axis, not both.`)
    return anyFunction(builder, fn, x, y)
  },
})

export const max = extreme(
  'max',
  'The larger of x and y, or the largest value of x.',
  'maximum largest top highest greatest',
)
export const min = extreme(
  'min',
  'The smaller of x and y, or the smallest value of x.',
  'minimum smallest lowest least',
)
