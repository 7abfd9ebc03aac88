// Every cell of a table, read once as a number where it is one.
import { realPart, type Scalar } from '../../math/scalar.ts'
import { EMPTY_CELL, isMissing, markShownBy, readingsOf, type Mark } from './numbers.ts'
import type { Row } from './row.ts'
import { checkCells } from './size.ts'

export const [EMPTY, NUMBER, TEXT, MISSING] = [0, 1, 2, 3]

export interface Grid {
  rows: Row[]
  width: number
  /** By rows: EMPTY, NUMBER, TEXT or MISSING. */
  kinds: Uint8Array
  /** By rows; 0 where there is no number. */
  values: Float64Array
  /** The integers that a double cannot hold, by their place in `values`. */
  exact: Map<number, bigint>
  /** Whether at least half of what each column holds are numbers. */
  isNumeric: boolean[]
  /** For a column whose decimal mark is in doubt, a row that shows it. */
  unclear: Map<number, Row>
}

/** What one column shows of its decimal mark. */
interface Evidence {
  marks: Set<Mark>
  /** The first cell such as 1,200, which can be read with either. */
  twofold: { row: Row; cell: string } | null
  hasShortInteger: boolean
  hasTrailingZero: boolean
}

const SHORT_INTEGER = /^-?\d{1,15}$/
const PLAIN_DECIMAL = /^-?\d{0,15}\.\d+(?:e-\d\d?)?$/i
const MAY_BE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/

/** The decimal mark for cells that can be read with either. Null if nothing tells. */
function likelyMark(
  own: Evidence,
  cell: string,
  shown: Set<Mark>,
  delimiter: string | null,
): Mark | null {
  if (own.marks.size > 0) return own.marks.size === 1 ? [...own.marks][0] : null
  const written = cell.includes(',') ? ',' : '.'
  if (delimiter === ',' && written === '.') return '.'
  if (shown.size === 1) return [...shown][0]
  // Only a fixed format writes a zero after the last decimal, and it gives every number decimals.
  if (own.hasTrailingZero && own.hasShortInteger) return written === ',' ? '.' : ','
  if (delimiter === ',') return '.'
  // Semicolons are what spreadsheets use where the comma is the decimal mark.
  return (delimiter === ';') === (written === ',') ? written : null
}

export function readGrid(
  rows: Row[],
  width: number,
  delimiter: string | null,
  decimal?: Mark,
): Grid {
  checkCells(rows.length, rows.length * width)
  const kinds = new Uint8Array(rows.length * width)
  const values = new Float64Array(kinds.length)
  const exact = new Map<number, bigint>()
  const evidence = new Map<number, Evidence>()
  /** Numbers less texts. */
  const balance = new Int32Array(width)
  const hasNumber = new Uint8Array(width)
  /** The values of twofold cells under the decimal comma; `values` has those under the point. */
  let underComma: Float64Array | null = null

  function evidenceOf(column: number): Evidence {
    let found = evidence.get(column)
    if (!found) {
      found = { marks: new Set(), twofold: null, hasShortInteger: false, hasTrailingZero: false }
      evidence.set(column, found)
    }
    return found
  }

  function read(cell: string, row: Row, column: number, place: number): Scalar | null {
    const own = evidenceOf(column)
    if (SHORT_INTEGER.test(cell)) {
      own.hasShortInteger ||= cell.length <= 3
      return Number(cell) + 0
    }
    const isPlain = PLAIN_DECIMAL.test(cell)
    if (isPlain && delimiter === null) return Number(cell)
    if (isPlain && decimal !== ',' && !MAY_BE_THOUSANDS.test(cell)) {
      own.marks.add('.')
      return Number(cell)
    }
    const readings = readingsOf(cell)
    if (decimal) return readings[decimal]
    const { '.': point, ',': comma } = readings
    const mark = markShownBy(readings)
    if (mark) own.marks.add(mark)
    if (point === null || comma === null) return point ?? comma
    if (point === comma) own.hasShortInteger ||= /^\D*\d{1,3}\D*$/.test(cell)
    else {
      own.twofold ??= { row, cell }
      own.hasTrailingZero ||= /[.,]\d\d0\D*$/.test(cell)
      underComma ??= new Float64Array(values.length)
      underComma[place] = realPart(comma)
    }
    return point
  }

  rows.forEach((row, index) => {
    const cells = row.cells()
    for (let column = 0; column < Math.min(width, cells.length); column++) {
      const [cell, place] = [cells[column], index * width + column]
      if (cell === '' || cell === EMPTY_CELL) continue
      const value = read(cell, row, column, place)
      if (value === null) {
        kinds[place] = isMissing(cell) ? MISSING : TEXT
        balance[column] -= Number(kinds[place] === TEXT)
        continue
      }
      kinds[place] = NUMBER
      values[place] = realPart(value)
      if (typeof value === 'bigint' && !Number.isSafeInteger(values[place])) exact.set(place, value)
      balance[column]++
      hasNumber[column] = 1
    }
  })

  function readWithComma(column: number): void {
    for (let place = column; underComma && place < values.length; place += width) {
      values[place] = underComma[place] || values[place]
    }
  }

  const shown = new Set([...evidence.values()].flatMap(({ marks }) => [...marks]))
  const unclear = new Map<number, Row>()
  for (const [column, own] of evidence) {
    if (!own.twofold) continue
    const mark = likelyMark(own, own.twofold.cell, shown, delimiter)
    if (mark === null) unclear.set(column, own.twofold.row)
    if (mark === ',') readWithComma(column)
  }
  const isNumeric = Array.from(hasNumber, (has, column) => has === 1 && balance[column] >= 0)
  return { rows, width, kinds, values, exact, isNumeric, unclear }
}
