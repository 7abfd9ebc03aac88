import type { RowMap } from '../math/linear.ts'
import { modulo } from '../math/modular.ts'
import { sortedPlaces, type Places } from '../model/placement.ts'
import { firstPositions, hasCopies, partCount, partsOf, usedSlots, type Layout } from './layout.ts'

/** A linear map from one layout to another. */
export interface Transfer {
  map: RowMap
  source: Layout
  target: Layout
  /** Whether the source is `Layouts.spread` of the target. */
  spread: boolean
  /** By weight: 0 for one that is known to be zero. Null where none is. */
  nonzero: Uint8Array | null
  /** How many slots a rotation moves among. BFV and BGV have two such rows. */
  rowSize: number
}

/** The terms that one rotation of one part of the source brings into place. */
export interface Diagonal {
  part: number
  /** Whether it reads the part with its two rows swapped. */
  swapped: boolean
  shift: number
  terms: number
}

/** What a source longer than the target's period leaves to be added up in the end. */
export const foldCount = ({ source, target }: Transfer): number =>
  Math.max(1, source.period / target.period)

/** Shifts that differ by this do the same. */
const cycleOf = ({ source, target, rowSize }: Transfer): number =>
  Math.min(source.period, target.period, rowSize)

const keyOf = (cycle: number, part: number, swapped: boolean, shift: number): number =>
  (2 * part + Number(swapped)) * cycle + modulo(shift, cycle)

/** The terms of one result. Their keys are the same along a diagonal, and -1 for no term. */
interface Row {
  to: number
  keys: Int32Array
  froms: Int32Array
  weights: Int32Array
}

/** Gives the rows of a part of the target in turn. Each overwrites the one before. */
function rowReader(transfer: Transfer): (part: number) => Generator<Row> {
  const { map, source, target, spread, nonzero, rowSize } = transfer
  const cycle = cycleOf(transfer)
  const first = spread ? null : firstPositions(source)
  const mayChoose = !spread && hasCopies(source)
  const rowBit = Math.min(source.period, target.period) > rowSize ? rowSize : 0
  const [slotMask, partBits] = [source.period - 1, Math.log2(source.period)]
  const parts = partsOf(target)
  const [columns, keys, froms, weights] = [0, 0, 0, 0].map(() => new Int32Array(map.terms))

  /** Of several copies of a number, one that is in place already needs no rotation. */
  const nearestCopy = (column: number, position: number, part: number, to: number): number => {
    const inSamePart = (part << partBits) + (to & slotMask)
    if (source.elements[inSamePart] === column) return inSamePart
    const inFirstPart = (position & ~slotMask) + (to & slotMask)
    return source.elements[inFirstPart] === column ? inFirstPart : position
  }
  const readRow = (part: number, to: number): Row => {
    map.row(parts[part][to], columns, weights)
    for (let k = 0; k < columns.length; k++) {
      const column = columns[k]
      if (column < 0 || (nonzero !== null && nonzero[weights[k]] === 0)) {
        keys[k] = -1
        continue
      }
      let position = first ? first[column] : k * target.elements.length + part * target.period + to
      if (mayChoose) position = nearestCopy(column, position, part, to)
      const from = position & slotMask
      const swap = (from ^ to) & rowBit ? 1 : 0
      froms[k] = from
      keys[k] = (2 * (position >> partBits) + swap) * cycle + ((from - to) & (cycle - 1))
    }
    return { to, keys, froms, weights }
  }
  return function* (part) {
    for (let to = 0; to < target.period; to++) if (parts[part][to] >= 0) yield readRow(part, to)
  }
}

/** The diagonals of each part of the target (Halevi and Shoup, 2014); null if more than `most`. */
export function diagonalsOf(transfer: Transfer, most = Infinity): Diagonal[][] | null {
  const cycle = cycleOf(transfer)
  const rowsOf = rowReader(transfer)
  const terms = new Int32Array(2 * partCount(transfer.source) * cycle)
  const found: Diagonal[][] = []
  let total = 0
  for (let part = 0; part < partCount(transfer.target); part++) {
    const seen: number[] = []
    for (const { keys } of rowsOf(part)) {
      for (let k = 0; k < keys.length; k++)
        if (keys[k] >= 0 && terms[keys[k]]++ === 0) seen.push(keys[k])
      if (total + seen.length > most) return null
    }
    total += seen.length
    const diagonalOf = (key: number): Diagonal => ({
      part: Math.floor(key / cycle / 2),
      swapped: Math.floor(key / cycle) % 2 === 1,
      shift: key % cycle,
      terms: terms[key],
    })
    found.push(seen.sort((a, b) => a - b).map(diagonalOf))
    for (const key of seen) terms[key] = 0
  }

  // Few diagonals lie on both sides of 0. Many are reached in one direction, with fewer keys.
  const all = found.flat()
  if (new Set(all.map(({ shift }) => shift)).size <= cycle / 2)
    for (const diagonal of all) if (diagonal.shift > cycle / 2) diagonal.shift -= cycle
  return found
}

/**
 * Gives, for the diagonals of a part, the weights that their plaintexts hold and the slots of those.
 * They are moved back by the giant step that will follow their product.
 */
export function weightPlacer(
  transfer: Transfer,
  giantOf: (shift: number) => number,
): (part: number, diagonals: Diagonal[]) => Places[] {
  const { source, target, rowSize } = transfer
  const cycle = cycleOf(transfer)
  const rowsOf = rowReader(transfer)
  const period = Math.max(source.period, target.period)
  const rowMask = Math.min(period, rowSize) - 1
  const folds = foldCount(transfer) > 1
  const numbers = new Int32Array(2 * partCount(source) * cycle)

  return (part, diagonals) => {
    // All terms of the part lie in two lists, diagonal by diagonal.
    const ends = new Int32Array(diagonals.length + 1)
    diagonals.forEach((one, i) => {
      numbers[keyOf(cycle, one.part, one.swapped, one.shift)] = i
      ends[i + 1] = ends[i] + one.terms
    })
    const next = ends.slice()
    const moves = Int32Array.from(diagonals, ({ shift }) => giantOf(shift) - (folds ? shift : 0))
    const [slots, indices] = [0, 0].map(() => new Int32Array(ends[diagonals.length]))
    for (const { to, keys, froms, weights } of rowsOf(part)) {
      for (let k = 0; k < keys.length; k++) {
        if (keys[k] < 0) continue
        const i = numbers[keys[k]]
        const slot = folds ? froms[k] : to
        slots[next[i]] = (slot & ~rowMask) + ((slot + moves[i]) & rowMask)
        indices[next[i]++] = weights[k]
      }
    }
    return diagonals.map((_, i) =>
      sortedPlaces({
        period,
        slots: slots.subarray(ends[i], ends[i + 1]),
        indices: indices.subarray(ends[i], ends[i + 1]),
      }),
    )
  }
}

/** Shifts that are evenly spaced, each applied to the sum of the same parts of the source. */
export interface Window {
  sources: Pick<Diagonal, 'part' | 'swapped'>[]
  start: number
  stride: number
  count: number
}

/**
 * A map of ones needs no plaintext where each rotation brings only wanted numbers into the slots
 * that count. Null where it needs them. `leftovers` says that the other slots get some.
 */
export function windowsOf(
  transfer: Transfer,
  diagonals: Diagonal[][],
  isClean: boolean,
): { windows: Window[][]; leftovers: boolean } | null {
  const { map, source, target } = transfer
  if (map.weighted) return null
  const [sourceSlots, targetSlots] = [source, target].map((one) => partsOf(one).map(usedSlots))
  const repeats = Math.max(1, target.period / source.period)
  const readsAll =
    isClean && diagonals.flat().every(({ part, terms }) => terms === sourceSlots[part] * repeats)
  const fillsAll =
    foldCount(transfer) === 1 &&
    diagonals.every((own, part) => own.every(({ terms }) => terms === targetSlots[part]))
  if (!readsAll && !fillsAll) return null
  const windows = diagonals.map((own) => windowsOfPart(own, cycleOf(transfer)))
  return windows.every((own) => own !== null) ? { windows, leftovers: !readsAll } : null
}

function windowsOfPart(diagonals: Diagonal[], cycle: number): Window[] | null {
  const bySource = new Map<number, Diagonal[]>()
  for (const diagonal of diagonals) {
    const key = 2 * diagonal.part + Number(diagonal.swapped)
    const others = bySource.get(key)
    if (others) others.push(diagonal)
    else bySource.set(key, [diagonal])
  }
  const windows = new Map<string, Window>()
  for (const own of bySource.values()) {
    const shifts = own.map(({ shift }) => shift)
    const spacing = evenSpacing(shifts) ?? evenSpacing(shifts.map((shift) => modulo(shift, cycle)))
    if (!spacing) return null
    const key = Object.values(spacing).join()
    const window = windows.get(key) ?? { ...spacing, sources: [] }
    window.sources.push(own[0])
    windows.set(key, window)
  }
  return [...windows.values()]
}

function evenSpacing(shifts: number[]): Omit<Window, 'sources'> | null {
  const sorted = shifts.toSorted((a, b) => a - b)
  const [start, second = start] = sorted
  const stride = second - start
  const isEven = sorted.every((shift, i) => shift === start + i * stride)
  return isEven ? { start, stride, count: sorted.length } : null
}
