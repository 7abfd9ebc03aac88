import { forEachRow, type RowMap } from '../math/linear.ts'
import { modulo } from '../math/modular.ts'
import { firstPositions, partCount, partsOf, usedSlots, type Layout } from './layout.ts'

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
export const cycleOf = ({ source, target, rowSize }: Transfer): number =>
  Math.min(source.period, target.period, rowSize)

const keyOf = (cycle: number, part: number, swapped: boolean, shift: number): number =>
  (2 * part + Number(swapped)) * cycle + modulo(shift, cycle)

/** Visits each term of one part of the target, with a key that is the same along a diagonal. */
function termVisitor(
  transfer: Transfer,
): (part: number, visit: (key: number, to: number, from: number, weight: number) => void) => void {
  const { map, source, target, spread, nonzero, rowSize } = transfer
  const cycle = cycleOf(transfer)
  const first = spread ? null : firstPositions(source)
  const hasTwoRows = Math.min(source.period, target.period) > rowSize
  const [slotMask, partBits] = [source.period - 1, Math.log2(source.period)]
  const parts = partsOf(target)

  return (part, visit) => {
    /** Of several copies of a number, one that is in place already needs no rotation. */
    const positionOf = (column: number, to: number, positions: Int32Array): number => {
      const inSamePart = (part << partBits) + (to & slotMask)
      if (source.elements[inSamePart] === column) return inSamePart
      const inFirstPart = (positions[column] & ~slotMask) + (to & slotMask)
      return source.elements[inFirstPart] === column ? inFirstPart : positions[column]
    }
    const visitRow = (to: number, columns: Int32Array, weights: Int32Array): void => {
      for (let k = 0; k < map.terms; k++) {
        if (columns[k] < 0 || nonzero?.[weights[k]] === 0) continue
        const position = first
          ? positionOf(columns[k], to, first)
          : k * target.elements.length + part * target.period + to
        const from = position & slotMask
        const swap = hasTwoRows && to >= rowSize !== from >= rowSize ? 1 : 0
        const key = (2 * (position >> partBits) + swap) * cycle + ((from - to) & (cycle - 1))
        visit(key, to, from, weights[k])
      }
    }
    forEachRow(map, visitRow, parts[part])
  }
}

/** The diagonals of each part of the target (Halevi and Shoup, 2014); null if more than `most`. */
export function diagonalsOf(transfer: Transfer, most = Infinity): Diagonal[][] | null {
  const cycle = cycleOf(transfer)
  const visitTerms = termVisitor(transfer)
  const terms = new Int32Array(2 * partCount(transfer.source) * cycle)
  const found: Diagonal[][] = []
  let total = 0
  for (let part = 0; part < partCount(transfer.target); part++) {
    const keys: number[] = []
    visitTerms(part, (key) => {
      if (terms[key]++ === 0) keys.push(key)
    })
    total += keys.length
    if (total > most) return null
    const diagonalOf = (key: number): Diagonal => ({
      part: Math.floor(key / cycle / 2),
      swapped: Math.floor(key / cycle) % 2 === 1,
      shift: key % cycle,
      terms: terms[key],
    })
    found.push(keys.sort((a, b) => a - b).map(diagonalOf))
    for (const key of keys) terms[key] = 0
  }

  // Few diagonals lie on both sides of 0. Many are reached in one direction, with fewer keys.
  const all = found.flat()
  if (new Set(all.map(({ shift }) => shift)).size <= cycle / 2)
    for (const diagonal of all) if (diagonal.shift > cycle / 2) diagonal.shift -= cycle
  return found
}

/**
 * Gives, for the diagonals of a part, the weight that each slot of their plaintexts holds, or -1.
 * They are moved back by the giant step that will follow their product.
 */
export function weightPlacer(
  transfer: Transfer,
  giantOf: (shift: number) => number,
): (part: number, diagonals: Diagonal[]) => Int32Array[] {
  const { source, target, rowSize } = transfer
  const cycle = cycleOf(transfer)
  const visitTerms = termVisitor(transfer)
  const period = Math.max(source.period, target.period)
  const rowMask = Math.min(period, rowSize) - 1
  const folds = foldCount(transfer) > 1
  const places = new Int32Array(2 * partCount(source) * cycle)

  return (part, diagonals) => {
    diagonals.forEach((one, i) => (places[keyOf(cycle, one.part, one.swapped, one.shift)] = i))
    const giants = diagonals.map(({ shift }) => giantOf(shift))
    const plaintexts = diagonals.map(() => new Int32Array(period).fill(-1))
    visitTerms(part, (key, to, from, weight) => {
      const i = places[key]
      const [row, slot] = folds ? [from, from - diagonals[i].shift] : [to, to]
      plaintexts[i][(row & ~rowMask) + ((slot + giants[i]) & rowMask)] = weight
    })
    return plaintexts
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
