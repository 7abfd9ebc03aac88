import { composite } from '../circuit/apply.ts'
import * as arithmetic from '../circuit/arithmetic.ts'
import * as arrays from '../circuit/arrays.ts'
import type { CircuitBuilder } from '../circuit/builder.ts'
import { onServer } from '../circuit/client.ts'
import { sameKeys } from '../circuit/queries/comparison.ts'
import { asFlag, heldByClient } from '../circuit/queries/sides.ts'
import { asData, expectAlike, isPrivate, isText, numbersOf, rearranged } from '../circuit/text.ts'
import { clear, integers, scalar, type Value } from '../circuit/values.ts'
import { concat, reshape, slice } from '../circuit/views.ts'
import { keyOf } from '../math/scalar.ts'
import { SCHEMES } from '../model/parameters.ts'
import { lengthOf } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'

/** The items of a list in the clear, and where they can repeat, 1 for the first of each. */
function distinct(builder: CircuitBuilder, list: Value): { items: Value; firsts: Value | null } {
  if (list.kind === 'clear' && !list.replaceable) {
    const { values } = builder.clearOf(list, 'The list')
    const items = [...new Map(Array.from(values, (value) => [keyOf(value), value])).values()]
    return { items: clear([items.length], items), firsts: null }
  }
  const count = lengthOf(builder.shapeOf(list))
  const items = arrays.order(builder, 'sort', reshape(builder, list, [count]), 0)
  if (count === 1) return { items, firsts: null }
  const [before, after] = [0, 1].map((start) =>
    slice(builder, items, 0, { start, count: count - 1 }),
  )
  const differs = arithmetic.compare(builder, '!=', before, after)
  return { items, firsts: concat(builder, [integers([1]), differs]) }
}

function expand(builder: CircuitBuilder, x: Value, list: Value): Value {
  const shape = builder.shapeOf(x)
  const column = rearranged(builder, x, (own) => reshape(builder, own, [...shape, 1]))
  const held = heldByClient(builder, list)
  if (isPrivate(builder, list) ? !held : !isPrivate(builder, x)) {
    const row = rearranged(builder, list, (own) =>
      reshape(builder, own, [lengthOf(builder.shapeOf(own))]),
    )
    const matches = arrays.sum(builder, sameKeys(builder, column, row), shape.length)
    return arithmetic.compare(builder, '>', matches, scalar(0n))
  }
  // With no repeats in the list, the number of matches is the answer.
  const { items, firsts } = distinct(builder, held?.value ?? numbersOf(builder, list))
  held?.note('digits, in rising order')
  const row: Value = isText(list) ? { kind: 'texts', codes: items } : onServer(builder, items)
  const same = sameKeys(builder, column, row)
  const counted = firsts ? arithmetic.multiply(builder, same, firsts) : same
  return asFlag(builder, arrays.sum(builder, counted, shape.length))
}

export const isin: FunctionDefinition = {
  group: 'Queries',
  operands: ['x', 'list'],
  schemes: SCHEMES,
  help: 'For each of x, 1 if it is on the list and otherwise 0. It does not tell where.',
  words: 'member membership in contains match join intersection blocklist exists',
  build(builder, operands) {
    const [x, list] = operands.map((operand) => asData(builder, operand))
    expectAlike(builder, x, list)
    return composite(
      builder,
      [numbersOf(builder, x), numbersOf(builder, list)],
      builder.shapeOf(x),
      {
        evaluate([own, { values }]) {
          const listed = new Set(Array.from(values, keyOf))
          return Array.from(own.values, (value) => BigInt(listed.has(keyOf(value))))
        },
        expand: () => expand(builder, x, list),
      },
    )
  },
}
