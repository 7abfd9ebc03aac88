// A group of Paillier operations. Each ciphertext holds one value.
import {
  add,
  addPlain,
  decrypt,
  encrypt,
  multiplyPlain,
} from '../../engines/paillier/arithmetic.ts'
import { generateKeyPair, type KeyPair } from '../../engines/paillier/keys.ts'
import { ciphertextBytes } from '../../model/paillier.ts'
import type { Check, Group, Row, Trial } from './suite.ts'
import { firstMismatch, meanRelativeError } from './values.ts'

export interface PaillierRow extends Row {
  operation: 'keys' | 'encrypt' | 'decrypt' | 'add' | 'addPlain' | 'multiplyPlain'
}

export interface PaillierSetting {
  bits: number
  quick: boolean
  rows: PaillierRow[]
  /** The calls take the pairs of values in turn. */
  operands: (quick: boolean) => { x: number[]; y: number[] }
  /** For reals in fixed point; integers if left out. */
  fractionBits?: number
}

/** Some units in the last place of a double near 1. */
const REAL_TOLERANCE = 1e-14

/** The keys and ciphertexts of a group, each made when a row first needs it. */
class Stock {
  readonly #bits: number
  readonly #ciphertexts = new Map<bigint, bigint>()
  #keys: KeyPair | undefined

  constructor(bits: number) {
    this.#bits = bits
  }

  get keys(): KeyPair {
    return this.#keys ?? this.renewKeys()
  }

  renewKeys(): KeyPair {
    this.#ciphertexts.clear()
    return (this.#keys = generateKeyPair(this.#bits))
  }

  ciphertext(value: bigint): bigint {
    const ciphertext = this.#ciphertexts.get(value) ?? encrypt(this.keys.publicKey, value)
    this.#ciphertexts.set(value, ciphertext)
    return ciphertext
  }
}

interface Computation {
  /** Gives the result for the pair at this place. */
  compute: (at: number) => bigint | null
  wanted: number[]
  /** What turns a result into an integer; decryption, if left out. */
  open?: (result: bigint) => bigint | null
  /** A product carries the scale twice. */
  scalePower?: number
}

function computationOf(
  operation: PaillierRow['operation'],
  stock: Stock,
  { x, y }: { x: number[]; y: number[] },
  scale: number,
): Computation {
  const [encodedX, encodedY] = [x, y].map((values) =>
    values.map((value) => BigInt(Math.round(value * scale))),
  )
  if (operation === 'keys') {
    return {
      compute: () => stock.renewKeys().publicKey.n,
      wanted: [x[0]],
      open: () => decrypt(stock.keys.privateKey, stock.ciphertext(encodedX[0])),
    }
  }
  const { publicKey, privateKey } = stock.keys
  if (operation === 'encrypt')
    return { compute: (at) => encrypt(publicKey, encodedX[at]), wanted: x }
  const secretX = encodedX.map((value) => stock.ciphertext(value))
  const sums = x.map((value, at) => value + y[at])
  switch (operation) {
    case 'decrypt':
      return {
        compute: (at) => decrypt(privateKey, secretX[at]),
        wanted: x,
        open: (value) => value,
      }
    case 'add': {
      const secretY = encodedY.map((value) => stock.ciphertext(value))
      return { compute: (at) => add(publicKey, secretX[at], secretY[at]), wanted: sums }
    }
    case 'addPlain':
      return { compute: (at) => addPlain(publicKey, secretX[at], encodedY[at]), wanted: sums }
    case 'multiplyPlain':
      return {
        compute: (at) => multiplyPlain(publicKey, secretX[at], encodedY[at]),
        wanted: x.map((value, at) => value * y[at]),
        scalePower: 2,
      }
  }
}

export function paillierGroup({
  bits,
  quick,
  rows,
  operands,
  fractionBits,
}: PaillierSetting): Group {
  const scale = 2 ** (fractionBits ?? 0)
  const trialOf = (operation: PaillierRow['operation'], stock: Stock, isQuick: boolean): Trial => {
    const {
      compute,
      wanted,
      open = (result): bigint | null => decrypt(stock.keys.privateKey, result),
      scalePower = 1,
    } = computationOf(operation, stock, operands(isQuick), scale)
    const results: (bigint | null)[] = []
    let calls = 0
    const check = (): Check => {
      const got = wanted.map((_, at) => {
        const result = results[at] ?? compute(at)
        return Number((result === null ? null : open(result)) ?? NaN) / scale ** scalePower
      })
      const mismatch = firstMismatch(got, wanted, fractionBits ? REAL_TOLERANCE : 0)
      return {
        ...(mismatch === null ? { verdict: 'right' } : { verdict: 'wrong', note: mismatch }),
        ...(fractionBits && { error: meanRelativeError(got, wanted) }),
        ...(operation === 'encrypt' && { bytes: ciphertextBytes(bits) }),
      }
    }
    return {
      call(): void {
        const at = calls++ % wanted.length
        results[at] = compute(at)
      },
      check,
    }
  }
  return {
    parameters: `Paillier ${bits}`,
    quick,
    rows,
    open(tools) {
      const stock = new Stock(bits)
      return Promise.resolve((operation) =>
        trialOf(rows.find((row) => row.operation === operation)!.operation, stock, tools.quick),
      )
    },
  }
}
