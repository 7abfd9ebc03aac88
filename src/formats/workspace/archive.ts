import PizZip from 'pizzip'
import { formatBytes } from '../../model/figures.ts'
import { LIMITS } from '../../model/limits.ts'
import { crc32, inflateWithin } from '../deflate.ts'
import { damaged, FileFault } from '../fault.ts'

export const MAX_ARCHIVE_BYTES = LIMITS.fileBytes

export const tooLarge = (): FileFault =>
  new FileFault(`holds more than ${formatBytes(MAX_ARCHIVE_BYTES)}, the limit for a zip.`, 'limit')

/**
 * A file as PizZip holds it until it is read. PizZip itself would unpack it without a limit and
 * without its checksum. The numbers are signed 32-bit words.
 */
interface Entry {
  compressionMethod: string
  compressedSize: number
  uncompressedSize: number
  crc32: number
  getCompressedContent(): Uint8Array
}

const STORED = '\0\0'

function unreadable(bytes: Uint8Array, { message }: Error): FileFault {
  const unsupported = (what: string): FileFault =>
    new FileFault(`is a zip with ${what}, which Sealpad does not read. Pack it as a plain zip.`)
  if (bytes.length === 0) return new FileFault('is empty.')
  if (String.fromCharCode(bytes[0], bytes[1]) !== 'PK') return new FileFault('is not a zip file.')
  if (/end of central dir/i.test(message)) return new FileFault('is cut short. Copy it again.')
  if (/encrypted/i.test(message)) return unsupported('a password')
  if (/compression .* unknown/.test(message)) return unsupported('an unusual compression')
  return damaged('its list of files is broken')
}

/** The entries of a zip, unpacked on demand and within one limit for all of them. */
export class Archive {
  private readonly entries = new Map<string, Entry>()
  private room = MAX_ARCHIVE_BYTES

  constructor(bytes: Uint8Array) {
    try {
      for (const file of Object.values(new PizZip(bytes).files)) {
        const { name, dir, _data: entry } = file as PizZip.ZipObject & { _data: Entry }
        if (!dir) this.entries.set(name.replaceAll('\\', '/').normalize(), entry)
      }
    } catch (problem) {
      throw unreadable(bytes, problem as Error)
    }
  }

  get paths(): string[] {
    return [...this.entries.keys()]
  }

  /** `most` is the limit for this entry alone. */
  read(path: string, most: number = MAX_ARCHIVE_BYTES): Uint8Array {
    const entry = this.entries.get(path.normalize())
    if (!entry) throw new FileFault(`lacks "${path}". Export it again.`)
    const size = entry.uncompressedSize >>> 0
    this.room -= Math.max(size, entry.compressedSize >>> 0)
    if (this.room < 0) throw tooLarge()
    if (size > most) {
      const [has, limit] = [size, most].map(formatBytes)
      throw new FileFault(`has ${has} in "${path}", whose limit is ${limit}.`, 'limit')
    }
    const content = unpacked(entry, size)
    if (
      typeof content === 'string' ||
      content.length !== size ||
      crc32(content) !== entry.crc32 >>> 0
    ) {
      throw damaged(`"${path}" does not match its checksum`)
    }
    return content
  }
}

function unpacked(entry: Entry, size: number): Uint8Array | 'too large' | 'damaged' {
  try {
    const data = entry.getCompressedContent()
    return entry.compressionMethod === STORED ? new Uint8Array(data) : inflateWithin(data, size)
  } catch {
    return 'damaged'
  }
}
