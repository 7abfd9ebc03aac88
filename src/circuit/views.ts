import { broadcastShape, broadcastStrides, sameSizes, stridesOf } from '../math/indexing.ts'
import { refuse } from '../model/diagnostic.ts'
import { describeShape, lengthOf, type Shape } from '../model/values.ts'
import { apply } from './apply.ts'
import type { CircuitBuilder } from './builder.ts'
import { clear, type Value } from './values.ts'

// Operations that move values and compute nothing.

export function view(
  builder: CircuitBuilder,
  x: Value,
  shape: Shape,
  strides: number[],
  offset = 0,
): Value {
  return apply(builder, { kind: 'view', offset, strides }, [x], shape)
}

export function reshape(builder: CircuitBuilder, x: Value, shape: Shape): Value {
  if (sameSizes(builder.shapeOf(x), shape)) return x
  if (x.kind !== 'clear' || x.rounded || x.replaceable)
    return view(builder, x, shape, stridesOf(shape))
  const { values, name } = builder.clearOf(x, 'An operand')
  return { ...clear(shape, values), name }
}

/** Axis i of the result is axis `order[i]` of x. */
export function transpose(builder: CircuitBuilder, x: Value, order: number[]): Value {
  if (order.every((axis, place) => axis === place)) return x
  const shape = builder.shapeOf(x)
  const permuted = (sizes: Shape): number[] => order.map((axis) => sizes[axis])
  return view(builder, x, permuted(shape), permuted(stridesOf(shape)))
}

export function moveAxis(builder: CircuitBuilder, x: Value, from: number, to: number): Value {
  const others = [...builder.shapeOf(x).keys()].filter((axis) => axis !== from)
  return transpose(builder, x, others.toSpliced(to, 0, from))
}

/** `count` items along an axis, from `start` on and `step` apart. */
export function slice(
  builder: CircuitBuilder,
  x: Value,
  axis: number,
  { start, count, step = 1 }: { start: number; count: number; step?: number },
): Value {
  const shape = builder.shapeOf(x)
  const strides = stridesOf(shape)
  const stepped = strides.with(axis, strides[axis] * step)
  return view(builder, x, shape.with(axis, count), stepped, start * strides[axis])
}

export function broadcast(builder: CircuitBuilder, x: Value, shape: Shape): Value {
  const own = builder.shapeOf(x)
  return sameSizes(own, shape) ? x : view(builder, x, shape, broadcastStrides(own, shape))
}

/** NumPy's `take`. The indices are clear, in range and not negative. */
export function take(builder: CircuitBuilder, x: Value, indices: Value, axis: number): Value {
  const shape = builder.shapeOf(x).toSpliced(axis, 1, ...builder.shapeOf(indices))
  // The layout of a secret depends on the indices, so they cannot be replaced.
  const fixed = builder.isSecret(x) ? builder.clearOf(indices, 'An index of a secret') : indices
  return apply(builder, { kind: 'take', axis }, [x, fixed], shape)
}

/** Along the first axis, a scalar counts as a vector of one. */
export function concat(builder: CircuitBuilder, parts: Value[], axis = 0): Value {
  const shapes = parts.map((part) => builder.shapeOf(part))
  const others = (shape: Shape): Shape => shape.toSpliced(axis, 1)
  const fits = (shape: Shape): boolean =>
    (axis === 0 || shape.length === shapes[0].length) && sameSizes(others(shape), others(shapes[0]))
  const odd = shapes.find((shape) => !fits(shape))
  if (odd) {
    const message = `concat cannot put ${describeShape(odd)} after ${describeShape(shapes[0])} along axis ${axis}: all other axes must agree.`
    refuse('type', builder.span, message)
  }
  const count = shapes.reduce((total, shape) => total + (shape[axis] ?? 1), 0)
  const moved = axis === 0 ? parts : parts.map((part) => moveAxis(builder, part, axis, 0))
  const joined = apply(builder, { kind: 'concat' }, moved, [count, ...others(shapes[0])])
  return moveAxis(builder, joined, 0, axis)
}

/** The shape of an elementwise result. */
export function commonShape(builder: CircuitBuilder, a: Value, b: Value): Shape {
  const [left, right] = [builder.shapeOf(a), builder.shapeOf(b)]
  const shape = broadcastShape(left, right)
  if (shape) return shape
  const [short, long] = [left, right].sort((x, y) => x.length - y.length)
  const column = [...short, ...Array<number>(long.length - short.length).fill(1)]
  const way =
    short.length < long.length && broadcastShape(column, long)
      ? ` To pair the smaller one with the first axis instead, write reshape(…, [${column.join(', ')}]).`
      : lengthOf(left) === lengthOf(right)
        ? ' Both have as many values, so transpose or reshape one of them.'
        : builder.hintOnLoaded(left, right) || ' Take a slice of the longer one.'
  const message = `The shapes do not fit: one operand is ${describeShape(left)} and the other ${describeShape(right)}. Counted from the last axis, sizes must agree or be 1.${way}`
  return refuse('type', builder.span, message)
}
