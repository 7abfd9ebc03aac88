import type { Input } from './circuit.ts'
import type { ClearWork, FreeRows } from './clear.ts'
import type { Span } from './diagnostic.ts'
import type { LoadedObject } from './files.ts'
import type { KeySet } from './keys.ts'
import type { Op } from './operations.ts'
import type { Parameters } from './parameters.ts'
import type { Placement } from './placement.ts'
import type { Reading, Shape, Slots } from './values.ts'

/** A flat list of single SEAL calls. What runs, what is shown and what is exported all read this. */
export interface Plan {
  parameters: Parameters
  /** The file of `parameters load(…)`, if the program has one. */
  parametersFile: string | null
  keySets: KeySet[]
  inputs: Input[]
  steps: Step[]
  outputs: Output[]
  clear: ClearWork<Opening>
  /**
   * For each `for` loop, and the work on each ciphertext of a large value: the first step of each
   * round, and the one after the last. Generated code makes a loop of rounds that are alike.
   */
  repeats: number[][]
  /** The trips beyond one request and its answer: the last stage of any step. */
  rounds: number
  /** Null where a step mixes the rows, so that the code takes just as many as the program has. */
  rows: FreeRows | null
}

export type { Input }

/** Where a plaintext's numbers come from. */
export interface Source {
  /** A key of `Plan.clear`. */
  value: number
  placement: Placement
  /** The largest magnitude that they can have. */
  bound: number
  /** Whether they can differ from run to run. All of them may then be zero. */
  replaceable: boolean
}

/** What an `encode` step packs: bigints under BFV and BGV, real or complex numbers under CKKS. */
export interface Data extends Slots {
  /** Under BFV and BGV, period 1 is the constant polynomial in either reading. */
  reading: Reading
  /**
   * Set where the slots, up to the period, are filled from a clear value of the plan. `values` is
   * then worked out when it is read, from the program's own data.
   */
  source?: Source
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
  /** How many times the client has decrypted on the way here. Steps come in the order of their stages. */
  stage: number
  /** Whether the user wrote this call; false for those that the compiler chose. */
  raw: boolean
  /** The text of a raw call. It differs from `span` inside a `fn`, where that is the caller's. */
  origin?: Span
}

/** Whether a step encrypts a plaintext, so that its result is fresh and can be saved seeded. */
export const isEncryption = (op: Step['op']): boolean =>
  op === 'encrypt' || op === 'encryptSymmetric'

/** How the key holder reads a value. Those calls are not among the steps. */
export interface Opening {
  /** The steps that hold it, and for each of them where its numbers lie. */
  parts: number[]
  placements: Placement[]
  reading: Reading
  /** Under BFV and BGV: whether values are shown signed, or from 0. */
  signed: boolean
  /** Under CKKS: whether its values can have an imaginary part. */
  complex: boolean
  /** The lowest level to which its parts can be switched and still decrypt right. */
  lowestLevel: number
  /** Under CKKS: a value of a smaller magnitude may not be within the promise. Usually 0. */
  trustedFrom: number
  /** The set whose secret key decrypts it. */
  keySet: string
}

/** An encrypted scalar, vector or matrix has its values in order in the first slots. */
export interface Output extends Opening {
  name: string
  shape: Shape
  /** The clear value that it is, if it has no parts: a constant, or the result of a client line. */
  value?: number
  span: Span
}

/** Everything that the key holder decrypts: outputs, and what its own lines read. */
export function openingsOf({ outputs, clear }: Pick<Plan, 'outputs' | 'clear'>): Opening[] {
  const between = [...clear.values()].flatMap((value) =>
    value.kind === 'decrypt' ? [value.opening] : [],
  )
  return [...outputs, ...between]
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
