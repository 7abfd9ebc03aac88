import type { Fixed } from '../math/fixed-point.ts'
import type { ClearWork, FreeRows } from './clear.ts'
import type { Span } from './diagnostic.ts'
import type { FileProblem } from './files.ts'
import type { KeySet } from './keys.ts'
import type { Input } from './plan.ts'
import type { Shape, Tolerance } from './values.ts'

export const MODULUS_SIZES = [1024, 2048, 3072, 4096, 6144, 8192] as const
export const DEFAULT_MODULUS_BITS = 3072
export const SAFE_MODULUS_BITS = 2048

/** What NIST SP 800-57 gives for factoring a modulus of that size; 0 below its table. */
export function securityBits(modulusBits: number): number {
  const table = [
    [7680, 192],
    [3072, 128],
    [2048, 112],
    [1024, 80],
  ]
  return table.find(([least]) => modulusBits >= least)?.[1] ?? 0
}

/** A ciphertext is a residue modulo n². */
export const ciphertextBytes = (modulusBits: number): number => Math.ceil(modulusBits / 4)

/** As in python-paillier: a third of the residues is positive, a third negative, a third free. */
export const largestMagnitude = (n: bigint): bigint => n / 3n - 1n

export type Real = bigint | number

/** What python-paillier's files hold. In `numbers`, each mantissa is encrypted. */
export type PaillierFile =
  | { kind: 'publicKey'; n: bigint }
  | { kind: 'secretKey'; n: bigint; p: bigint; q: bigint }
  | { kind: 'ciphertext'; n: bigint | null; shape: Shape; numbers: Fixed[] }

export type PaillierKey = Exclude<PaillierFile, { kind: 'ciphertext' }>

/** Null for a file that is absent or is no Paillier file at all. */
export type PaillierReader = (file: string) => PaillierFile | FileProblem | null

/** Clear numbers, and the hex digits after the point that they are rounded to. */
export interface Plain {
  values: readonly Real[]
  digits: number
  /** The clear value whose numbers these are, in order and already broadcast. */
  source?: number
}

export type PaillierCall =
  /** `input` is null for a client line, and for clear data that `concat` puts beside secrets. */
  | { op: 'encrypt'; plain: Plain; input: number | null }
  | { op: 'load'; file: string; numbers: Fixed[]; range: [low: number, high: number] | null }
  | { op: 'add' | 'sub' | 'negate' | 'sum' | 'concat' }
  | { op: 'addPlain' | 'multiplyPlain'; plain: Plain }
  | { op: 'select'; positions: number[] }
  /** Result i is the sum over `rows[i]` of a weight in `plain` times the value at a position. */
  | { op: 'weightedSums'; plain: Plain; rows: { weight: number; position: number }[][] }

export type PaillierOp = PaillierCall['op']

/** One operation on a list of ciphertexts, one to a value. Each holds its value × 16^digits. */
export type PaillierStep = PaillierCall & {
  operands: number[]
  shape: Shape
  digits: number
  /** The least and greatest mantissa for data in range; null where a loaded value has no range. */
  bounds: [low: bigint, high: bigint] | null
  /** The most that rounding can have moved a value. */
  error: number
  /** The circuit's node that it gives; null for a step on the way there. */
  node: number | null
  /** How many times the client has decrypted on the way here. */
  stage: number
  keySet: string
  name?: string
  span: Span
}

export interface PaillierKeySet extends KeySet {
  modulusBits: number
  /** Null where the key is generated. */
  loaded: PaillierKey | null
}

export interface PaillierOutput {
  name: string
  shape: Shape
  /** Null for one that was computed in the clear. */
  step: number | null
  clear: readonly Real[]
  /** The clear value that it is, if it has no step. */
  value?: number
  tolerance: Tolerance
  /** What reading reals as doubles can have cost, which no comparison with them would show. */
  drift: number
  span: Span
}

export interface PaillierPlan {
  keySets: PaillierKeySet[]
  inputs: Input[]
  steps: PaillierStep[]
  outputs: PaillierOutput[]
  clear: ClearWork<{ step: number; keySet: string }>
  rows: FreeRows | null
  precisionBits: number
  /** The hex digits that reals are rounded to; 0 in a program on integers. */
  digits: number
}

/** What the key holder decrypts: outputs, and what its own lines read. */
export function decryptedSteps({ outputs, clear }: PaillierPlan): number[] {
  const between = [...clear.values()].flatMap((value) =>
    value.kind === 'decrypt' ? [value.opening.step] : [],
  )
  return [...outputs.flatMap(({ step }) => step ?? []), ...between]
}

export const keySetOf = (
  { keySets }: Pick<PaillierPlan, 'keySets'>,
  name: string,
): PaillierKeySet => keySets.find((set) => set.name === name)!

/** The largest mantissa that is sure to fit; a generated modulus can be as small as its length allows. */
export const capacityOf = ({
  loaded,
  modulusBits,
}: Pick<PaillierKeySet, 'loaded' | 'modulusBits'>): bigint =>
  largestMagnitude(loaded?.n ?? 1n << BigInt(modulusBits - 1))
