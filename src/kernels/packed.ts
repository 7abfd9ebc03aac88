import type { Scalar } from '../math/scalar.ts'
import { constant, type SlotBuilder, type Term } from './builder.ts'
import { hasSpareSlots, partsOf, type Layout } from './layout.ts'

/**
 * What spare slots hold. A `residue` is zero but for the error of a CKKS product, which still
 * depends on the data. `leftovers` are whole values, which must not reach a result.
 */
export type Padding = 'zero' | 'residue' | 'leftovers'

/** An array in ciphertexts, or clear numbers that are laid out to meet one. */
export interface Packed {
  parts: Term[]
  layout: Layout
  padding: Padding
}

export const isClean = ({ padding }: Packed): boolean => padding !== 'leftovers'

export const packed = (parts: Term[], layout: Layout, padding: Padding): Packed => ({
  parts,
  layout,
  padding: hasSpareSlots(layout) ? padding : 'zero',
})

/** `value` where `elements` has a number, and zero in the spare slots. */
function mask(builder: SlotBuilder, elements: Int32Array, value: Scalar): Term {
  const zero = builder.number(0)
  const used = elements.subarray(0, elements.findLastIndex((element) => element >= 0) + 1)
  const values = Array.from(used, (element) => (element < 0 ? zero : value))
  return builder.simplified({ values, period: elements.length })
}

export function filled(builder: SlotBuilder, layout: Layout, value: Scalar): Packed {
  const parts = partsOf(layout).map((elements) => mask(builder, elements, value))
  return packed(parts, layout, 'zero')
}

/** One term in every slot of a layout, the spare ones too. */
export const everywhere = (layout: Layout, term: Term): Packed =>
  packed(
    partsOf(layout).map(() => term),
    layout,
    'leftovers',
  )

export function mapParts(
  builder: SlotBuilder,
  x: Packed,
  change: (part: Term, index: number) => Term,
): Packed {
  return { ...x, parts: builder.repeat(x.parts, change) }
}

const isScalarFactor = ({ parts: [part] }: Packed): boolean =>
  typeof part !== 'number' && part.period === 1

function paddingOfProduct(a: Packed, b: Packed): Padding {
  if (!isClean(a) && !isClean(b)) return 'leftovers'
  const staysZero = (x: Packed, other: Packed): boolean =>
    x.padding === 'zero' &&
    typeof x.parts[0] === 'number' &&
    (other.padding === 'zero' || isScalarFactor(other))
  return staysZero(a, b) || staysZero(b, a) ? 'zero' : 'residue'
}

function paddingOfSum(a: Packed, b: Packed): Padding {
  if (!isClean(a) || !isClean(b)) return 'leftovers'
  return a.padding === 'zero' ? b.padding : a.padding
}

/** Both operands have the same layout. */
export function elementwise(
  builder: SlotBuilder,
  operation: 'add' | 'subtract' | 'multiply',
  a: Packed,
  b: Packed,
): Packed {
  const padding = operation === 'multiply' ? paddingOfProduct(a, b) : paddingOfSum(a, b)
  const { parts } = mapParts(builder, a, (part, i) => builder[operation](part, b.parts[i]))
  return packed(parts, a.layout, padding)
}

/** Adds a number to each value, in a way that keeps clean padding clean. */
export function offset(builder: SlotBuilder, x: Packed, value: Scalar): Packed {
  const addend = isClean(x)
    ? filled(builder, x.layout, value)
    : everywhere(x.layout, constant(value))
  return elementwise(builder, 'add', x, addend)
}

/** Multiplies by a number and zeroes the padding in the same product. */
export function scaleAndClean(builder: SlotBuilder, x: Packed, value: Scalar): Packed {
  const factor = isClean(x)
    ? everywhere(x.layout, constant(value))
    : filled(builder, x.layout, value)
  return elementwise(builder, 'multiply', x, factor)
}

export const cleaned = (builder: SlotBuilder, x: Packed): Packed =>
  scaleAndClean(builder, x, builder.number(1))
