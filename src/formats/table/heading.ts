// Finds the row of headings, and where the data starts.
import { nearest } from '../../language/spelling.ts'
import type { TableOptions } from '../../model/tables.ts'
import { FileFault } from '../fault.ts'
import { Doubt } from './doubt.ts'
import { isMissing, isNumber } from './numbers.ts'
import { commonest, nameKey, quoted, type Row } from './row.ts'

export interface Heading {
  header: Row | null
  /** The index of the first row of data. */
  start: number
  doubt: Doubt | null
}

const MAX_TITLE_ROWS = 200
const ROWS_COMPARED = 50

const isDatum = (cell: string): boolean => isNumber(cell) || isMissing(cell)
export const hasData = (row: Row): boolean => row.cells().some(isDatum)
export const isComment = (row: Row): boolean =>
  /^(?:#|\/\/)/.test(row.joined) && !isMissing(row.cells()[0])

const isYear = (cell: string): boolean => /^(?:19|20)\d\d$/.test(cell)
const HEADING_WORD =
  /^(?:name|id|item|region|country|state|city|product|category|type|group|team|department|label|date|year|month|quarter|week|day|time|size|age|dose|sample|jahr|année|año):?$/i

/** The constant step from each number to the next, or 0. */
function stepOf(cells: string[]): number {
  const numbers = cells.filter(isNumber).map(Number)
  const step = numbers[1] - numbers[0]
  return numbers.every((n, i) => Math.abs(n - numbers[0] - i * step) < 1e-9) ? step || 0 : 0
}

/** Whether a first row that has numbers in it names the columns, by how it differs from the rest. */
function judgeFirstRow(cells: string[], below: string[][]): 'heading' | 'data' | 'unclear' {
  if (below.length === 0) return 'data'
  const columns = cells.map((cell, at) => ({
    cell,
    rest: below.map((row) => row[at] ?? '').filter((other) => other !== '' && !isMissing(other)),
  }))
  const numbers = columns.filter(({ cell }) => isNumber(cell))
  const words = columns.filter(({ cell }) => cell !== '' && !isDatum(cell))
  const overNumbers = words.filter(({ rest }) => rest.length > 0 && rest.every(isNumber))
  const years = numbers.filter(({ cell, rest }) => isYear(cell) && !rest.every(isYear))
  const step = stepOf(cells)
  const countsFromZero = step === 1 && numbers[0].cell === '0'
  const standsOut = step !== 0 && stepOf(below[0]) !== step

  if (overNumbers.length > numbers.length) return 'heading'
  if (numbers.length === 0) return 'data'
  if (years.length === numbers.length && (overNumbers.length > 0 || Math.abs(step) === 1)) {
    return 'heading'
  }
  // What pandas writes for columns without names.
  if (countsFromZero && cells[0] === '') return 'heading'

  const isFarOff = ({ cell, rest }: (typeof columns)[number]): boolean =>
    rest.every((other) => Math.abs(Math.log2(Number(other) / Number(cell))) > 2)
  const isLabelled = words.length > 0 || cells[0] === ''
  const signs = [
    overNumbers.length > 0,
    years.length === numbers.length &&
      years.every((year) => Number(year.cell) % 50 !== 0 || isFarOff(year)),
    words.some(
      ({ cell, rest }) => HEADING_WORD.test(cell) && !rest.some((x) => HEADING_WORD.test(x)),
    ),
    standsOut && (isLabelled || countsFromZero) && numbers.length > 2,
    // Such as a word above dates, or nothing above labels.
    [...words, ...(cells[0] === '' ? [columns[0]] : [])].some(
      ({ cell, rest }) =>
        rest.length > 1 && !/\d/.test(cell) && rest.every((x) => cell === '' || /^\d/.test(x)),
    ),
    standsOut &&
      numbers.every(({ cell, rest }) => /^\d+$/.test(cell) && rest.every((x) => /[.,]\d/.test(x))),
  ]
  return signs.includes(true) ? 'unclear' : 'data'
}

function byShape(rows: Row[]): Heading {
  const top = rows.slice(0, MAX_TITLE_ROWS)
  const holdsData = (row: Row): boolean => hasData(row) && !isComment(row)
  const sample = rows.slice(0, 2 * MAX_TITLE_ROWS).filter(holdsData)
  const [usual] = commonest(sample.map(({ filled }) => filled))
  // The first column's name is often left out.
  const isFull = (row: Row): boolean => row.filled + Number(row.cells()[0] === '') >= usual
  const isHeader = (row: Row): boolean => !holdsData(row) && isFull(row)

  const firstFull = top.findIndex((row) => isFull(row) && holdsData(row))
  const above = top.slice(0, firstFull < 0 ? 1 : firstFull)
  // Of several, the one that opens the last block; under a single column's title, the last one.
  const blockStart = above.findLastIndex((row) => row.followsBlank && isHeader(row))
  const named =
    usual === 1
      ? above.findLastIndex(isHeader)
      : above.findIndex((row, at) => at >= blockStart && isHeader(row) && !isComment(row))
  const plainStart = Math.max(0, top.findIndex(holdsData))
  const plain: Heading =
    named >= 0
      ? { header: top[named], start: named + 1, doubt: null }
      : {
          header: plainStart > 0 && top[plainStart - 1].filled > 1 ? top[plainStart - 1] : null,
          start: plainStart,
          doubt: null,
        }
  if (firstFull < 0) return plain

  const first = top[firstFull]
  const below = rows.slice(firstFull + 1, firstFull + 1 + ROWS_COMPARED).filter(holdsData)
  const verdict = judgeFirstRow(
    first.cells(),
    below.map((row) => row.cells()),
  )
  // Under a row of names, only years such as 2023, 2024 are a second row of headings.
  const isSecondHeading = verdict === 'heading' && first.cells().filter(isYear).length > 1
  if (verdict === 'data' || (named >= 0 && !first.followsBlank && !isSecondHeading)) return plain
  if (named >= 0 && verdict === 'unclear') return plain
  const shown = first.cells().filter(Boolean).slice(0, 4).join(', ')
  const doubt = new Doubt(`row ${first.number}, ${quoted(shown)}, may be headings or data`, [
    { label: 'headings', options: { header: first.number } },
    { label: 'data', options: { header: plain.header?.number ?? 0 } },
  ])
  const isSure = verdict === 'heading' && named < 0
  return { header: first, start: firstFull + 1, doubt: isSure ? null : doubt }
}

function stated(rows: Row[], header: number): Heading {
  if (header === 0) {
    const start = rows.findIndex((row) => row.filled > 1 || (hasData(row) && !isComment(row)))
    return { header: null, start: Math.max(0, start), doubt: null }
  }
  const at = rows.findIndex(({ number }) => number === header)
  if (at < 0) throw new FileFault(`has nothing in row ${header}, so that is no row of headings.`)
  return { header: rows[at], start: at + 1, doubt: null }
}

function lacking(header: Row | null, names: string[]): string[] {
  const held = new Set(header?.cells().map(nameKey))
  return names.filter((name) => !held.has(nameKey(name)))
}

function noSuchColumn(header: Row | null, name: string): FileFault {
  const present = header?.cells().filter(Boolean) ?? []
  const near = nearest(name, present.slice(0, 1000))
  const listed = present.slice(0, 12).map(quoted).join(', ') + (present.length > 12 ? ', …' : '')
  const hint = near
    ? `Did you mean ${quoted(near)}?`
    : header
      ? `Row ${header.number} names ${listed}.`
      : 'It has no row of names, so ask for a column by its number.'
  return new FileFault(`has no column ${quoted(name)}. ${hint}`)
}

/** The heading that the options state, or that has these names, or that the table's shape shows. */
export function findHeading(rows: Row[], options: TableOptions, names: string[]): Heading {
  const found = options.header === undefined ? byShape(rows) : stated(rows, options.header)
  const [absent] = lacking(found.header, names)
  if (names.length > 0 && absent === undefined) return { ...found, doubt: null }
  if (absent !== undefined) {
    const top = options.header === undefined ? rows.slice(0, MAX_TITLE_ROWS) : []
    const named = top.filter((row) => lacking(row, names).length === 0)
    const header = named.find(({ filled }) => filled > 1) ?? named.at(0)
    if (!header) throw noSuchColumn(found.header, absent)
    const start = rows.indexOf(header) + 1
    // The row right below the names may still be a second row of headings.
    if (!found.doubt || found.start !== start + 1 || !found.header)
      return { header, start, doubt: null }
    const { number } = found.header
    if (options.skip?.includes(number) || options.rows) return { header, start, doubt: null }
    const doubt = new Doubt(found.doubt.reason, [
      { label: 'headings', options: { skip: [number] } },
      { label: 'data', options: { header: header.number } },
    ])
    return { header, start, doubt }
  }
  if (!found.doubt || !found.header || !options.rows) return found
  const counts = found.header.number >= options.rows[0]
  return counts ? { header: null, start: found.start - 1, doubt: null } : { ...found, doubt: null }
}
