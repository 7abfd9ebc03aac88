import type { CircuitBuilder } from './builder.ts'
import type { Value } from './values.ts'
import { reshape, slice } from './views.ts'

/** Combines the values along an axis in pairs, until one is left. Meeting a value twice must do no harm. */
export function tournament(
  builder: CircuitBuilder,
  x: Value,
  axis: number,
  meet: (a: Value, b: Value) => Value,
): Value {
  const shape = builder.shapeOf(x)
  let rest = x
  for (let count = shape[axis]; count > 1; count = Math.ceil(count / 2)) {
    // With an odd count, the halves share the middle value.
    const half = Math.ceil(count / 2)
    const [a, b] = [0, count - half].map((start) =>
      slice(builder, rest, axis, { start, count: half }),
    )
    rest = meet(a, b)
  }
  return reshape(builder, rest, shape.toSpliced(axis, 1))
}
