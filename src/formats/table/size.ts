import { formatBytes } from '../../model/figures.ts'
import { LIMITS } from '../../model/limits.ts'
import { FileFault } from '../fault.ts'

const past = (what: string): FileFault => new FileFault(`has ${what} for a table.`, 'limit')
const count = (n: number): string => n.toLocaleString('en-US')

export function checkBytes(length: number): void {
  const limit = LIMITS.tableBytes
  if (length > limit)
    throw past(`${formatBytes(length)}, more than the limit of ${formatBytes(limit)}`)
}

export function checkCells(rows: number, cells: number): void {
  if (rows > LIMITS.tableRows) throw past(`more than ${count(LIMITS.tableRows)} rows, the limit`)
  if (cells > LIMITS.tableCells)
    throw past(`more than ${count(LIMITS.tableCells)} cells, the limit`)
}

const SLICE = 2 ** 20
const [LINE_FEED, RETURN] = [10, 13]

/** Counts line ends and delimiters, and stops at the limit, before any text is made of the bytes. */
export function checkDelimitedSize(bytes: Uint8Array, delimiters: string[]): void {
  checkBytes(bytes.length)
  const counts = new Uint32Array(256)
  for (let start = 0; start < bytes.length; start += SLICE) {
    const end = Math.min(bytes.length, start + SLICE)
    for (let i = start; i < end; i++) counts[bytes[i]]++
    const lines = Math.max(counts[LINE_FEED], counts[RETURN])
    // A comma may as well be a decimal mark, so it counts only where it is clearly the delimiter.
    const marks = delimiters.map((mark) => counts[mark.charCodeAt(0)])
    checkCells(lines, lines + (marks.find((times) => times > lines / 2) ?? Math.max(...marks)))
  }
}
