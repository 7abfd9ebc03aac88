/** For every choice of coordinates, slot `slot + Σ c × slotStride` holds number `index + Σ c × indexStride`. */
interface Block {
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
    const walk = (axis: number, firstSlot: number, firstIndex: number): void => {
      const { count, slotStride, indexStride } = axes[axis]
      for (let i = 0; i < count; i++) {
        if (axis === axes.length - 1)
          visit(firstSlot + i * slotStride, firstIndex + i * indexStride)
        else walk(axis + 1, firstSlot + i * slotStride, firstIndex + i * indexStride)
      }
    }
    walk(0, slot, index)
  }
}

/** How many slots there are up to the last one that the placement fills. */
export function slotsFilled(placement: Placement): number {
  const lastOf = ({ slot, axes }: Block): number =>
    axes.reduce((last, { count, slotStride }) => last + Math.max(0, (count - 1) * slotStride), slot)
  return placement.reduce((most, block) => Math.max(most, lastOf(block) + 1), 0)
}

/** Those slots. */
export function placed<T>(placement: Placement, values: ArrayLike<T>, zero: T): T[] {
  const slots = Array<T>(slotsFilled(placement)).fill(zero)
  forEachPlace(placement, (slot, index) => (slots[slot] = values[index]))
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

/** For each slot up to the last that is filled, which number it holds, or -1. */
export function indicesBySlot(placement: Placement): number[] {
  const indices = Array<number>(slotsFilled(placement)).fill(-1)
  forEachPlace(placement, (slot, index) => (indices[slot] = index))
  return indices
}

/** Whether the numbers lie in order from the first slot on, one ciphertext after another. */
export function isInOrder(placements: readonly Placement[], slotCount: number): boolean {
  let inOrder = true
  placements.forEach((placement, part) =>
    forEachPlace(placement, (slot, index) => (inOrder &&= index === part * slotCount + slot)),
  )
  return inOrder
}

/** Slot `slots[i]` of a period holds number `indices[i]`. */
export interface Places {
  period: number
  slots: Int32Array
  indices: Int32Array
}

/** The places of a period whose slot i holds number `elements[i]`, or none where that is -1. */
export function placesOf(elements: Int32Array): Places {
  const [slots, indices] = [new Int32Array(elements.length), new Int32Array(elements.length)]
  let count = 0
  for (let slot = 0; slot < elements.length; slot++) {
    if (elements[slot] < 0) continue
    slots[count] = slot
    indices[count++] = elements[slot]
  }
  return {
    period: elements.length,
    slots: slots.subarray(0, count),
    indices: indices.subarray(0, count),
  }
}

/** The same places by rising slots. */
export function sortedPlaces({ period, slots, indices }: Places): Places {
  // Few are sorted as they are; many are quicker to spread over the period and collect again.
  if (slots.length * Math.log2(period) < period) {
    const order = Int32Array.from(slots.keys()).sort((a, b) => slots[a] - slots[b])
    return { period, slots: order.map((i) => slots[i]), indices: order.map((i) => indices[i]) }
  }
  const elements = new Int32Array(period).fill(-1)
  for (let i = 0; i < slots.length; i++) elements[slots[i]] = indices[i]
  return placesOf(elements)
}

/** The blocks that make up some places, whose slots rise. */
export function placementOf(places: Places): Placement {
  let blocks = runsOf(places)
  for (let before = Infinity; blocks.length < before && blocks.length > 1;) {
    before = blocks.length
    blocks = stacked(blocks)
  }
  return blocks
}

/** Evenly spaced slots whose numbers are evenly spaced too. */
function runsOf({ slots, indices }: Places): Block[] {
  const blocks: Block[] = []
  for (let start = 0, end = 1; start < slots.length; start = end++) {
    const slotStride = end < slots.length ? slots[end] - slots[start] : 1
    const indexStride = end < slots.length ? indices[end] - indices[start] : 1
    while (
      end < slots.length &&
      slots[end] - slots[end - 1] === slotStride &&
      indices[end] - indices[end - 1] === indexStride
    )
      end++
    blocks.push({
      slot: slots[start],
      index: indices[start],
      axes: [{ count: end - start, slotStride, indexStride }],
    })
  }
  return blocks
}

/** Joins evenly spaced blocks of the same form into one with a further axis. */
function stacked(blocks: Block[]): Block[] {
  const alike = new Map<string, Block[]>()
  for (const block of blocks) {
    const form = block.axes
      .map(({ count, slotStride, indexStride }) => `${count} ${slotStride} ${indexStride}`)
      .join()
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
