// What the four suites that run SEAL share: a group of its calls, and what each call should give.
import { Rig } from '../../engines/seal/rig.ts'
import type { Deletable } from '../../engines/seal/scope.ts'
import { timedCall, type CallName, type Operands } from '../../engines/seal/timed-calls.ts'
import { centre } from '../../math/modular.ts'
import type { Compression } from '../../model/files.ts'
import { batchingPrime, createPrimes, defaultPrimes } from '../../model/moduli.ts'
import type { Scheme, SealParameters } from '../../model/parameters.ts'
import type { Check, Group, Row } from './suite.ts'
import { firstMismatch, meanRelativeError } from './values.ts'

export interface SealRow extends Row {
  call: CallName
  /** Reports the size of the result, saved in this way. */
  saved?: Compression
  /** Whether the row is there to overflow, or is known to drown in noise. */
  failure?: 'overflow' | 'noise'
}

export interface SealSetting {
  scheme: Scheme
  degree: number
  /** SEAL's default primes if left out. */
  primeBits?: number[]
  plainBits?: number
  quick: boolean
  /** Added to the name of the group. */
  remark?: string
  rows: SealRow[]
  operands: (call: CallName) => Operands
  /** The most that a CKKS slot may be off. */
  tolerance?: number
}

type Meaning = (x: readonly number[], y: readonly number[], scheme: Scheme) => readonly number[]

const slotwise =
  (combine: (x: number, y: number) => number): Meaning =>
  (x, y) =>
    x.map((value, at) => combine(value, y[at]))

const same: Meaning = (x) => x
const negative = slotwise((x) => -x)
const sum = slotwise((x, y) => x + y)
const difference = slotwise((x, y) => x - y)
const product = slotwise((x, y) => x * y)
const square = slotwise((x) => x * x)
const swapped: Meaning = (x) => x.map((_, at) => x[(at + x.length / 2) % x.length])
const rotated: Meaning = (x, _, scheme) => {
  const row = scheme === 'ckks' ? x.length : x.length / 2
  return x.map((_, at) => x[at - (at % row) + ((at + 1) % row)])
}

const MEANINGS: Record<CallName, Meaning> = {
  secretKey: same,
  keyPair: same,
  publicKey: same,
  relinKeys: product,
  galoisKey: rotated,
  encode: same,
  decode: same,
  encrypt: same,
  encryptSymmetric: same,
  decrypt: same,
  negate: negative,
  add: sum,
  sub: difference,
  addPlain: sum,
  subPlain: difference,
  multiply: product,
  multiplyPlain: product,
  square,
  rotateRows: rotated,
  rotateVector: rotated,
  rotateColumns: swapped,
  complexConjugate: same,
  toNtt: same,
  fromNtt: same,
  negateInplace: negative,
  addInplace: sum,
  addPlainInplace: sum,
  multiplyInplace: product,
  multiplyPlainInplace: product,
  squareInplace: square,
  modSwitchToNextInplace: same,
  rescaleToNextInplace: product,
  relinearizeInplace: product,
  rotateRowsInplace: rotated,
  rotateColumnsInplace: swapped,
  toNttInplace: same,
  fromNttInplace: same,
  multiplyAndRescale: product,
  squareAndRescale: square,
  multiplyPlainAndRescale: product,
  multiplyAndOverwriteScale: product,
  multiplyPlainAndOverwriteScale: product,
  cube: slotwise((x) => x ** 3),
  sumSlots: (x) => Array<number>(x.length).fill(x.reduce((total, value) => total + value)),
}

function parametersOf({ scheme, degree, primeBits, plainBits }: SealSetting): SealParameters {
  return {
    scheme,
    degree,
    primes: primeBits ? createPrimes(degree, primeBits)! : defaultPrimes(degree, 128),
    plainModulus: plainBits ? batchingPrime(degree, plainBits) : null,
  }
}

function judge(
  got: number[],
  wanted: readonly number[],
  { failure }: SealRow,
  { plainModulus }: SealParameters,
  tolerance?: number,
): Check {
  const mismatch = firstMismatch(got, wanted, tolerance)
  if (mismatch === null) return { verdict: 'right' }
  if (failure === 'noise') {
    return { verdict: 'wrong-as-expected', note: 'The modulus has no room for a product.' }
  }
  if (failure === 'overflow' && plainModulus) {
    const wrapped = wanted.map((value) => Number(centre(BigInt(value), plainModulus)))
    const note = `${mismatch} It wrapped around the plain modulus ${plainModulus}, and SEAL gave no sign.`
    if (firstMismatch(got, wrapped) === null) return { verdict: 'wrong-as-expected', note }
  }
  return { verdict: 'wrong', note: mismatch }
}

function nameOf({ scheme, degree, primeBits, plainBits, remark }: SealSetting): string {
  const parts = [
    `${scheme.toUpperCase()} ${degree}`,
    primeBits ? `[${primeBits.join(', ')}]` : 'default primes',
    plainBits && `${plainBits}-bit plain modulus`,
    remark,
  ]
  return parts.filter(Boolean).join(', ')
}

export function sealGroup(setting: SealSetting): Group {
  const { scheme, quick, rows, tolerance } = setting
  return {
    parameters: nameOf(setting),
    quick,
    rows: rows.map(({ operation, published }) => ({ operation, published })),
    async open({ wasm }) {
      const parameters = parametersOf(setting)
      const rig = await Rig.open(wasm, parameters)
      const owned: Deletable[] = []
      return (operation) => {
        for (const object of owned.splice(0)) object.delete()
        const row = rows.find((other) => other.operation === operation)!
        const operands = setting.operands(row.call)
        const timed = timedCall(rig, row.call, operands, (object) => {
          owned.push(object)
          return object
        })
        const check = (): Check => {
          const got = timed.values()
          const wanted = MEANINGS[row.call](operands.x, operands.y, scheme)
          return {
            ...judge(got, wanted, row, parameters, tolerance),
            ...(scheme === 'ckks' && { error: meanRelativeError(got, wanted) }),
            ...(row.saved && { bytes: timed.bytes?.(row.saved) }),
          }
        }
        return { ...timed, check }
      }
    },
  }
}
