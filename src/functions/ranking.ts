import { order } from '../circuit/queries/ranking.ts'
import { scalar } from '../circuit/values.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'
import { axisOf, optionalAxis } from './operands.ts'

const ranking = (
  fn: 'argmax' | 'argmin' | 'sort',
  help: string,
  words: string,
): FunctionDefinition => ({
  group: 'Queries',
  operands: ['x'],
  options: { axis: fn === 'sort' ? '-1' : 'all' },
  schemes: SCHEMES,
  help,
  words,
  build(builder, [x], { axis }) {
    const along =
      fn === 'sort' ? axisOf(builder, x, axis ?? scalar(-1n)) : optionalAxis(builder, x, axis)
    return order(builder, fn, x, along)
  },
})

export const argmax = ranking(
  'argmax',
  'The position of the largest value; the first, in a tie.',
  'top winner best highest label class',
)
export const argmin = ranking(
  'argmin',
  'The position of the smallest value; the first, in a tie.',
  'nearest closest lowest cheapest',
)
export const sort = ranking('sort', 'The values in rising order.', 'order by rank top median')
