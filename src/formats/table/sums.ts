// Whether a row is the sum of other rows.
import { NUMBER, type Grid } from './grid.ts'

/** Some rows added up, for each column of numbers. */
export interface Tally {
  rows: number
  sums: Float64Array
  /** How many of the numbers are not zero. */
  terms: Uint32Array
}

/** In how many columns a row is, and is not, the sum; `telling` ones would hardly be by chance. */
export interface Agreement {
  adds: number
  fails: number
  telling: number
}

const MAX_COLUMNS = 200
const MAX_DECIMALS = 6

export class Sums {
  /** The columns that are added up. */
  readonly columns: number[]
  /** The last decimal place that each of them shows. */
  private readonly units: number[]
  private readonly grid: Grid

  constructor(grid: Grid) {
    this.grid = grid
    this.columns = grid.isNumeric.flatMap((is, column) => (is ? column : [])).slice(0, MAX_COLUMNS)
    this.units = this.columns.map((_, at) => {
      const sample = grid.rows.slice(0, 200).map((__, row) => this.value(row, at))
      const isWhole = (x: number): boolean => Math.abs(x - Math.round(x)) < 1e-6
      let decimals = 0
      while (decimals < MAX_DECIMALS && !sample.every((x) => isWhole(x * 10 ** decimals)))
        decimals++
      return 10 ** -decimals
    })
  }

  /** `at` counts among `columns`. */
  value(row: number, at: number): number {
    return this.grid.values[row * this.grid.width + this.columns[at]]
  }

  nothing(): Tally {
    const { length } = this.columns
    return { rows: 0, sums: new Float64Array(length), terms: new Uint32Array(length) }
  }

  add(tally: Tally, row: number): void {
    tally.rows++
    for (let at = 0; at < this.columns.length; at++) {
      const value = this.value(row, at)
      tally.sums[at] += value
      if (value !== 0) tally.terms[at]++
    }
  }

  /** The size of a number in units of its column's last decimal place. */
  size(value: number, at: number): number {
    return Math.abs(value) / this.units[at]
  }

  /** Each term may have been rounded for show, which may move the sum by at most `share` of it. */
  isSum(value: number, sum: number, terms: number, at: number, share: number): boolean {
    const rounding = Math.min((this.units[at] * (terms + 1)) / 2, share * Math.abs(sum))
    return Math.abs(value - sum) <= Math.max(rounding, 1e-9 * (Math.abs(sum) + this.units[at]))
  }

  hasDecimals(at: number): boolean {
    return this.units[at] < 1
  }

  /** How a row compares with the sum, or the mean, of the rows that `to` has beyond `from`. */
  agreement(row: number, from: Tally, to: Tally, asMean: boolean): Agreement {
    const result = { adds: 0, fails: 0, telling: 0 }
    const count = to.rows - from.rows
    this.columns.forEach((column, at) => {
      if (count === 0 || this.grid.kinds[row * this.grid.width + column] !== NUMBER) return
      const [value, terms] = [this.value(row, at), to.terms[at] - from.terms[at]]
      if (value === 0 && terms === 0) return
      const sum = to.sums[at] - from.sums[at]
      const adds = asMean
        ? this.isSum(value, sum / count, 0, at, 0.02)
        : this.isSum(value, sum, terms, at, 0.01)
      result[adds ? 'adds' : 'fails']++
      if (adds && terms > 1 && this.size(value, at) >= 10) result.telling++
    })
    return result
  }
}
