import { attempt, FileFault } from '../fault.ts'
import { checkBytes } from './size.ts'
import { openDelimited, type Book } from './sheets.ts'
import { openWorkbook } from './workbook.ts'

function open(bytes: Uint8Array): Book {
  checkBytes(bytes.length)
  const head = String.fromCharCode(...bytes.subarray(0, 6))
  if (head.startsWith('PK\x03\x04')) return openWorkbook(bytes)
  if (head.startsWith('\xd0\xcf\x11\xe0')) {
    throw new FileFault(
      'is an .xls workbook, or one with a password. Save it as .xlsx without one.',
    )
  }
  if (head === '\x93NUMPY') throw new FileFault('is a NumPy array, not a table. Read it with npy.')
  return openDelimited(bytes)
}

const books = new WeakMap<Uint8Array, Book | FileFault>()

/** A text file or a workbook, read once for as long as its bytes live. Throws a FileFault. */
export function openTable(bytes: Uint8Array): Book {
  const book = books.get(bytes) ?? attempt(() => open(bytes))
  books.set(bytes, book)
  if (book instanceof FileFault) throw book
  return book
}
