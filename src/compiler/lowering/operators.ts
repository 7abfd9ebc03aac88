import * as arithmetic from '../../circuit/arithmetic.ts'
import { matrixProduct } from '../../circuit/arrays.ts'
import type { CircuitBuilder } from '../../circuit/builder.ts'
import { compare } from '../../circuit/queries/comparison.ts'
import { clear, type Value } from '../../circuit/values.ts'
import { concat, reshape } from '../../circuit/views.ts'
import type { BinaryOperator } from '../../language/syntax.ts'
import { sameSizes } from '../../math/indexing.ts'
import type { Comparison } from '../../math/scalar.ts'
import { refuse } from '../../model/diagnostic.ts'
import { describeShape } from '../../model/values.ts'

type Operator = (builder: CircuitBuilder, a: Value, b: Value) => Value

const comparing =
  (comparison: Comparison): Operator =>
  (builder, a, b) =>
    compare(builder, comparison, a, b)

const integersBetween: Operator = (builder, from, to) => {
  const [low, high] = [from, to].map((end) => builder.integerOf(end, 'Each end of ".."'))
  if (low > high) refuse('out-of-range', builder.span, `${low}..${high} holds no numbers.`)
  const count = Number(high - low) + 1
  return clear(
    [count],
    builder.generate(count, (i) => low + BigInt(i)),
  )
}

export const OPERATORS: Record<BinaryOperator, Operator> = {
  '+': arithmetic.add,
  '-': arithmetic.subtract,
  '*': arithmetic.multiply,
  '/': arithmetic.divide,
  '^': arithmetic.power,
  '@': matrixProduct,
  '..': integersBetween,
  '==': comparing('=='),
  '!=': comparing('!='),
  '<': comparing('<'),
  '<=': comparing('<='),
  '>': comparing('>'),
  '>=': comparing('>='),
}

/** Items in brackets, which become the first axis. */
export function list(builder: CircuitBuilder, items: Value[]): Value {
  if (items.some(({ kind }) => kind === 'text')) return { kind: 'list', items }
  if (items.length === 0) refuse('type', builder.span, 'A list needs at least one number.')
  const shapes = items.map((item) => builder.shapeOf(item))
  const [shape] = shapes
  const odd = shapes.findIndex((other) => !sameSizes(other, shape))
  if (odd >= 0) {
    const message = `Item ${odd + 1} of the list is ${describeShape(shapes[odd])}, but the first is ${describeShape(shape)}.`
    refuse('type', builder.span, message)
  }
  const rows =
    shape.length === 0 ? items : items.map((item) => reshape(builder, item, [1, ...shape]))
  return concat(builder, rows)
}
