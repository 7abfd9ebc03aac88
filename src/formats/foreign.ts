// Names what a file is, where it is none that can be loaded.
import { DEGREES } from '../model/parameters.ts'
import { fromBase64 } from './base64.ts'
import { FileFault } from './fault.ts'
import { fromOldSeal, viewOf, WORD_BYTES } from './seal/header.ts'

const HEAD_BYTES = 4096
const HASH_BYTES = 32

const SIGNATURES: [start: string, what: string][] = [
  ['\x89PNG', 'a picture'],
  ['\xff\xd8\xff', 'a picture'],
  ['GIF8', 'a picture'],
  ['%PDF', 'a PDF document'],
  ['\x93NUMPY', 'a NumPy array; read it with npy'],
  ['PK\x03\x04', 'a zip archive; unpack it first'],
  ['\x1f\x8b', 'a gzip archive; unpack it first'],
  ['-----BEGIN ', 'a key or certificate of another kind'],
  ['{', 'JSON without a SEAL object in it'],
  ['<', 'a web page or XML'],
  ['version https://git-lfs', 'a Git LFS pointer; run git lfs pull'],
  ['^\xef\xbf\xbd\x10', 'one that was saved as text, which destroyed its bytes'],
]

/** From protocol 2 on, a pickle opens with its number; before that, with a class or a container. */
const PICKLE =
  // oxlint-disable-next-line no-control-regex -- A pickle's opcodes are control characters.
  /^(?:\x80[\x02-\x05]|c(?:copy_?reg|_codecs|__builtin__|(?:Pyfhel|phe|tenseal|seal)[\w.]*)\n|\([dl]p[01]\n|[}\]]q[\0\x01])/

const latin1 = (bytes: Uint8Array): string => String.fromCharCode(...bytes)

/**
 * SEAL had no header before 3.4, so its objects are known by their fields: parameters by their
 * scheme and degree, and the rest by what follows the 32 bytes of their parameters' hash.
 */
function isHeaderlessSeal(head: Uint8Array): boolean {
  if (head.length < 1 + 4 * WORD_BYTES) return false
  const view = viewOf(head)
  const word = (at: number): number =>
    at + WORD_BYTES <= head.length ? Number(view.getBigUint64(at, true)) : NaN
  const isDegree = (n: number): boolean => DEGREES.some((degree) => degree === n)
  const isCount = (n: number): boolean => n >= 1 && n <= 64
  const isCiphertextAt = (at: number): boolean =>
    head[at] <= 1 && isCount(word(at + 1)) && isDegree(word(at + 9)) && isCount(word(at + 17))
  const scaleOfOne = 0x3ff0_0000_0000_0000

  const isParameters = head[0] <= 2 && isDegree(word(1)) && isCount(word(9))
  const isSecretKey = word(HASH_BYTES) === scaleOfOne && word(HASH_BYTES + 8) % DEGREES[0] === 0
  // A switching key holds ciphertexts, whose hash is its own.
  const again = latin1(head).indexOf(latin1(head.subarray(0, HASH_BYTES)), HASH_BYTES)
  const isSwitchingKey = again > 0 && isCiphertextAt(again + HASH_BYTES)
  return isParameters || isSecretKey || isCiphertextAt(HASH_BYTES) || isSwitchingKey
}

/** The bytes that the start of a text stands for in base64; none if it is other text. */
function base64Head(head: Uint8Array): Uint8Array {
  const digits = /^\s*["']?([\w+/\s-]*)/.exec(latin1(head))?.[1] ?? ''
  const decoded = fromBase64(new TextEncoder().encode(digits))
  return 'badOffset' in decoded ? new Uint8Array() : decoded
}

/** For a pickle or a file of an old SEAL, raw or in base64. */
function unloadableObject(bytes: Uint8Array): FileFault | null {
  const head = bytes.subarray(0, HEAD_BYTES)
  const forms = [head, base64Head(head)]
  if (forms.some(isHeaderlessSeal)) return fromOldSeal('3.3 or earlier')
  if (!forms.some((form) => PICKLE.test(latin1(form)))) return null
  return new FileFault(
    'is a Python pickle, which Sealpad never opens. Load it in Python, and write each object ' +
      'with its own save or serialize method, or as JSON under Paillier.',
  )
}

export function notSeal(bytes: Uint8Array): FileFault {
  const object = unloadableObject(bytes)
  if (object) return object
  const head = latin1(bytes.subarray(0, HEAD_BYTES))
  const known = SIGNATURES.find(([start]) => head.startsWith(start))
  if (!known && /\WXqEQ[\w+/-]{16}/.test(head)) {
    return new FileFault(
      'has other text around its base64. Keep only the part that starts with XqEQ.',
    )
  }
  const why = known
    ? `it looks like ${known[1]}`
    : 'those start with the bytes 5E A1, or with XqEQ in base64'
  return new FileFault(`is not a SEAL file: ${why}.`)
}
