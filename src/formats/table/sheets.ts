// What a file holds before its table is found: sheets of rows.
import { plural } from '../../model/figures.ts'
import type { Column, TableChoice, TableOptions } from '../../model/tables.ts'
import { FileFault } from '../fault.ts'
import {
  delimitedRows,
  delimitedText,
  delimiterOf,
  sampleRows,
  SINGLE_COLUMN,
} from './delimited.ts'
import { Doubt } from './doubt.ts'
import { hasData, isComment } from './heading.ts'
import { isNumber, readingsOf } from './numbers.ts'
import { nameKey, quoted, type Row, type Sheet } from './row.ts'

/** The columns that are asked for. Null is all that hold numbers. */
export type Wanted = Column[] | null

export interface Book {
  /** Empty for a text file. The first is the one that is read by default. */
  sheetNames: string[]
  /** With a doubt, the sheet is the likelier reading. */
  sheet(options: TableOptions, wanted: Wanted): { sheet: Sheet; doubt: Doubt | null }
}

function singleNumberChoices(cell: string): TableChoice[] {
  const readings = Object.entries(readingsOf(cell)).filter(([, value]) => value !== null)
  const differ = new Set(readings.map(([, value]) => value)).size > 1
  return (differ ? readings : readings.slice(0, 1)).map(([mark, value]) => ({
    label: `the number ${Number(value)}`,
    options: { delimiter: 'none', ...(differ && { decimal: mark === ',' ? ',' : '.' }) },
  }))
}

/** Commas and spaces set cells apart, and they also stand inside numbers: 1,500 or 120 300. */
function splitsOrJoins(rows: Row[], delimiter: string, wanted: Wanted): 'splits' | 'joins' | Doubt {
  const start = rows.findIndex((row) => hasData(row) && !isComment(row))
  const data = rows.slice(start).filter(hasData)
  const split = data.filter(({ width }) => width > 1)
  const joined = (row: Row): string => row.cells().join(delimiter)
  if (split.length === 0 || !split.every((row) => isNumber(joined(row)))) return 'splits'

  const above = start > 0 && !isComment(rows[start - 1]) ? rows[start - 1] : null
  const names = wanted?.filter((column) => typeof column === 'string') ?? []
  if (above && names.length > 0) {
    return nameKey(names[0]) === nameKey(joined(above)) ? 'joins' : 'splits'
  }
  if (wanted?.some((column) => column !== 1)) return 'splits'
  const { width } = split[0]
  const isEven = data.every((row) => row.width === width)
  if (above?.width === width && delimiter === ',') return 'splits'
  if (split.some((row) => row.cells()[1].startsWith('000'))) return 'joins'
  if (delimiter === ' ' && (!isEven || (above && above.width !== width))) return 'joins'
  if (above && !isEven) return 'joins'
  // To ask for all columns is to expect several, so only thousands are still in doubt.
  const mayBeThousands = split.every((row) => readingsOf(joined(row))['.'] !== null)
  if (!wanted && !above && !mayBeThousands) return 'splits'
  const cell = joined(split[0])
  return new Doubt(`${quoted(cell)} in row ${split[0].number} may be one number or several`, [
    { label: plural(width, 'number'), options: { delimiter } },
    ...singleNumberChoices(cell),
  ])
}

const NAMED_DELIMITERS = new Map([
  ['none', SINGLE_COLUMN],
  ['tab', '\t'],
])

export function openDelimited(bytes: Uint8Array): Book {
  const { text, stated } = delimitedText(bytes)
  const found = stated ?? delimiterOf(text)
  const sample = stated === null && [',', ' '].includes(found) ? sampleRows(text, found) : null
  const sheets = new Map<string, Sheet>()
  function under(delimiter: string): Sheet {
    const sheet = sheets.get(delimiter) ?? { rows: delimitedRows(text, delimiter), delimiter }
    sheets.set(delimiter, sheet)
    return sheet
  }
  return {
    sheetNames: [],
    sheet({ sheet, delimiter }, wanted) {
      if (sheet !== undefined) throw new FileFault('is no workbook, so it has no sheets.')
      if (delimiter !== undefined) {
        return { sheet: under(NAMED_DELIMITERS.get(delimiter) ?? delimiter), doubt: null }
      }
      const reading = sample ? splitsOrJoins(sample, found, wanted) : 'splits'
      const doubt = reading instanceof Doubt ? reading : null
      return { sheet: under(reading === 'joins' ? SINGLE_COLUMN : found), doubt }
    },
  }
}
