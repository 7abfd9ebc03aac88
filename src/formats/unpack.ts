import { formatBytes } from '../model/figures.ts'
import { LIMITS } from '../model/limits.ts'
import { decodeText, type Decoded, type Encoding } from './encodings.ts'
import { attempt, FileFault } from './fault.ts'
import { notSeal } from './foreign.ts'
import { readObjects, type SealObject } from './seal/objects.ts'
import { asUtf8, isBlank } from './text.ts'
import { isKnownBinary, unwrap } from './wrappers/unwrap.ts'
import type { Wrapper } from './wrappers/wrapper.ts'

/** A file with its text encoding, its wrapper and its compression undone, and its structure checked. */
export interface Unpacked {
  encoding: Encoding
  wrapper: Wrapper | null
  /** At least one; more where several were saved to one stream. */
  objects: SealObject[]
}

function decode(bytes: Uint8Array): Decoded {
  if (isKnownBinary(bytes)) return { encoding: 'binary', payloads: [bytes] }
  const text = asUtf8(bytes)
  if (isBlank(text)) throw new FileFault('is empty.')
  const decoded = decodeText(text)
  if (!decoded) throw notSeal(text)
  return decoded
}

function unpackAfresh(bytes: Uint8Array): Unpacked {
  if (bytes.length > LIMITS.fileBytes) {
    const [size, limit] = [bytes.length, LIMITS.fileBytes].map(formatBytes)
    throw new FileFault(`has ${size}, and the limit for a file is ${limit}.`, 'limit')
  }
  const { encoding, payloads } = decode(bytes)
  const parts = payloads.map(unwrap)
  return {
    encoding,
    wrapper: parts.find(({ wrapper }) => wrapper)?.wrapper ?? null,
    objects: readObjects(parts.flatMap(({ streams }) => streams)),
  }
}

const cache = new WeakMap<Uint8Array, Unpacked | FileFault>()

/** Remembers its answer for as long as `bytes` lives, so `bytes` must not change. */
export function unpack(bytes: Uint8Array): Unpacked | FileFault {
  const result = cache.get(bytes) ?? attempt(() => unpackAfresh(bytes))
  cache.set(bytes, result)
  return result
}
