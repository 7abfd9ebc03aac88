// The ways in which binary objects travel as text.
import { fromBase64 } from './base64.ts'
import { damaged, FileFault } from './fault.ts'
import { fromHex } from './hex.ts'
import { MAX_OBJECTS, tooManyObjects } from './seal/objects.ts'
import { JSON_DOCUMENT } from './text.ts'
import { isKnownBinary, TELLING_BYTES } from './wrappers/unwrap.ts'

export type Encoding = 'binary' | 'base64' | 'hex' | 'armoured' | 'JSON'

export interface Decoded {
  encoding: Encoding
  /** Each passes `isKnownBinary`. */
  payloads: Uint8Array[]
}

const DECODERS = [
  ['base64', fromBase64],
  ['hex', fromHex],
] as const

// A string in any quotes, perhaps holding a data URL.
const OPENING = /^\s*(["'`])?\s*(?:data:[^,\s]*;base64,)?/
// Hex can take six characters for a byte: "0x5e, ".
const TELLING_CHARACTERS = 8 * TELLING_BYTES
// JSON.parse can take thirty times the text's size in memory. A bare string is not parsed that way.
const LARGEST_JSON_BYTES = 2 ** 26

const [BACKSLASH, LINE_FEED] = [92, 10]
const latin1 = (bytes: Uint8Array): string => String.fromCharCode(...bytes)

function find(text: Uint8Array, word: string, from: number): number {
  const first = word.charCodeAt(0)
  for (let at = text.indexOf(first, from); at >= 0; at = text.indexOf(first, at + 1)) {
    let same = 1
    while (same < word.length && text[at + same] === word.charCodeAt(same)) same++
    if (same === word.length) return at
  }
  return -1
}

/** Undoes the escapes that JSON writers put into base64: `\/`, `\n`, `\u002B`. */
function unescaped(text: Uint8Array): Uint8Array {
  if (!text.includes(BACKSLASH)) return text
  const result = new Uint8Array(text.length)
  let length = 0
  for (let at = 0; at < text.length; at++) {
    const escape = text[at] === BACKSLASH ? String.fromCharCode(text[at + 1]) : null
    const code = escape === 'u' ? Number(`0x${latin1(text.subarray(at + 2, at + 6))}`) : NaN
    if (code < 128) [result[length++], at] = [code, at + 5]
    else if (escape === '/' || escape === '\\') result[length++] = text[++at]
    else if (escape === 'n' || escape === 'r' || escape === 't') at++
    else result[length++] = text[at]
  }
  return result.subarray(0, length)
}

const linesIn = (text: Uint8Array): number =>
  text.reduce((count, byte) => count + Number(byte === LINE_FEED), 0)

/** `text` from `start` to `end` as base64 or hex; null if it does not open as a known file. */
function decodeDigits(text: Uint8Array, start: number, end: number): Decoded | null {
  const head = unescaped(text.subarray(start, Math.min(end, start + TELLING_CHARACTERS)))
  for (const [encoding, decode] of DECODERS) {
    const tried = decode(head)
    const opening = 'badOffset' in tried ? decode(head.subarray(0, tried.badOffset)) : tried
    if (!isKnownBinary(opening as Uint8Array)) continue

    const digits = unescaped(text.subarray(start, end))
    const decoded = decode(digits)
    if (!('badOffset' in decoded)) return { encoding, payloads: [decoded] }
    const { badOffset } = decoded
    const [character] = new TextDecoder().decode(digits.subarray(badOffset, badOffset + 4))
    const line = 1 + linesIn(text.subarray(0, start)) + linesIn(digits.subarray(0, badOffset))
    throw damaged(
      `line ${line} has ${JSON.stringify(character ?? '\ufeff')}, which is not ${encoding}`,
    )
  }
  return null
}

function decodeString(text: Uint8Array): Decoded | null {
  const [opening, quote] = OPENING.exec(latin1(text.subarray(0, 1024))) ?? ['']
  const closing = quote ? text.lastIndexOf(quote.charCodeAt(0)) : -1
  const isClosed =
    closing >= opening.length &&
    text.length - closing < 1024 &&
    /^[\s,;]*$/.test(latin1(text.subarray(closing + 1)))
  return decodeDigits(text, opening.length, isClosed ? closing : text.length)
}

/** Blocks between BEGIN and END lines, as node-seal's older sandbox downloads them. */
function decodeArmour(text: Uint8Array): Decoded | null {
  const payloads: Uint8Array[] = []
  for (let begin = find(text, '-----BEGIN ', 0), blocks = 0; begin >= 0; blocks++) {
    if (blocks === MAX_OBJECTS) throw tooManyObjects()
    const head = latin1(text.subarray(begin, begin + 1024))
    const headers = /^-----BEGIN [\w ]+-----\s*(?:[\w-]+:.*[\r\n]\s*)*/.exec(head)
    if (!headers) break
    const start = begin + headers[0].length
    const end = find(text, '-----END', start)
    const block = decodeDigits(text, start, end < 0 ? text.length : end)
    payloads.push(...(block?.payloads ?? []))
    begin = end < 0 ? -1 : find(text, '-----BEGIN ', end)
  }
  return payloads.length > 0 ? { encoding: 'armoured', payloads } : null
}

const isByte = (item: unknown): boolean => item === (Number(item) % 256) >>> 0

/** Text that is no JSON is a fault only if it has a SEAL object in it. */
function parsedOrNull(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    if (!text.includes('"XqEQ')) return null
    throw damaged('its JSON is incomplete or malformed')
  }
}

/** Every object in a JSON document, such as a request's body: in strings, or as lists of bytes. */
function decodeJson(text: Uint8Array): Decoded | null {
  if (text.length > LARGEST_JSON_BYTES) {
    throw new FileFault(
      'is JSON of more than 64 MiB, the limit. Save each object to a file of its own.',
      'limit',
    )
  }
  const pending = [parsedOrNull(new TextDecoder().decode(text))]
  const payloads: Uint8Array[] = []
  for (const value of pending) {
    if (payloads.length > MAX_OBJECTS) throw tooManyObjects()
    if (typeof value === 'string' && value.length >= 32) {
      if (JSON_DOCUMENT.test(value)) pending.push(parsedOrNull(value))
      else payloads.push(...(decodeText(new TextEncoder().encode(value))?.payloads ?? []))
    } else if (typeof value === 'object' && value !== null) {
      const items = Object.values(value)
      const bytes = items.every(isByte) ? Uint8Array.from(items) : null
      if (!bytes) for (const item of items) pending.push(item)
      else if (isKnownBinary(bytes)) payloads.push(bytes)
    }
  }
  return payloads.length > 0 ? { encoding: 'JSON', payloads } : null
}

/** The binary files that UTF-8 text stands for; null if it stands for none. */
export function decodeText(text: Uint8Array): Decoded | null {
  const head = latin1(text.subarray(0, 1024))
  if (JSON_DOCUMENT.test(head)) return decodeJson(text)
  return head.includes('-----BEGIN ') ? decodeArmour(text) : decodeString(text)
}
