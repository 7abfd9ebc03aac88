import { formatBytes } from '../../model/figures.ts'
import { LIMITS } from '../../model/limits.ts'
import { damaged, FileFault } from '../fault.ts'
import { decompress } from './compression.ts'
import { Cursor } from './cursor.ts'
import { OWN_VERSION, readHeader, startsWithHeader, withVersion, type Header } from './header.ts'
import { readLayout, type Layout } from './layouts.ts'

/** One saved object whose structure is sound. Whether it fits any parameters is not yet known. */
export interface SealObject {
  header: Header
  /** Uncompressed, in the form that this build of SEAL loads. */
  bytes: Uint8Array
  content: Layout
}

export const MAX_OBJECTS = 10_000

export const tooManyObjects = (): FileFault =>
  new FileFault(`holds more than ${MAX_OBJECTS} objects, the limit for a file.`, 'limit')

function cutShort(has: number, needs: number): FileFault {
  const rounded = [has, needs].map(formatBytes)
  const [part, whole] = rounded[0] === rounded[1] ? [has, `${needs} bytes`] : rounded
  return new FileFault(`is cut short: it ends after ${part} of ${whole}. Save or copy it again.`)
}

/** The object at the start of `stream`, in at most `limit` bytes. */
export function readObject(stream: Uint8Array, limit: number = LIMITS.fileBytes): SealObject {
  const header = readHeader(stream)
  if (header.size > 2 ** 40) throw damaged('its header gives an impossible size')
  if (header.size > stream.length) throw cutShort(stream.length, header.size)
  // node-seal refuses subclasses of Uint8Array, such as Node's Buffer.
  const stored = new Uint8Array(stream.buffer, stream.byteOffset, header.size)
  const bytes = decompress(stored, header, limit)
  const cursor = new Cursor(bytes)
  const content = readLayout(bytes, cursor)
  const [major, minor] = header.version
  if (cursor.headers.some((at) => bytes[at + 3] !== major || bytes[at + 4] !== minor)) {
    throw damaged('its headers name different versions of SEAL')
  }
  // SEAL 4.1 loads files of 3.x, but refuses those of any other 4.x, whose layout is the same.
  const foreign = major === OWN_VERSION[0] && minor !== OWN_VERSION[1]
  return {
    header,
    content,
    bytes: foreign ? withVersion(bytes, cursor.headers, OWN_VERSION) : bytes,
  }
}

// A buffer of SEAL's `save_size` ends in zeros, and some tools add a line break.
const isPadding = (byte: number): boolean => byte === 0 || byte === 10 || byte === 13

/** Every object of the streams, to each of which they were saved one after another. */
export function readObjects(streams: Uint8Array[]): SealObject[] {
  const objects: SealObject[] = []
  const stored = streams.reduce((sum, { length }) => sum + length, 0)
  let room = Math.min(LIMITS.fileBytes, LIMITS.unpacked.times * stored + LIMITS.unpacked.plus)
  for (let rest of streams) {
    do {
      if (objects.length === MAX_OBJECTS) throw tooManyObjects()
      const object = readObject(rest, room)
      objects.push(object)
      room -= object.bytes.length
      rest = rest.subarray(object.header.size)
    } while (startsWithHeader(rest))
    if (!rest.every(isPadding))
      throw damaged(`${formatBytes(rest.length)} of other data follow its end`)
  }
  return objects
}
