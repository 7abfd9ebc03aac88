import { magnitude, type Scalar } from './scalar.ts'

/** A linear map that is given by a rule for its rows, each a sum of `terms` terms. */
export interface RowMap {
  height: number
  terms: number
  /** Otherwise every weight is 1, and `row` leaves `weights` alone. */
  weighted: boolean
  /** How many equal stretches the operand and the result have, each mapped by itself. */
  batch: number
  /** A place for each result: that of a number of the operand, in one of several copies of its layout. */
  anchor?: (result: number) => { column: number; copy: number }
  /** Fills in where each term's number and weight are. A column of -1 stands for no term. */
  row(result: number, columns: Int32Array, weights: Int32Array): void
}

/** The map whose result i is element `sources[i]`, or 0 where that is -1. */
export const gatherMap = (sources: Int32Array): RowMap => ({
  height: sources.length,
  terms: 1,
  weighted: false,
  batch: 1,
  row: (result, columns) => void (columns[0] = sources[result]),
})

export const copyMap = (height: number): RowMap => ({
  height,
  terms: 1,
  weighted: false,
  batch: 1,
  row: (result, columns) => void (columns[0] = result),
})

/**
 * Visits the rows in turn, or those that `results` lists, by their place there; -1 is passed over.
 * The two lists are used again for the next row.
 */
export function forEachRow(
  map: RowMap,
  visit: (place: number, columns: Int32Array, weights: Int32Array) => void,
  results?: Int32Array,
): void {
  const [columns, weights] = [new Int32Array(map.terms), new Int32Array(map.terms)]
  for (let place = 0; place < (results?.length ?? map.height); place++) {
    const result = results ? results[place] : place
    if (result < 0) continue
    map.row(result, columns, weights)
    visit(place, columns, weights)
  }
}

/** A sparse matrix: entry k adds `weights[k]` times input `columns[k]` to output `rows[k]`. */
export interface LinearMap {
  height: number
  rows: number[]
  columns: number[]
  weights: Scalar[]
}

/** The entries of a map: the first term of every row, then the second, and so on. */
export function entriesOf(map: RowMap, weights: ArrayLike<Scalar> | null): LinearMap {
  const byTerm = Array.from({ length: map.terms }, (): [number, number, Scalar][] => [])
  forEachRow(map, (result, columns, at) =>
    columns.forEach((column, k) => {
      if (column >= 0) byTerm[k].push([result, column, weights ? weights[at[k]] : 1n])
    }),
  )
  const entries = byTerm.flat()
  return {
    height: map.height,
    rows: entries.map(([row]) => row),
    columns: entries.map(([, column]) => column),
    weights: entries.map(([, , weight]) => weight),
  }
}

/** The largest sum of magnitudes in a row: how much the map can magnify an error. */
export function gainOf({ height, rows, weights }: LinearMap): number {
  const sums = new Float64Array(height)
  rows.forEach((row, k) => (sums[row] += magnitude(weights[k])))
  return sums.reduce((a, b) => Math.max(a, b), 0)
}
