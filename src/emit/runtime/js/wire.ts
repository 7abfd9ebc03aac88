// What a client and a server agree on, whatever their scheme.

export type Bytes = Uint8Array<ArrayBuffer>

/** The body of a request or of an answer. */
export interface Body<Part> {
  mostBytes: number
  parts: Part[]
}

/** One trip to the server. It holds `kept` until the next. */
export interface Trip<Part> {
  request: Body<Part>
  response: Body<Part>
  kept: Part[]
}

export interface Wire<Part = unknown> {
  /** It ends in a digest of the program, so halves of different programs refuse each other. */
  path: string
  mediaType: string
  /** The evaluation keys. Null where a server needs nothing before a request. */
  keys: Body<Part> | null
  stages: Trip<Part>[]
  /** The names of the replaceable public values that both sides read. */
  shared: string[]
  /** The most that a server holds: keys in memory, keys in its folder, and what is `kept`. */
  limits: { loadedKeys: number; storedKeys: number; keptStates: number }
}

/** A message that is not what the protocol and the program say. */
export class BadMessage extends Error {}

/** A status other than 200, and the reason for it. */
export class Refusal extends Error {
  status: number

  constructor(status: number, reason: string) {
    super(reason)
    this.status = status
  }
}

/** 32 random hex digits. */
export function randomId(): string {
  const words = crypto.getRandomValues(new Uint32Array(4))
  return Array.from(words, (word) => word.toString(16).padStart(8, '0')).join('')
}

export function isId(text: string): boolean {
  return /^[0-9a-f]{32}$/.test(text)
}

export function joinBytes(parts: Uint8Array[]): Bytes {
  const joined = new Uint8Array(parts.reduce((total, { length }) => total + length, 0))
  let at = 0
  for (const part of parts) {
    joined.set(part, at)
    at += part.length
  }
  return joined
}

/** The 64-bit FNV-1a of the shared public values. It shows a mistake, and does not stop a cheat. */
export function fingerprintOf(sharedValues: string): string {
  if (sharedValues === '') return ''
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(sharedValues)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  }
  return hash.toString(16).padStart(16, '0')
}

export function checkFingerprint(wire: Wire, theirs: unknown, sharedValues: string): void {
  if (theirs === fingerprintOf(sharedValues)) return
  const names = wire.shared.join(' or ')
  throw new BadMessage(`The client and the server have different values of the public ${names}`)
}
