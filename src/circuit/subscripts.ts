import { stridesOf } from '../math/indexing.ts'
import { refuse } from '../model/diagnostic.ts'
import { plural } from '../model/figures.ts'
import { describeShape, lengthOf } from '../model/values.ts'
import { add, compare, multiply } from './arithmetic.ts'
import type { CircuitBuilder } from './builder.ts'
import { checked, onServer } from './client.ts'
import { lookUp } from './queries/lookup.ts'
import { heldByClient, knownToBe } from './queries/sides.ts'
import { rearranged } from './text.ts'
import { clear, scalar, type Value } from './values.ts'
import { commonShape, reshape, take, transpose, view } from './views.ts'

/** What stands between two commas of `x[…]`. */
export type Subscript =
  | { kind: 'at'; position: Value }
  | { kind: 'slice'; from: Value | null; to: Value | null; step: Value | null }
  | { kind: 'newAxis' }

interface Stretch {
  start: number
  count: number
  step: number
}

/** NumPy's indexing: positions and slices make one view, and lists of positions then pick from it. */
export const subscripted = (builder: CircuitBuilder, x: Value, subscripts: Subscript[]): Value =>
  rearranged(builder, x, (numbers) => picked(builder, numbers, subscripts))

function picked(builder: CircuitBuilder, x: Value, subscripts: Subscript[]): Value {
  const shape = builder.shapeOf(x)
  const given = subscripts.filter(({ kind }) => kind !== 'newAxis').length
  if (shape.length === 0 && given > 0)
    refuse('type', builder.span, 'This is a scalar; only a vector or a matrix can be indexed.')
  if (given > shape.length) {
    const message = `This gives ${plural(given, 'position')}, but ${describeShape(shape)} takes at most ${shape.length}.`
    refuse('type', builder.span, message)
  }
  const isPick = (position: Value): boolean =>
    position.kind !== 'clear' || position.shape.length > 0
  const picks = subscripts.some((one) => one.kind === 'at' && isPick(one.position))

  const strides = stridesOf(shape)
  const kept: { size: number; stride: number; positions?: Value }[] = []
  let [axis, offset] = [0, 0]
  for (const subscript of subscripts) {
    if (subscript.kind === 'newAxis') {
      kept.push({ size: 1, stride: 0 })
      continue
    }
    const [size, stride] = [shape[axis], strides[axis]]
    axis++
    if (subscript.kind === 'slice') {
      const { start, count, step } = stretchOf(builder, subscript, size)
      const hasEnd = subscript.from || subscript.to
      if (hasEnd && count === size) builder.noteSizeRead(x, size)
      offset += start * stride
      kept.push({ size: count, stride: stride * step })
    } else if (picks)
      kept.push({ size, stride, positions: positionsOf(builder, subscript.position, size) })
    else offset += stride * positionOf(builder, subscript.position, size)
  }
  for (; axis < shape.length; axis++) kept.push({ size: shape[axis], stride: strides[axis] })

  const sizes = kept.map(({ size }) => size)
  const isWhole = offset === 0 && kept.every(({ stride }) => stride >= 0)
  const viewed =
    isWhole && lengthOf(sizes) === lengthOf(shape)
      ? reshape(builder, x, sizes)
      : view(
          builder,
          x,
          sizes,
          kept.map(({ stride }) => stride),
          offset,
        )
  const lists = kept.flatMap(({ positions }, at) => (positions ? [{ axis: at, positions }] : []))
  return picks ? pickAll(builder, viewed, lists) : viewed
}

/** Lists pair up. Their axes give way to theirs: in place if they are neighbours, else in front. */
function pickAll(
  builder: CircuitBuilder,
  x: Value,
  lists: { axis: number; positions: Value }[],
): Value {
  const shape = builder.shapeOf(x)
  const axes = lists.map(({ axis }) => axis)
  const others = [...shape.keys()].filter((axis) => !axes.includes(axis))
  const place = axes.every((axis, i) => axis === axes[0] + i) ? axes[0] : 0
  const together = transpose(builder, x, others.toSpliced(place, 0, ...axes))
  const merged = others
    .map((axis) => shape[axis])
    .toSpliced(place, 0, lengthOf(axes.map((axis) => shape[axis])))
  const [first, ...rest] = lists
  const flat = rest.reduce((index, { axis, positions }) => {
    commonShape(builder, index, positions)
    return add(builder, multiply(builder, index, scalar(BigInt(shape[axis]))), positions)
  }, first.positions)
  const pick = builder.isSecret(flat) ? lookUp : take
  return pick(builder, reshape(builder, together, merged), flat, place)
}

function positionOf(builder: CircuitBuilder, position: Value, size: number): number {
  const at = builder.countOf(position, 'The index', -size, size - 1)
  return at < 0 ? at + size : at
}

/** Positions that count from the back where they are negative, as positions from the front. */
function fromFront(builder: CircuitBuilder, positions: Value, size: number): Value {
  if (builder.rangeOf(positions).low >= 0) return positions
  const fromBack = compare(builder, '<', positions, scalar(0n))
  const moved = add(builder, positions, multiply(builder, fromBack, scalar(BigInt(size))))
  return knownToBe(builder, moved, 0, size - 1)
}

function secretPositions(builder: CircuitBuilder, positions: Value, size: number): Value {
  if (!builder.exact) {
    const message = `${builder.scheme.label} cannot look up a secret index. Use scheme bfv, or look it up on a client line.`
    refuse('unsupported', builder.span, message)
  }
  const { low, high } = builder.rangeOf(positions)
  if (low < -size || high >= size) {
    const message = `This index can be anything in ${low}..${high}, but the table has the positions 0..${size - 1}. Declare its range with "in 0..${size - 1}".`
    refuse('out-of-range', builder.span, message)
  }
  const held = low < 0 && heldByClient(builder, positions)
  return onServer(builder, fromFront(builder, held ? held.value : positions, size))
}

function positionsOf(builder: CircuitBuilder, positions: Value, size: number): Value {
  if (builder.isSecret(positions)) return secretPositions(builder, positions, size)
  if (positions.kind === 'node') {
    if (!builder.holdsIntegers(positions))
      refuse('type', builder.span, 'An index must be a whole number. Write round(…) around it.')
    const ends = { low: scalar(BigInt(-size)), high: scalar(BigInt(size - 1)) }
    return fromFront(builder, checked(builder, positions, ends), size)
  }
  const { shape, values } = builder.clearOf(positions, 'An index')
  return clear(
    shape,
    Array.from(values, (value) => BigInt(positionOf(builder, scalar(value), size))),
  )
}

/** As in Python, an end counts from the back if it is negative, and stops at the edge. */
function stretchOf(
  builder: CircuitBuilder,
  { from, to, step: written }: Subscript & { kind: 'slice' },
  size: number,
): Stretch {
  const step = written ? Number(builder.integerOf(written, 'The step')) : 1
  if (step === 0) refuse('out-of-range', builder.span, 'The step of a slice cannot be 0.')
  const [least, most] = step > 0 ? [0, size] : [-1, size - 1]
  const endOf = (value: Value | null, what: string, otherwise: number): number => {
    if (!value) return otherwise
    const at = Number(builder.integerOf(value, what))
    return Math.max(least, Math.min(most, at < 0 ? at + size : at))
  }
  const start = endOf(from, 'The start', step > 0 ? least : most)
  const count = Math.ceil((endOf(to, 'The end', step > 0 ? most : least) - start) / step)
  if (count > 0) return { start, count, step: count > 1 ? step : 1 }
  const message = `This slice of an axis of ${size} holds no values. A slice leaves out its end.`
  return refuse('out-of-range', builder.span, message)
}
