import type { CircuitBuilder } from '../circuit/builder.ts'
import { scalar, type Value } from '../circuit/values.ts'
import type { Pair } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { describeShape, type Shape } from '../model/values.ts'

// Readers for the kinds of operand that several functions take.

/** An axis of x, counted from the back if it is negative. */
export function axisOf(builder: CircuitBuilder, x: Value, written: Value): number {
  const shape = builder.shapeOf(x)
  const axis = Number(builder.integerOf(written, 'The axis'))
  if (axis >= -shape.length && axis < shape.length) return axis < 0 ? axis + shape.length : axis
  const known =
    shape.length > 1
      ? `the axes 0 to ${shape.length - 1}`
      : shape.length > 0
        ? 'only axis 0'
        : 'no axes'
  return refuse(
    'out-of-range',
    builder.span,
    `There is no axis ${axis}: ${describeShape(shape)} has ${known}.`,
  )
}

/** Null, for all axes, where none is written. */
export const optionalAxis = (builder: CircuitBuilder, x: Value, written?: Value): number | null =>
  written ? axisOf(builder, x, written) : null

export function countsOf(
  builder: CircuitBuilder,
  list: Value,
  what: string,
  least: number,
): number[] {
  const { values } = builder.clearOf(list, what)
  return Array.from(values, (value) => builder.countOf(scalar(value), what, least))
}

/** A list of sizes, or 1 for a scalar. With `least` at -1, sizes can be left open. */
export function writtenShape(builder: CircuitBuilder, sizes: Value, least = 1): Shape {
  const counts = countsOf(builder, sizes, 'A length', least)
  const isScalar = builder.shapeOf(sizes).length === 0
  if (isScalar && counts[0] === 1) return []
  if (counts.length <= LIMITS.axes && (!isScalar || counts[0] === -1)) return counts
  const message = `A shape is 1 for a scalar, or a list of up to ${LIMITS.axes} lengths, such as [rows, columns].`
  return refuse('type', builder.span, message)
}

/** One number for both directions, or `[rows, columns]`. */
export function pairOf(builder: CircuitBuilder, written: Value, what: string, least: number): Pair {
  const [rows, columns = rows, ...more] = countsOf(builder, written, what, least)
  if (more.length > 0) refuse('type', builder.span, `${what} is one number, or [rows, columns].`)
  return [rows, columns]
}
