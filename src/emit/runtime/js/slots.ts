// Where the numbers of an array lie in the slots of a plaintext.
import { sizeOf, stridedIndices, type Scalar, type Tensor, type Written } from './tensors.ts'
import { SLOTS } from './parameters.ts'

/** One value in every slot. */
export function fill(value: Written): Written[] {
  return Array<Written>(SLOTS).fill(value)
}

/** The values and then zeros, starting again every `period` slots. */
export function repeat(values: Written[], period: number): Written[] {
  return fill(0).map((zero, slot) => values[slot % period] ?? zero)
}

/**
 * A placement is a list of blocks. A block has its first slot and the index of the number there,
 * and then for each of its axes a count, a stride in the slots and a stride in the numbers.
 */
function forEachPlace(placement: number[][], visit: (slot: number, index: number) => void): void {
  for (const [slot, index, ...axes] of placement) {
    const [counts, slotStrides, indexStrides] = [0, 1, 2].map((k) =>
      axes.filter((_, i) => i % 3 === k),
    )
    const indices = stridedIndices(counts, indexStrides, index)
    stridedIndices(counts, slotStrides, slot).forEach((place, i) => visit(place, indices[i]))
  }
}

export function laidOut({ values }: Tensor, placement: number[][]): Written[] {
  const slots = fill(0)
  forEachPlace(placement, (slot, index) => (slots[slot] = values[index]))
  return slots
}

/** The array that lies in the first slots. */
export function shaped(slots: Scalar[], { shape }: { shape: number[] }): Tensor {
  return { shape, values: slots.slice(0, sizeOf(shape)) }
}

/** The array that lies in the slots of several plaintexts, each with its placement. */
export function gathered(
  parts: Scalar[][],
  { shape, placements }: { shape: number[]; placements: number[][][] },
): Tensor {
  const values = Array<Scalar>(sizeOf(shape))
  placements.forEach((placement, part) =>
    forEachPlace(placement, (slot, index) => (values[index] = parts[part][slot])),
  )
  return { shape, values }
}

/** A plaintext in a table: written numbers, or those of one of the arrays that come with the table. */
export interface Content {
  values?: Written[]
  source?: number
  placement?: number[][]
  period?: number
  scale?: number
  level?: number
}

export function slotsOf(
  { values = [], source, placement = [], period }: Content,
  sources: Tensor[],
): Written[] {
  const once = source === undefined ? values : laidOut(sources[source], placement)
  return period === undefined ? once : repeat(once, period)
}
