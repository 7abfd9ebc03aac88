import { formatBytes } from '../../model/figures.ts'
import { inflateWithin } from '../deflate.ts'
import { damaged, FileFault } from '../fault.ts'
import { HEADER_BYTES, viewOf, writeHeader, type Header } from './header.ts'
import { unzstdWithin } from './zstd.ts'

// RFC 1950: deflate data lies between a header and an Adler-32 checksum.
const [ZLIB_HEADER_BYTES, ZLIB_CHECKSUM_BYTES] = [2, 4]
const [ADLER_PRIME, ADLER_RUN] = [65521, 2048]

function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0]
  for (let start = 0; start < bytes.length; start += ADLER_RUN) {
    const end = Math.min(start + ADLER_RUN, bytes.length)
    for (let i = start; i < end; i++) {
      low += bytes[i]
      high += low
    }
    low %= ADLER_PRIME
    high %= ADLER_PRIME
  }
  return high * 2 ** 16 + low
}

/** fflate skips the checksum, which is all that shows a flipped bit in a coefficient. */
function unzlibWithin(data: Uint8Array, limit: number): Uint8Array | 'too large' | 'damaged' {
  const end = data.length - ZLIB_CHECKSUM_BYTES
  if (end <= ZLIB_HEADER_BYTES) return 'damaged'
  const content = inflateWithin(data.subarray(ZLIB_HEADER_BYTES, end), limit)
  if (typeof content === 'string' || viewOf(data).getUint32(end) === adler32(content))
    return content
  throw damaged('its zlib checksum does not match')
}

/** The object as SEAL would have saved it without compression, in at most `limit` bytes. */
export function decompress(object: Uint8Array, header: Header, limit: number): Uint8Array {
  if (header.compression === 'none') return object
  const unpack = header.compression === 'zlib' ? unzlibWithin : unzstdWithin
  const content = unpack(object.subarray(HEADER_BYTES), limit - HEADER_BYTES)
  if (content === 'damaged') throw damaged(`its ${header.compression} data cannot be unpacked`)
  if (content === 'too large') {
    const most = formatBytes(Math.max(0, limit))
    throw new FileFault(`unpacks to more than ${most}, the limit for a file of its size.`, 'limit')
  }
  const whole = new Uint8Array(HEADER_BYTES + content.length)
  writeHeader(whole, header.version)
  whole.set(content, HEADER_BYTES)
  return whole
}
