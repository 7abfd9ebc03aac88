// From the bytes of an .xlsx workbook to rows of cells.
import type * as SheetJS from '@e965/xlsx'
import sheetJS from '@e965/xlsx/dist/xlsx.mini.min'
import { zipSync } from 'fflate'
import { nearest } from '../../language/spelling.ts'
import { LIMITS } from '../../model/limits.ts'
import { damaged, FileFault } from '../fault.ts'
import { Archive } from '../workspace/archive.ts'
import { addRow, nameKey, quoted, UNIT_SEPARATOR, type Row, type Sheet } from './row.ts'
import { checkCells } from './size.ts'
import type { Book } from './sheets.ts'

const formats = sheetJS.SSF as { is_date: (format: string) => boolean }

/** Pictures, charts, pivot caches and the like are never unpacked. */
const NEEDED_PART = /^(?:\[Content_Types\]\.xml|_rels\/|xl\/(?:_rels\/|worksheets\/)?[^/]+$)/i

/** The library trusts a zip's sizes and checksums, so it gets one that is checked and unpacked. */
function checkedZip(bytes: Uint8Array): Uint8Array {
  const archive = new Archive(bytes)
  const paths = archive.paths.filter((path) => NEEDED_PART.test(path))
  if (!paths.some((path) => /^xl\/workbook\d*\.xml$/i.test(path))) {
    throw new FileFault('is a zip, but no .xlsx workbook. Save the sheet as .xlsx or as CSV.')
  }
  let room: number = LIMITS.workbookBytes
  const parts = paths.map((path): [string, Uint8Array] => {
    const part = archive.read(path, room)
    room -= part.length
    return [path, part]
  })
  return zipSync(Object.fromEntries(parts), { level: 0 })
}

function parse(zip: Uint8Array, options: SheetJS.ParsingOptions): SheetJS.WorkBook {
  try {
    return sheetJS.read(zip, { type: 'array', cellHTML: false, cellFormula: false, ...options })
  } catch {
    throw damaged('its parts do not make a workbook')
  }
}

/** A number counts with all its digits, whatever its format shows. */
function textOfCell({
  t: type,
  v: value = '',
  w: shown = '',
  z: format,
}: SheetJS.CellObject): string {
  if (type === 'e') return shown || '#N/A'
  if (type === 'b') return value ? 'TRUE' : 'FALSE'
  if (type === 'd' || (type === 'n' && formats.is_date(String(format ?? '')))) {
    // A date shown as "2024" or "1.5" must not pass for a number.
    return /^[\d\s.,]*$/.test(shown) ? `(date ${shown})` : shown
  }
  const isPaddedCode = type === 'n' && /^00+$/.test(String(format)) && Number.isInteger(value)
  return isPaddedCode ? shown : String(value).replaceAll(UNIT_SEPARATOR, '')
}

function readSheet(zip: Uint8Array, name: string): Sheet {
  const { Sheets } = parse(zip, { sheets: [name], dense: true, cellNF: true })
  const sheet = Sheets[name] as SheetJS.WorkSheet | undefined
  if (!sheet) throw damaged(`its sheet ${quoted(name)} cannot be read`)
  const rows: Row[] = []
  let cellCount = 0
  // Both lists have holes, which forEach passes over.
  sheet['!data']?.forEach((cells: (SheetJS.CellObject | undefined)[], index) => {
    checkCells(index, (cellCount += cells.length))
    addRow(
      rows,
      index + 1,
      Array.from(cells, (cell) => (cell ? textOfCell(cell) : '')),
    )
  })
  return { rows, delimiter: null }
}

export function openWorkbook(bytes: Uint8Array): Book {
  const zip = checkedZip(bytes)
  const { SheetNames, Workbook } = parse(zip, { sheets: [] })
  const isHidden = (name: string): number =>
    Number(Boolean(Workbook?.Sheets?.[SheetNames.indexOf(name)]?.Hidden))
  const sheetNames = SheetNames.toSorted((a, b) => isHidden(a) - isHidden(b))
  if (sheetNames.length === 0) throw new FileFault('has no sheets.')
  const sheets = new Map<string, Sheet>()
  return {
    sheetNames,
    sheet({ sheet: wanted = sheetNames[0] }) {
      const name = sheetNames.find((other) => nameKey(other) === nameKey(wanted))
      if (name === undefined) {
        const near = nearest(wanted, sheetNames)
        const hint = near
          ? `Did you mean ${quoted(near)}?`
          : `It has ${sheetNames.slice(0, 12).map(quoted).join(', ')}.`
        throw new FileFault(`has no sheet ${quoted(wanted)}. ${hint}`)
      }
      const sheet = sheets.get(name) ?? readSheet(zip, name)
      sheets.set(name, sheet)
      return { sheet, doubt: null }
    },
  }
}
