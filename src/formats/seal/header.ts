import type { Compression } from '../../model/files.ts'
import { damaged, FileFault } from '../fault.ts'

export const HEADER_BYTES = 16
export const WORD_BYTES = 8

export type Version = readonly [major: number, minor: number]

/** The version of SEAL inside node-seal 7. */
export const OWN_VERSION: Version = [4, 1]

const MAGIC = [0x5e, 0xa1, HEADER_BYTES]
const COMPRESSION_CODES: Compression[] = ['none', 'zlib', 'zstd']
const [VERSION_OFFSET, COMPRESSION_OFFSET, SIZE_OFFSET] = [3, 5, 8]

export interface Header {
  version: Version
  compression: Compression
  /** Of the object as stored, this header included. */
  size: number
}

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)

export const startsWithHeader = (bytes: Uint8Array): boolean =>
  bytes[0] === MAGIC[0] && bytes[1] === MAGIC[1]

export const fromOldSeal = (version: string): FileFault =>
  new FileFault(
    `is from an old library, built on SEAL ${version}. Files of SEAL 3.6 to 4.x can be read, so ` +
      'decrypt with that library and encrypt again with a newer one.',
  )

export function readHeader(bytes: Uint8Array): Header {
  if (bytes.length < HEADER_BYTES) throw new FileFault('is cut short: it ends inside a header.')
  // SEAL 3.4 has a zero here, and no version.
  if (startsWithHeader(bytes) && bytes[2] === 0) throw fromOldSeal('3.4')
  if (MAGIC.some((byte, i) => bytes[i] !== byte))
    throw damaged('a header is not one of SEAL 3.6 or later')
  const [major, minor] = bytes.subarray(VERSION_OFFSET)
  if (major === 3 && minor < 6) throw fromOldSeal(`${major}.${minor}`)
  if (major !== 3 && major !== 4) {
    throw new FileFault(`is from SEAL ${major}.${minor}; files of SEAL 3.6 to 4.x can be read.`)
  }
  const compression = COMPRESSION_CODES.at(bytes[COMPRESSION_OFFSET])
  if (!compression) throw damaged('its header names an unknown compression')
  const size = Number(viewOf(bytes).getBigUint64(SIZE_OFFSET, true))
  if (size <= HEADER_BYTES) throw damaged('a header gives an impossible size')
  return { version: [major, minor], compression, size }
}

/** Writes the header of an uncompressed object that fills `object`. */
export function writeHeader(object: Uint8Array, version: Version = OWN_VERSION): void {
  object.set([...MAGIC, ...version, 0, 0, 0])
  viewOf(object).setBigUint64(SIZE_OFFSET, BigInt(object.length), true)
}

/** A copy in which the headers at these offsets name another version. */
export function withVersion(bytes: Uint8Array, headers: number[], version: Version): Uint8Array {
  const copy = new Uint8Array(bytes)
  for (const offset of headers) copy.set(version, offset + VERSION_OFFSET)
  return copy
}
