import { equals, magnitude, type Scalar } from './scalar.ts'

/** A linear map that is given by a rule for its rows, each a sum of `terms` terms. */
export interface RowMap {
  height: number
  terms: number
  /** Otherwise every weight is 1, and `row` leaves `weights` alone. */
  weighted: boolean
  /** Fills in where each term's number and weight are. A column of -1 stands for no term. */
  row(result: number, columns: Int32Array, weights: Int32Array): void
}

/** The map whose result i is element `sources[i]`, or 0 where that is -1. */
export const gatherMap = (sources: Int32Array): RowMap => ({
  height: sources.length,
  terms: 1,
  weighted: false,
  row: (result, columns) => void (columns[0] = sources[result]),
})

/** Visits the rows in turn. The two lists are used again for the next row. */
export function forEachRow(
  map: RowMap,
  visit: (result: number, columns: Int32Array, weights: Int32Array) => void,
): void {
  const [columns, weights] = [new Int32Array(map.terms), new Int32Array(map.terms)]
  for (let result = 0; result < map.height; result++) {
    map.row(result, columns, weights)
    visit(result, columns, weights)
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

/** The map whose output i is input `source(i)`. */
export function selection(height: number, source: (row: number) => number, one: Scalar): LinearMap {
  const rows = Array.from({ length: height }, (_, row) => row)
  return { height, rows, columns: rows.map(source), weights: rows.map(() => one) }
}

export function isIdentity({ height, rows, columns, weights }: LinearMap, width: number): boolean {
  if (height !== width || rows.length !== height) return false
  return rows.every((row, k) => row === k && columns[k] === k && equals(weights[k], 1))
}
