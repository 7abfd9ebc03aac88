import { composite } from '../circuit/apply.ts'
import { multiply } from '../circuit/arithmetic.ts'
import { matrixProduct, sum } from '../circuit/arrays.ts'
import { sameKeys } from '../circuit/queries/comparison.ts'
import { asData, expectAlike, numbersOf, rearranged } from '../circuit/text.ts'
import { reshape } from '../circuit/views.ts'
import { groupBy } from '../math/group-by.ts'
import * as scalars from '../math/scalar.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import { describeShape, lengthOf } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'

export const groupsum: FunctionDefinition = {
  group: 'Queries',
  operands: ['values', 'keys', 'groups'],
  schemes: ALL_SCHEMES,
  help: 'For each of the groups, the sum of the values that have that key. With 1 for the values, it counts.',
  words: 'group by count total per category pivot aggregate sumif subtotal join',
  build(builder, [values, ...rest]) {
    const [keys, groups] = rest.map((operand) => asData(builder, operand))
    expectAlike(builder, keys, groups)
    const [own, ofKeys, ofGroups] = [values, keys, groups].map((x) => builder.shapeOf(x))
    if (ofKeys.length !== 1 || ofGroups.length !== 1)
      refuse('type', builder.span, 'The keys and the groups of groupsum are vectors.')
    if (own.length > 2 || (own.length > 0 && own[0] !== ofKeys[0])) {
      const message = `groupsum takes a value or a row for each of the ${ofKeys[0]} keys, but this is ${describeShape(own)}.`
      refuse('type', builder.span, message)
    }
    const width = lengthOf(own.slice(1))
    const operands = [values, numbersOf(builder, keys), numbersOf(builder, groups)]
    return composite(builder, operands, [...ofGroups, ...own.slice(1)], {
      evaluate([numbers, labels, wanted]) {
        const rows = groupBy([...Array(ofKeys[0]).keys()], (row) =>
          scalars.keyOf(labels.values[row]),
        )
        const zero = scalars.multiply(numbers.values[0], 0n)
        return Array.from(wanted.values).flatMap((group) =>
          Array.from({ length: width }, (_, column) =>
            (rows.get(scalars.keyOf(group)) ?? [])
              .map((row) => numbers.values[own.length > 0 ? row * width + column : 0])
              .reduce(scalars.add, zero),
          ),
        )
      },
      expand() {
        const column = rearranged(builder, groups, (x) => reshape(builder, x, [...ofGroups, 1]))
        const members = sameKeys(builder, keys, column)
        return own.length > 0
          ? matrixProduct(builder, members, values)
          : multiply(builder, sum(builder, members, 1), values)
      },
    })
  },
}
