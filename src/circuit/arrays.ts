import { aroundAxis } from '../math/indexing.ts'
import type { OrderName } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import { describeShape, type Shape } from '../model/values.ts'
import { productShape } from '../primitives/contract.ts'
import { apply } from './apply.ts'
import { divide, expectReal, multiply } from './arithmetic.ts'
import type { CircuitBuilder } from './builder.ts'
import { scalar, type Value } from './values.ts'
import { moveAxis, reshape } from './views.ts'

// Operations that combine the values along an axis. A null axis stands for all of them.

export const withoutAxis = (shape: Shape, axis: number | null): Shape =>
  axis === null ? [] : shape.toSpliced(axis, 1)

/** A result along an axis, with that axis back as size 1, so that it broadcasts against `like`. */
export function keepAxis(
  builder: CircuitBuilder,
  result: Value,
  like: Value,
  axis: number | null,
): Value {
  const shape = builder.shapeOf(like)
  return axis === null || axis === 0 ? result : reshape(builder, result, shape.with(axis, 1))
}

export function sum(builder: CircuitBuilder, x: Value, axis: number | null = null): Value {
  const shape = builder.shapeOf(x)
  const along = shape.length > 1 ? axis : null
  return apply(builder, { kind: 'sum', axis: along }, [x], withoutAxis(shape, axis))
}

export function mean(builder: CircuitBuilder, x: Value, axis: number | null = null): Value {
  const { count } = aroundAxis(builder.shapeOf(x), axis)
  return divide(builder, sum(builder, x, axis), scalar(BigInt(count)))
}

/** For clear values. */
export function order(
  builder: CircuitBuilder,
  fn: OrderName,
  x: Value,
  axis: number | null,
): Value {
  expectReal(builder, fn, x)
  const shape = builder.shapeOf(x)
  const result = fn === 'sort' ? shape : withoutAxis(shape, axis)
  return apply(builder, { kind: 'order', fn, axis }, [x], result)
}

/** NumPy's `matmul`. */
export function matrixProduct(builder: CircuitBuilder, a: Value, b: Value): Value {
  const [left, right] = [builder.shapeOf(a), builder.shapeOf(b)]
  if (left.length === 0 || right.length === 0)
    refuse('type', builder.span, 'A scalar cannot be an operand of @. Multiply by it with *.')
  const shape = productShape(left, right) ?? refuseProduct(builder, left, right)
  // What raw calls made does not repeat in its slots, so a short sum beats a fold over them all.
  const isShortSum =
    shape.length === 0 &&
    [a, b].some((x) => ['shaped', 'raw'].includes(builder.nodeOf(x)?.kind ?? ''))
  if (!isShortSum && (!builder.isSecret(a) || !builder.isSecret(b)))
    return apply(builder, { kind: 'contract' }, [a, b], shape)

  // Two secrets: every product, with the inner axis last, and then the sum along it.
  if (right.length === 1) return sum(builder, multiply(builder, a, b), shape.length)
  const columns = moveAxis(builder, b, right.length - 2, right.length - 1)
  if (left.length === 1) return sum(builder, multiply(builder, a, columns), shape.length)
  const rows = reshape(builder, a, left.toSpliced(-1, 0, 1))
  const across = reshape(builder, columns, builder.shapeOf(columns).toSpliced(-2, 0, 1))
  return sum(builder, multiply(builder, rows, across), shape.length)
}

function refuseProduct(builder: CircuitBuilder, left: Shape, right: Shape): never {
  const [last, inner] = [left[left.length - 1], right.at(-2) ?? right[0]]
  const found = `this multiplies ${describeShape(left)} by ${describeShape(right)}`
  if (last === inner)
    refuse('type', builder.span, `The axes before the last two must broadcast, but ${found}.`)
  const way =
    right.at(-1) === last
      ? ' Transpose the right side.'
      : left.at(-2) === inner
        ? ' Transpose the left side.'
        : builder.hintOnLoaded([last], [inner])
  return refuse('type', builder.span, `The inner lengths must agree, but ${found}.${way}`)
}
