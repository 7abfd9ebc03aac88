import { isInteger } from '../circuit/numbers.ts'
import { clear } from '../circuit/values.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

export const linspace: FunctionDefinition = {
  group: 'Data',
  operands: ['from', 'to', 'count'],
  schemes: ALL_SCHEMES,
  help: 'Evenly spaced numbers, both ends included.',
  build(builder, [from, to, size]) {
    const [low, high] = [from, to].map((end) => builder.realOf(end, 'Each end'))
    const count = builder.countOf(size, 'The count', 1)
    const gaps = BigInt(Math.max(1, count - 1))
    if (isInteger(low) && isInteger(high) && (high - low) % gaps === 0n) {
      const step = (high - low) / gaps
      return clear(
        [count],
        builder.generate(count, (i) => low + step * BigInt(i)),
      )
    }
    const [first, last] = [Number(low), Number(high)]
    const at = (i: number): number =>
      i === count - 1 ? last : first + ((last - first) * i) / (count - 1)
    return clear(
      [count],
      builder.generate(count, (i) => (i === 0 ? first : at(i))),
    )
  },
}
