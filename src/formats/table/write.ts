// CSV that a spreadsheet opens as it is meant.
import Papa from 'papaparse'

export type Cell = string | number | bigint | boolean | null | undefined

/** Without it, Excel misreads text that is not ASCII. */
export const BYTE_ORDER_MARK = '\ufeff'

// A spreadsheet keeps 15 digits of a number, and makes dates or truth values of some texts.
const LARGEST_EXACT = 10n ** 15n
const MISREAD_TEXT =
  /^(?:true|false|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\d+|\d\d?[/-]\d+|\(\d[\d,]*\))$/i

/** The apostrophe is what marks a cell as text, and `csv` reads past it. */
function protectedCell(cell: Cell): Cell {
  if (typeof cell === 'string') return MISREAD_TEXT.test(cell) ? `'${cell}` : cell
  if (typeof cell !== 'bigint') return cell
  return cell < LARGEST_EXACT && cell > -LARGEST_EXACT ? Number(cell) : `'${cell}`
}

export const csvLines = (rows: Cell[][]): string =>
  `${Papa.unparse(
    rows.map((cells) => cells.map(protectedCell)),
    { escapeFormulae: true },
  )}\r\n`

export const csvFile = (rows: Cell[][]): string => BYTE_ORDER_MARK + csvLines(rows)
