// Order by comparing all pairs at once (Mazzone and others, 2025). A value's rank is the number of
// others that come before it, with ties going by position. Its depth hardly grows with the length.
import { width } from '../../math/interval.ts'
import * as scalars from '../../math/scalar.ts'
import type { OrderName } from '../../model/circuit.ts'
import { attempt, Refusal, refuse } from '../../model/diagnostic.ts'
import { lengthOf } from '../../model/values.ts'
import { evaluate } from '../../primitives/table.ts'
import { composite } from '../apply.ts'
import { compare, multiply, polynomial, realFunction, subtract } from '../arithmetic.ts'
import * as arrays from '../arrays.ts'
import type { CircuitBuilder } from '../builder.ts'
import { tournament } from '../tournament.ts'
import { clear, integers, scalar, type Value } from '../values.ts'
import { concat, moveAxis, reshape, take } from '../views.ts'
import { not, precedes } from './comparison.ts'
import { knownToBe } from './sides.ts'

// A polynomial through more ranks than this magnifies the errors of the comparisons too much.
const MOST_SORTED_REALS = 8

/** The runs of a secret along its last axis, which has two values or more. */
class Runs {
  private readonly builder: CircuitBuilder
  private readonly x: Value
  private readonly batch: number[]
  private readonly count: number

  constructor(builder: CircuitBuilder, x: Value) {
    this.builder = builder
    this.x = x
    const shape = builder.shapeOf(x)
    this.batch = shape.slice(0, -1)
    this.count = shape[shape.length - 1]
  }

  /** Says what follows from ranks being a permutation. Under CKKS they are only close to one. */
  private within(x: Value, { low, high }: { low: number; high: number }): Value {
    return this.builder.exact ? knownToBe(this.builder, x, low, high) : x
  }

  /** At [k, i]: whether the value k + 1 places on, counted round the end, comes before value i. */
  private overtakers(rising: boolean): Value {
    const { builder, x, batch, count } = this
    const shape = [count - 1, count]
    const places = builder.generate(lengthOf(shape), (at) =>
      BigInt(((at % count) + Math.floor(at / count) + 1) % count),
    )
    const earlier = Array.from(places, (place, at) => BigInt(Number(place) < at % count))
    const others = take(builder, x, clear(shape, places), batch.length)
    const own = reshape(builder, x, [...batch, 1, count])
    const [a, b] = rising ? [others, own] : [own, others]
    return precedes(builder, a, b, clear(shape, earlier))
  }

  private ranks(rising: boolean): Value {
    return arrays.sum(this.builder, this.overtakers(rising), this.batch.length)
  }

  /** 1 for the value that comes first, and 0 for the others. */
  private winners(rising: boolean): Value {
    const { builder } = this
    if (builder.exact) return compare(builder, '==', this.ranks(rising), scalar(0n))
    const beaten = not(builder, this.overtakers(rising))
    return tournament(builder, beaten, this.batch.length, (a, b) => multiply(builder, a, b))
  }

  private chosen(flags: Value, values: Value): Value {
    const { builder } = this
    const range = builder.rangeOf(values)
    const products = multiply(builder, flags, values)
    return this.within(arrays.sum(builder, products, builder.shapeOf(products).length - 1), range)
  }

  best(rising: boolean): Value {
    return this.chosen(this.winners(rising), this.x)
  }

  placeOfBest(rising: boolean): Value {
    return this.chosen(this.winners(rising), integers(Array(this.count).keys()))
  }

  sorted(): Value {
    const { builder, x, batch, count } = this
    const ranks = this.ranks(true)
    if (!builder.exact) return this.sortedReals(ranks)
    const asRow = (value: Value): Value => reshape(builder, value, [...batch, 1, count])
    const places = reshape(builder, integers(Array(count).keys()), [count, 1])
    return this.chosen(compare(builder, '==', asRow(ranks), places), asRow(x))
  }

  /** For each place, Lagrange's polynomial is 1 at that rank and 0 at the others. */
  private sortedReals(ranks: Value): Value {
    const { builder, batch, count } = this
    if (count > MOST_SORTED_REALS) {
      const message = `CKKS can sort up to ${MOST_SORTED_REALS} values, and this has ${count}. Use scheme bfv on integers, or sort on a client line.`
      refuse('too-deep', builder.span, message)
    }
    const points = Array.from({ length: count }, (_, rank) => (2 * rank) / (count - 1) - 1)
    const centred = subtract(builder, multiply(builder, ranks, scalar(2 / (count - 1))), scalar(1))
    const items = points.map((point) => {
      const coefficients = points
        .filter((other) => other !== point)
        .reduce(
          (sofar, other) =>
            [...sofar, 0].map((c, k) => ((sofar[k - 1] ?? 0) - other * c) / (point - other)),
          [1],
        )
      const item = this.chosen(polynomial(builder, centred, coefficients), this.x)
      return reshape(builder, item, [...batch, 1])
    })
    return concat(builder, items, batch.length)
  }
}

const ON_RUNS: Record<OrderName, (runs: Runs) => Value> = {
  max: (runs) => runs.best(false),
  min: (runs) => runs.best(true),
  argmax: (runs) => runs.placeOfBest(false),
  argmin: (runs) => runs.placeOfBest(true),
  sort: (runs) => runs.sorted(),
}

/** The pairs pass a limit long before the values do, and then the message must say so. */
function byAllPairs(builder: CircuitBuilder, fn: OrderName, runs: Value): Value {
  const made = { ...builder.made }
  const outcome = attempt(() => ON_RUNS[fn](new Runs(builder, runs)))
  if (!(outcome instanceof Refusal)) return outcome
  if (outcome.diagnostic.code !== 'limit') throw outcome
  Object.assign(builder.made, made)
  const message = `${fn} compares every pair of its ${builder.shapeOf(runs).at(-1)} values, and those are too many. Rank fewer at a time, or rank them on a client line.`
  return refuse('too-deep', builder.span, message)
}

/** The extremes along an axis, their positions, or the values in rising order. Null is all axes. */
export function order(
  builder: CircuitBuilder,
  fn: OrderName,
  x: Value,
  axis: number | null,
): Value {
  if (!builder.isSecret(x)) return arrays.order(builder, fn, x, axis)
  builder.refuseIfAdditive(`${fn} of a secret`)
  const own = builder.shapeOf(x)
  const shape = fn === 'sort' ? own : arrays.withoutAxis(own, axis)
  const last = axis === null ? 0 : own.length - 1
  const runs =
    axis === null ? reshape(builder, x, [lengthOf(own)]) : moveAxis(builder, x, axis, last)
  // A real maximum is continuous, so pairs can meet with no gap.
  if (!builder.exact && (fn === 'max' || fn === 'min'))
    return tournament(builder, runs, last, (a, b) => realFunction(builder, fn, a, b))
  // Under CKKS a tie is only noticed where the values could also differ.
  const areAllEqual = !builder.exact && width(builder.rangeOf(x)) === 0
  if (builder.shapeOf(runs)[last] === 1 || areAllEqual) {
    const isPlace = fn === 'argmax' || fn === 'argmin'
    return isPlace
      ? clear(
          shape,
          builder.generate(lengthOf(shape), () => 0n),
        )
      : reshape(builder, x, shape)
  }
  const use = { kind: 'order', fn, axis, shape, span: builder.span, complex: false } as const
  return composite(builder, [x], shape, {
    evaluate(operands) {
      const values = evaluate(use, operands)
      return builder.exact ? values : Array.from(values, scalars.asFloating)
    },
    expand() {
      const result = byAllPairs(builder, fn, runs)
      return fn === 'sort' && axis !== null ? moveAxis(builder, result, last, axis) : result
    },
  })
}
