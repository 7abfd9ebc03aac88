import { upTo } from '../math/indexing.ts'
import { forEachRow, type RowMap } from '../math/linear.ts'
import { nextPowerOfTwo } from '../math/modular.ts'
import { placementOf, placesOf, type Placement } from '../model/placement.ts'

/**
 * Where the numbers of an array lie in its ciphertexts, its parts. The first `period` slots repeat
 * across a ciphertext, which makes a rotation of all slots a rotation of those. A number may lie in
 * several slots. Only a layout whose period is the slot count has several parts.
 */
export interface Layout {
  readonly period: number
  /** For each part in turn, the number that each slot of a period holds; -1 for a spare slot. */
  readonly elements: Int32Array
}

export const partCount = ({ elements, period }: Layout): number => elements.length / period

export const partsOf = (layout: Layout): Int32Array[] =>
  Array.from({ length: partCount(layout) }, (_, part) =>
    layout.elements.subarray(part * layout.period, (part + 1) * layout.period),
  )

export function usedSlots(elements: Int32Array): number {
  let count = 0
  for (let at = 0; at < elements.length; at++) if (elements[at] >= 0) count++
  return count
}

export const hasSpareSlots = ({ elements }: Layout): boolean => elements.includes(-1)

const knownPositions = new WeakMap<Layout, Int32Array>()

/** For each number, the first place in `elements` that holds it; -1 if none does. */
export function firstPositions(layout: Layout): Int32Array {
  const known = knownPositions.get(layout)
  if (known) return known
  const { elements } = layout
  let last = -1
  for (let at = 0; at < elements.length; at++) if (elements[at] > last) last = elements[at]
  const positions = new Int32Array(last + 1).fill(-1)
  for (let at = elements.length - 1; at >= 0; at--)
    if (elements[at] >= 0) positions[elements[at]] = at
  knownPositions.set(layout, positions)
  return positions
}

/** Number `names[e]` in the place of each number e. */
function renamed(elements: Int32Array, names: Int32Array): Int32Array {
  const result = new Int32Array(elements.length)
  for (let at = 0; at < elements.length; at++)
    result[at] = elements[at] < 0 ? -1 : names[elements[at]]
  return result
}

function hashOf(elements: Int32Array): number {
  let hash = elements.length
  for (let at = 0; at < elements.length; at++) hash = (Math.imul(hash, 31) + elements[at]) | 0
  return hash
}

function areEqual(a: Int32Array, b: Int32Array): boolean {
  if (a.length !== b.length) return false
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false
  return true
}

/** The same slots with each number only once. */
export function withoutCopies(layout: Layout): Layout {
  if (!hasCopies(layout)) return layout
  const first = firstPositions(layout)
  const elements = layout.elements.map((element, at) => (first[element] === at ? element : -1))
  return { period: layout.period, elements }
}

export const hasCopies = (layout: Layout): boolean =>
  usedSlots(layout.elements) > usedSlots(firstPositions(layout))

export const holdsAll = (layout: Layout, length: number): boolean =>
  usedSlots(firstPositions(layout)) === length

/** Where a reader finds each number. */
export const placementsOf = (layout: Layout): Placement[] =>
  partsOf(withoutCopies(layout)).map((elements) => placementOf(placesOf(elements)))

/** Whether the first slots hold all `length` numbers in order, as saved files do. */
export const isInOrder = ({ elements }: Layout, length: number): boolean =>
  elements.length >= length && elements.subarray(0, length).every((element, at) => element === at)

/** Makes the layouts of one slot count. Equal layouts are one object, so `===` compares them. */
export class Layouts {
  readonly slotCount: number
  /** One number in every slot. */
  readonly scalar: Layout
  private readonly known = new Map<number, Layout[]>()
  private readonly ordered = new Map<string, Layout>()

  constructor(slotCount: number) {
    this.slotCount = slotCount
    this.scalar = this.inOrder(1)
  }

  /** The layout of these slots, with the shortest period that they have. */
  of(slots: Int32Array): Layout {
    let elements = slots
    for (let half = slots.length / 2; half >= 1 && slots.length <= this.slotCount; half /= 2) {
      if (!areEqual(elements.subarray(0, half), elements.subarray(half))) break
      elements = elements.subarray(0, half)
    }
    const hash = hashOf(elements)
    const alike = this.known.get(hash) ?? []
    const found = alike.find((other) => areEqual(other.elements, elements))
    if (found) return found
    const layout = { period: Math.min(elements.length, this.slotCount), elements }
    this.known.set(hash, [...alike, layout])
    return layout
  }

  /** The fewest slots, over all parts, that a layout of this many can have. */
  roomFor(count: number): number {
    const { slotCount } = this
    return count > slotCount ? Math.ceil(count / slotCount) * slotCount : nextPowerOfTwo(count)
  }

  private spare(count: number): Int32Array {
    return new Int32Array(this.roomFor(count)).fill(-1)
  }

  /** By rows from the first slot on, with a period of at least `leastPeriod`. */
  inOrder(length: number, leastPeriod = 1): Layout {
    const key = `${length} ${leastPeriod}`
    let layout = this.ordered.get(key)
    if (!layout) {
      const elements = this.spare(Math.max(length, leastPeriod))
      elements.set(upTo(length))
      layout = this.of(elements)
      this.ordered.set(key, layout)
    }
    return layout
  }

  /** As SEAL's encoders place a vector: its numbers, then zeros. */
  unrepeated(length: number): Layout {
    return this.inOrder(length, this.slotCount)
  }

  /**
   * A batch of rows with `width` numbers each, in blocks that hold `together` neighbouring numbers
   * of every row. A map within each row then has few diagonals, however many rows there are.
   */
  byColumns(rows: number, width: number, together: number): Layout {
    const block = this.roomFor(rows * together)
    const elements = this.spare(block * Math.ceil(width / together))
    for (let column = 0; column < width; column++) {
      const start = Math.floor(column / together) * block + (column % together)
      for (let row = 0; row < rows; row++) elements[start + row * together] = row * width + column
    }
    return this.of(elements)
  }

  /** The layout of an operand whose number `sources[i]` lies where `layout` has number i. */
  through(layout: Layout, sources: Int32Array): Layout {
    return this.of(renamed(layout.elements, sources))
  }

  /** The layout of a view of a value, with no call made. Null where the view repeats a number. */
  relabelled(layout: Layout, sources: Int32Array): Layout | null {
    const names = new Int32Array(firstPositions(layout).length).fill(-1)
    for (let element = 0; element < sources.length; element++) {
      if (names[sources[element]] !== -1) return null
      names[sources[element]] = element
    }
    return this.withoutEmptyParts(renamed(layout.elements, names))
  }

  /** Each result where the number at its anchor lies. Null where the map has no anchors. */
  anchored(source: Layout, { height, anchor }: RowMap): Layout | null {
    if (!anchor) return null
    const first = firstPositions(source)
    const anchors = Array.from({ length: height }, (_, result) => anchor(result))
    if (anchors.some(({ column }) => !(first[column] >= 0))) return null
    const copies = anchors.reduce((most, { copy }) => Math.max(most, copy), 0) + 1
    const elements = this.spare(copies * source.elements.length)
    anchors.forEach(({ column, copy }, result) => {
      elements[copy * source.elements.length + first[column]] = result
    })
    return this.withoutEmptyParts(elements)
  }

  /**
   * An operand with term k of each result in block k, at that result's slot. The map then needs no
   * rotation but those that add up the blocks. For a convolution this is im2col.
   */
  spread(target: Layout, map: RowMap): Layout {
    const block = target.elements.length
    const elements = this.spare(block * map.terms)
    forEachRow(
      map,
      (at, columns) => {
        for (let k = 0; k < map.terms; k++) elements[k * block + at] = columns[k]
      },
      target.elements,
    )
    return this.of(elements)
  }

  private withoutEmptyParts(elements: Int32Array): Layout {
    const period = Math.min(elements.length, this.slotCount)
    const parts = partsOf({ period, elements }).filter((part) => usedSlots(part) > 0)
    const kept = new Int32Array(parts.length * period)
    parts.forEach((part, i) => kept.set(part, i * period))
    return this.of(kept)
  }
}
