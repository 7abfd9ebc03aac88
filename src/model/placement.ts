import { stridedIndices } from '../math/indexing.ts'

/** For every choice of coordinates, slot `slot + Σ c × slotStride` holds number `index + Σ c × indexStride`. */
export interface Block {
  slot: number
  index: number
  /** Outermost first. A stride may be 0 or negative. */
  axes: { count: number; slotStride: number; indexStride: number }[]
}

/** Which numbers of an array, counted by rows, lie in which slots of one plaintext or ciphertext. */
export type Placement = Block[]

/** The first `count` slots hold the numbers from `index` on. */
export const firstSlotsFrom = (index: number, count: number): Placement => [
  { slot: 0, index, axes: [{ count, slotStride: 1, indexStride: 1 }] },
]

export function forEachPlace(
  placement: Placement,
  visit: (slot: number, index: number) => void,
): void {
  for (const { slot, index, axes } of placement) {
    const counts = axes.map(({ count }) => count)
    const indices = stridedIndices(
      counts,
      axes.map(({ indexStride }) => indexStride),
      index,
    )
    const slots = stridedIndices(
      counts,
      axes.map(({ slotStride }) => slotStride),
      slot,
    )
    for (let i = 0; i < slots.length; i++) visit(slots[i], indices[i])
  }
}

/** The slots up to the last one that the placement fills. */
export function placed<T>(placement: Placement, values: ArrayLike<T>, zero: T): T[] {
  const slots: T[] = []
  forEachPlace(placement, (slot, index) => {
    while (slots.length < slot) slots.push(zero)
    slots[slot] = values[index]
  })
  return slots
}

/** The numbers that lie in these ciphertexts' slots, in their own order. Absent ones are `missing`. */
export function gathered<T>(
  placements: readonly Placement[],
  parts: readonly ArrayLike<T>[],
  length: number,
  missing: T,
): T[] {
  const values = Array<T>(length).fill(missing)
  placements.forEach((placement, part) =>
    forEachPlace(placement, (slot, index) => (values[index] = parts[part][slot])),
  )
  return values
}

/** Whether the numbers lie in order from the first slot on, one ciphertext after another. */
export function isInOrder(placements: readonly Placement[], slotCount: number): boolean {
  let inOrder = true
  placements.forEach((placement, part) =>
    forEachPlace(placement, (slot, index) => (inOrder &&= index === part * slotCount + slot)),
  )
  return inOrder
}

/** The placement in which slot i holds number `indices[i]`, or none where that is -1. */
export function placementOf(indices: Int32Array): Placement {
  let blocks = runsOf(indices)
  for (let before = Infinity; blocks.length < before;) {
    before = blocks.length
    blocks = stacked(blocks)
  }
  return blocks
}

/** Evenly spaced slots whose numbers are evenly spaced too. */
function runsOf(indices: Int32Array): Block[] {
  const blocks: Block[] = []
  const nextFrom = (from: number): number => {
    let slot = from
    while (slot < indices.length && indices[slot] < 0) slot++
    return slot
  }
  for (let slot = nextFrom(0); slot < indices.length;) {
    let next = nextFrom(slot + 1)
    const isLast = next === indices.length
    const slotStride = isLast ? 1 : next - slot
    const indexStride = isLast ? 1 : indices[next] - indices[slot]
    let count = 1
    while (
      next === slot + count * slotStride &&
      indices[next] === indices[slot] + count * indexStride
    ) {
      next = nextFrom(next + 1)
      count++
    }
    blocks.push({ slot, index: indices[slot], axes: [{ count, slotStride, indexStride }] })
    slot = next
  }
  return blocks
}

/** Joins evenly spaced blocks of the same form into one with a further axis. */
function stacked(blocks: Block[]): Block[] {
  const alike = new Map<string, Block[]>()
  for (const block of blocks) {
    const form = block.axes.map((axis) => Object.values(axis).join()).join(' ')
    const others = alike.get(form)
    if (others) others.push(block)
    else alike.set(form, [block])
  }
  return [...alike.values()].flatMap((group) => {
    const joined: Block[] = []
    for (let start = 0; start < group.length;) {
      const [first, second = first] = group.slice(start, start + 2)
      const [slotStride, indexStride] = [second.slot - first.slot, second.index - first.index]
      let count = 1
      while (
        group[start + count]?.slot === first.slot + count * slotStride &&
        group[start + count].index === first.index + count * indexStride
      )
        count++
      joined.push(
        count > 1 ? { ...first, axes: [{ count, slotStride, indexStride }, ...first.axes] } : first,
      )
      start += count
    }
    return joined
  })
}
