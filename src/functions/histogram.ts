import { composite } from '../circuit/apply.ts'
import { expectReal, subtract } from '../circuit/arithmetic.ts'
import { sum } from '../circuit/arrays.ts'
import type { CircuitBuilder } from '../circuit/builder.ts'
import { compare } from '../circuit/queries/comparison.ts'
import { knownToBe } from '../circuit/queries/sides.ts'
import { clear, integers, scalar, type Value } from '../circuit/values.ts'
import { concat, reshape, slice } from '../circuit/views.ts'
import { realPart, type Scalar } from '../math/scalar.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import { lengthOf } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'

type Real = bigint | number

const asReal = (x: Scalar): Real => (typeof x === 'bigint' ? x : realPart(x))

/** For each edge, how many of the values lie below it; for the last, at or below it. */
function countsBelow(builder: CircuitBuilder, x: Value, edges: Real[]): Value {
  const below = (ends: Real[], comparison: '<' | '<=' = '<'): Value =>
    sum(builder, compare(builder, comparison, x, clear([ends.length, 1], ends)), 1)
  if (!builder.isSecret(x))
    return concat(builder, [below(edges.slice(0, -1)), below(edges.slice(-1), '<=')])
  if (builder.exact) {
    const whole = (edge: Real, round: (x: number) => number): bigint =>
      typeof edge === 'bigint' ? edge : BigInt(round(edge))
    const isLast = (at: number): boolean => at === edges.length - 1
    return below(
      edges.map((edge, at) => (isLast(at) ? whole(edge, Math.floor) + 1n : whole(edge, Math.ceil))),
    )
  }
  // An edge at an end of the range needs no comparison, and so has no gap.
  const [{ low, high }, [count]] = [builder.rangeOf(x), builder.shapeOf(x)]
  const first = edges.filter((edge, at) => edge < low || (edge <= low && at < edges.length - 1))
  const last = edges.filter((edge, at) => edge > high || (edge >= high && at === edges.length - 1))
  const inner = edges.slice(first.length, edges.length - last.length)
  // No value is below the low end, but one that lies on it belongs in a bin that ends there.
  const notAbove = (): Value =>
    subtract(builder, integers([count]), sum(builder, compare(builder, '>', x, scalar(low)), null))
  const endsAtLow = last.length === 0 && Number(edges.at(-1)) === low
  return concat(builder, [
    ...(first.length > 0 ? [integers(first.map(() => 0))] : []),
    ...(inner.length > 0 ? [endsAtLow ? notAbove() : below(inner)] : []),
    ...(last.length > 0 ? [integers(last.map(() => count))] : []),
  ])
}

export const histogram: FunctionDefinition = {
  group: 'Queries',
  operands: ['x', 'edges'],
  schemes: ALL_SCHEMES,
  help: 'How many values lie between each edge and the next. The last bin includes its right edge.',
  words: 'count bins buckets distribution frequency group by range',
  build(builder, [x, written]) {
    expectReal(builder, 'histogram', x, written)
    const { shape, values } = builder.clearOf(written, 'The edges')
    const edges = Array.from(values, asReal)
    if (shape.length !== 1 || edges.length < 2 || edges.some((edge, at) => edge <= edges[at - 1]))
      refuse('type', builder.span, 'The edges are a list of two or more rising numbers.')
    const [bins, count] = [edges.length - 1, lengthOf(builder.shapeOf(x))]
    return composite(builder, [x], [bins], {
      evaluate([data]) {
        const counts = Array<bigint>(bins).fill(0n)
        for (const value of Array.from(data.values, asReal)) {
          const bin = edges.slice(0, bins).findLastIndex((edge) => edge <= value)
          if (bin >= 0 && value <= edges[bins]) counts[bin]++
        }
        return counts
      },
      expand() {
        const below = countsBelow(builder, reshape(builder, x, [count]), edges)
        const [left, right] = [0, 1].map((start) =>
          slice(builder, below, 0, { start, count: bins }),
        )
        const counts = subtract(builder, right, left)
        return builder.exact ? knownToBe(builder, counts, 0, count) : counts
      },
    })
  },
}
