import { nextPowerOfTwo } from '../math/modular.ts'
import type { Scalar } from '../math/scalar.ts'
import type { Slots } from '../model/values.ts'
import { constant, type SlotBuilder, type Term } from './builder.ts'

/**
 * A logical value in ciphertexts: its numbers, then padding up to `period`, repeated across the
 * slots. Repeating makes a rotation of all slots a rotation of the value, and leaves a sum in every
 * slot. A scalar has period 1. Only a value longer than the slot count has several parts.
 */
export interface Packed {
  parts: Term[]
  length: number
  period: number
  /** Whether the padding is zero. Otherwise it holds leftovers that must not reach a result. */
  clean: boolean
}

export function shortestPeriod(builder: SlotBuilder, length: number): number {
  return Math.min(nextPowerOfTwo(length), builder.slotCount)
}

export function packClear(builder: SlotBuilder, values: readonly Scalar[], period: number): Packed {
  const parts: Slots[] = []
  for (let start = 0; start < values.length; start += builder.slotCount) {
    parts.push({ values: values.slice(start, start + builder.slotCount), period })
  }
  return { parts, length: values.length, period, clean: true }
}

/** `value` in each of the positions that `like` has numbers in, and zero in its padding. */
export function filled(builder: SlotBuilder, like: Packed, value: Scalar): Packed {
  const values = Array.from({ length: like.length }, () => value)
  return packClear(builder, values, like.period)
}

export const everywhere = (value: Scalar): Packed => ({
  parts: [constant(value)],
  length: 1,
  period: 1,
  clean: true,
})

export function mapParts(x: Packed, change: (part: Term, index: number) => Term): Packed {
  return { ...x, parts: x.parts.map(change) }
}

export function elementwise(
  builder: SlotBuilder,
  operation: 'add' | 'subtract' | 'multiply',
  a: Packed,
  b: Packed,
): Packed {
  const length = Math.max(a.length, b.length)
  const period = Math.max(a.period, b.period)
  const padsWithZero = (x: Packed): boolean => x.clean && x.period === period && x.length === length
  const clean = operation === 'multiply' ? [a, b].some(padsWithZero) : [a, b].every(padsWithZero)
  const count = Math.max(a.parts.length, b.parts.length)
  const parts = Array.from({ length: count }, (_, i) =>
    builder[operation](a.parts[i] ?? a.parts[0], b.parts[i] ?? b.parts[0]),
  )
  return { parts, length, period, clean: clean || length % period === 0 }
}

/** A clear scalar is added to the data alone, which keeps the padding clean for nothing. */
export function combine(
  builder: SlotBuilder,
  operation: 'add' | 'subtract',
  a: Packed,
  b: Packed,
): Packed {
  const spread = (x: Packed, other: Packed): Packed => {
    const [part] = x.parts
    if (typeof part === 'number' || x.period > 1 || !other.clean) return x
    return filled(builder, other, part.values[0])
  }
  return elementwise(builder, operation, spread(a, b), spread(b, a))
}

/** Adds a number to each value, in a way that keeps clean padding clean. */
export function offset(builder: SlotBuilder, x: Packed, value: Scalar): Packed {
  return elementwise(builder, 'add', x, x.clean ? filled(builder, x, value) : everywhere(value))
}

/** Multiplies by a number and zeroes the padding in the same product. */
export function scaleAndClean(builder: SlotBuilder, x: Packed, factor: Scalar): Packed {
  return elementwise(
    builder,
    'multiply',
    x,
    x.clean ? everywhere(factor) : filled(builder, x, factor),
  )
}

export const cleaned = (builder: SlotBuilder, x: Packed): Packed =>
  scaleAndClean(builder, x, builder.number(1))

/** The data and then zeros, as raw calls expect a vector. */
export function unrepeated(builder: SlotBuilder, x: Packed): Packed {
  if (x.period === builder.slotCount) return cleaned(builder, x)
  const mask = filled(builder, { ...x, period: builder.slotCount }, builder.number(1))
  return elementwise(builder, 'multiply', x, mask)
}
