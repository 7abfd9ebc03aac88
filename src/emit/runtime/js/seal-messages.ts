// A message is uncompressed objects of SEAL 4.1, one after another.
import { BadMessage, type Bytes } from './wire.ts'

/** `count` objects of one form. A table of keys holds ciphertexts of that form. */
export interface SealPart {
  name: string
  kind: 'ciphertext' | 'relinKeys' | 'galoisKeys'
  count: number
  degree: number
  primes: number
  polynomials: number
  ntt: boolean
  scale: number
  /** The places in the table that hold a key. */
  places: number[]
}

/**
 * SEAL 4.1 allocates what a count asks for and inflates whatever is compressed, also deep inside an
 * object. So every header and every count is compared with the program's before SEAL sees a byte.
 */
class ObjectWalker {
  at = 0
  #view: DataView

  constructor(message: Bytes) {
    this.#view = new DataView(message.buffer, message.byteOffset, message.length)
  }

  ciphertext({ name, degree, primes, polynomials, ntt, scale }: SealPart): void {
    this.#object(name, () => {
      this.#skip(32) // SEAL checks the id of the parameters.
      const inNttForm = this.#view.getUint8(this.#skip(1))
      if (this.#count() !== polynomials)
        throw new BadMessage(`${name} has a wrong number of polynomials`)
      const isSized = this.#count() === degree && this.#count() === primes
      const isScaled = Math.abs(this.#view.getFloat64(this.#skip(16), true) / scale - 1) < 1e-9
      if (!isSized || !isScaled || inNttForm !== Number(ntt)) {
        throw new BadMessage(`${name} has another level, scale or form than the program's`)
      }
      let isSeeded = false
      this.#object(name, () => {
        const words = this.#count()
        isSeeded = polynomials === 2 && words === degree * primes
        if (!isSeeded && words !== polynomials * degree * primes)
          throw new BadMessage(`${name} has a wrong size`)
        this.#skip(8 * words)
      })
      // The kind of generator, and its seed.
      if (isSeeded) this.#object(name, () => this.#skip(1 + 64))
    })
  }

  keys(part: SealPart): void {
    const expect = (count: number): void => {
      if (this.#count() !== count)
        throw new BadMessage(`${part.name} has other keys than the program's`)
    }
    this.#object(part.name, () => {
      this.#skip(32)
      const length = part.kind === 'galoisKeys' ? part.degree : 1
      expect(length)
      for (let place = 0; place < length; place++) {
        const pieces = part.places.includes(place) ? part.primes - 1 : 0
        expect(pieces)
        for (let piece = 0; piece < pieces; piece++) this.ciphertext(part)
      }
    })
  }

  #object(name: string, walkContent: () => unknown): void {
    const start = this.#skip(8)
    if (this.#view.getBigUint64(start) !== 0x5e_a1_10_04_01_00_00_00n) {
      throw new BadMessage(`${name} is not in the uncompressed form of SEAL 4.1`)
    }
    const size = this.#count()
    walkContent()
    if (size !== this.at - start) throw new BadMessage(`${name} has a wrong size`)
  }

  #count(): number {
    return Number(this.#view.getBigUint64(this.#skip(8), true))
  }

  /** Gives the offset of the bytes that it passes. */
  #skip(bytes: number): number {
    if (this.at + bytes > this.#view.byteLength) throw new BadMessage('The message ends too soon')
    this.at += bytes
    return this.at - bytes
  }
}

/** Cuts a message into its objects, each checked. */
export function unpackObjects(parts: SealPart[], message: Bytes): Bytes[] {
  const walker = new ObjectWalker(message)
  const objects = parts.flatMap((part) =>
    Array.from({ length: part.count }, () => {
      const start = walker.at
      if (part.kind === 'ciphertext') walker.ciphertext(part)
      else walker.keys(part)
      return message.subarray(start, walker.at)
    }),
  )
  if (walker.at < message.length)
    throw new BadMessage("The message holds more than the program's objects")
  return objects
}
