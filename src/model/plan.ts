import type { Scalar } from '../math/scalar.ts'
import type { Span } from './diagnostic.ts'
import type { LoadedObject } from './files.ts'
import type { KeySet } from './keys.ts'
import type { Op } from './operations.ts'
import type { Parameters } from './parameters.ts'
import type { Range, Reading, Shape, Slots, Tensor } from './values.ts'

/** A flat list of single SEAL calls. What runs, what is shown and what is exported all read this. */
export interface Plan {
  parameters: Parameters
  /** The file of `parameters load(…)`, if the program has one. */
  parametersFile: string | null
  keySets: KeySet[]
  inputs: Input[]
  steps: Step[]
  outputs: Output[]
}

/** The data of a `secret` or `public` line. Its values are bigints under BFV and BGV. */
export interface Input extends Tensor {
  /** Two inputs can share a name, since a name may be assigned again. */
  name: string
  values: readonly Scalar[]
  secret: boolean
  /** The parameters hold for any secret data in this range. */
  range: Range
  /** Where the written range differs from value to value: its ends, which broadcast to the shape. */
  ends?: { low: Tensor; high: Tensor }
  span: Span
}

/** What an `encode` step packs: bigints under BFV and BGV, real or complex numbers under CKKS. */
export interface Data extends Slots {
  /** Under BFV and BGV, period 1 is the constant polynomial in either reading. */
  reading: Reading
  /** Set where `values` are those of `inputs[index]` from `offset` on, and can be replaced. */
  input?: { index: number; offset: number }
  /**
   * Set where `values` only mark slots, with 1, that get fresh random numbers in every run: up to
   * this magnitude under CKKS, and uniform modulo the plain modulus under BFV and BGV.
   */
  blind?: number
}

export interface Step {
  op: Op | 'load'
  /**
   * Indices of earlier steps. `modSwitchTo`, `modReduceTo` and `rescaleTo` have their `like`
   * second. `encode` has none, or one where it packs the result of a `decode` instead of `data`.
   */
  operands: number[]
  result: 'ciphertext' | 'plaintext' | 'clear'
  /** The rotation step, the exponent or the Galois element. */
  integer?: number
  /** The exact scale of `setScale`, and of `encode` under CKKS. */
  scale?: number
  /** The level that `encode` leaves its plaintext on, under CKKS. */
  level?: number
  data?: Data
  /** How `decode` reads: the first `length` numbers, signed or from 0 under BFV and BGV. */
  decoding?: { reading: Reading; length: number; signed: boolean; complex: boolean }
  load?: { file: string; object: LoadedObject }
  /** The set whose key the call uses, and that a resulting ciphertext belongs to. */
  keySet: string
  /** The user's name for the result, where it has one. Names can repeat. */
  name?: string
  span: Span
  /** Whether the user wrote this call; false for those that the compiler chose. */
  raw: boolean
  /** The text of a raw call. It differs from `span` inside a `fn`, where that is the caller's. */
  origin?: Span
}

/** Whether a step encrypts a plaintext, so that its result is fresh and can be saved seeded. */
export const isEncryption = (op: Step['op']): boolean =>
  op === 'encrypt' || op === 'encryptSymmetric'

/** Outputs are decrypted and decoded after the last step; those calls are not in `steps`. */
export interface Output {
  name: string
  shape: Shape
  /** The steps that hold its values, in their first slots: one step per slot count of values. */
  parts: number[]
  /** The values of an output that was computed in the clear and has no parts. */
  clear?: readonly Scalar[]
  reading: Reading
  /** Under BFV and BGV: whether values are shown signed, or from 0. */
  signed: boolean
  /** Under CKKS: whether its values can have an imaginary part. */
  complex: boolean
  /** The lowest level to which its parts can be switched and still decrypt right. */
  lowestLevel: number
  /**
   * Under CKKS: a decrypted value of a smaller magnitude may be further off than the program allows.
   * It is 0 where the parameters suit all data in range, and where they promise nothing.
   */
  trustedFrom: number
  /** The set whose secret key decrypts it. */
  keySet: string
  span: Span
}

/** What SEAL records about a plaintext or a ciphertext. */
export interface State {
  /** SEAL's chain index; null for clear values, and BFV or BGV plaintexts outside NTT form. */
  level: number | null
  /** Polynomials in a ciphertext; 1 for anything else. */
  size: number
  /** 1 under BFV and BGV. */
  scale: number
  ntt: boolean
}
