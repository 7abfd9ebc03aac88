// From the bytes of a text file to rows of cells.
import Papa from 'papaparse'
import { FileFault } from '../fault.ts'
import { textOf } from '../text.ts'
import { EMPTY_CELL, isNumber } from './numbers.ts'
import { addRow, commonest, UNIT_SEPARATOR, type Row } from './row.ts'
import { checkCells, checkDelimitedSize } from './size.ts'

/** In order of preference: commas are also decimal marks. A space stands for any run of them. */
const DELIMITERS = ['\t', ';', '|', ',']
export const SINGLE_COLUMN = UNIT_SEPARATOR
const SAMPLE_CHARACTERS = 2 ** 18
const SAMPLE_ROWS = 500

export interface DelimitedText {
  /** With plain line feeds. */
  text: string
  /** The delimiter of Excel's `sep=` line. */
  stated: string | null
}

export function delimitedText(bytes: Uint8Array): DelimitedText {
  checkDelimitedSize(bytes, DELIMITERS)
  const decoded = textOf(bytes)
  // oxlint-disable-next-line no-control-regex -- Control characters give binary data away.
  if (decoded.slice(0, 1024).replace(/[^\0-\x08]/g, '').length > 4) {
    throw new FileFault('is not text, so it is no CSV file. Save it as CSV in UTF-8, or as .xlsx.')
  }
  const text = decoded
    // Byte order marks of joined files, DOS's end mark, and marks of writing direction.
    // oxlint-disable-next-line no-control-regex
    .replace(/[\ufeff\x1a\x1f\u200b\u200e\u200f]/g, '')
    .replace(/\r\r?\n|\r/g, '\n')
  if (!/\S/.test(text)) throw new FileFault('is empty.')
  const stated = /^"?sep=([^\n"\w])"?[,;\t]*\n/i.exec(text)
  return stated ? { text: text.slice(stated[0].length), stated: stated[1] } : { text, stated }
}

function prepared(text: string, delimiter: string): string {
  if (delimiter === ' ') return text.replace(/ {2,}/g, ' ').replace(/^ | $/gm, '')
  // In a single column, two quotes are all that tells an empty cell from a blank row.
  const marked = delimiter === SINGLE_COLUMN ? text.replace(/^""$/gm, EMPTY_CELL) : text
  // A quote counts only at the very start of a cell.
  return marked.replace(/(^|[,;|\t]) +"/gm, (all, before: string) =>
    before === '' || before === delimiter ? `${before}"` : all,
  )
}

/** The first rows, however they are quoted. */
export function sampleRows(text: string, delimiter: string): Row[] {
  const lastBreak = text.lastIndexOf('\n', SAMPLE_CHARACTERS)
  const isCut = text.length > SAMPLE_CHARACTERS
  const sample = isCut ? text.slice(0, lastBreak > 0 ? lastBreak : SAMPLE_CHARACTERS) : text
  const { data } = Papa.parse<string[]>(prepared(sample, delimiter), {
    delimiter,
    newline: '\n',
    preview: SAMPLE_ROWS,
  })
  const rows: Row[] = []
  data.forEach((cells, index) => addRow(rows, index + 1, cells))
  return rows
}

/** The delimiter that splits the most rows into the same number of cells. */
export function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const rows = sampleRows(text, delimiter)
    const split = rows.filter(({ width }) => width > 1)
    const [, times] = commonest(split.map(({ width }) => width))
    // A comma in a title is no reason to split a single column.
    const splitsData = split.some((row) => row.cells().some(isNumber))
    return splitsData || 2 * times > rows.length ? times : 0
  })
  const best = Math.max(...scores)
  if (best > 0) return DELIMITERS[scores.indexOf(best)]
  const rows = sampleRows(text, ' ')
  const spaced = rows.filter((row) => row.width > 1 && row.cells().every(isNumber))
  return 2 * spaced.length >= rows.length ? ' ' : SINGLE_COLUMN
}

/** The rows that are not blank. */
export function delimitedRows(text: string, delimiter: string): Row[] {
  const source = prepared(text, delimiter)
  let marks = 0
  for (let at = source.indexOf(delimiter); at >= 0; at = source.indexOf(delimiter, at + 1)) marks++
  checkCells(0, marks)

  const rows: Row[] = []
  let number = 0
  Papa.parse<string[]>(source, {
    delimiter,
    newline: '\n',
    step({ data, errors }) {
      number++
      // A stray quote in one cell does no harm; one that swallows the rows below it does.
      const swallows = errors.some(
        ({ code }) => code === 'MissingQuotes' || data.some((cell) => cell.includes('\n')),
      )
      if (swallows) {
        throw new FileFault(
          `has a quotation mark in row ${number} that is never closed. Close or remove it.`,
        )
      }
      addRow(rows, number, data)
    },
  })
  return rows
}
