import type { KeyKind } from './keys.ts'
import type { SealParameters } from './parameters.ts'
import type { Column, TableOptions } from './tables.ts'
import type { Tensor } from './values.ts'

/** The files that a program can name, by name. */
export type Files = ReadonlyMap<string, Uint8Array>

export type ObjectKind = 'parameters' | KeyKind | 'plaintext' | 'ciphertext'

export const COMPRESSIONS = ['zstd', 'zlib', 'none'] as const
export type Compression = (typeof COMPRESSIONS)[number]

/** A key, plaintext or ciphertext from a file, checked against the program's parameters. */
export interface LoadedObject {
  /** Uncompressed, in the form that this build of SEAL loads. */
  bytes: Uint8Array
  /** Null for keys, and for a BFV or BGV plaintext outside NTT form. */
  level: number | null
  /** Polynomials in a ciphertext; 1 for anything else. */
  size: number
  scale: number
  ntt: boolean
  /** BGV's correction factor; 1 elsewhere. */
  correction: bigint
  /** The elements that Galois keys have a key for; empty for anything else. */
  galoisElements: number[]
}

export interface LoadedParameters extends SealParameters {
  /** Where the file's wrapper states one. */
  scaleBits?: number
}

/** Written settings that no search for a file's parameters would come upon. */
export interface ParameterHints {
  primes: bigint[] | null
  plainModulus: bigint | null
}

export interface FileProblem {
  problem: 'bad-file' | 'wrong-parameters' | 'limit'
  /** A whole sentence that names the file and the cause. */
  message: string
}

/** How the compiler sees files. Nothing here throws for a bad or absent file. */
export interface FileReader {
  parameters(file: string): LoadedParameters | FileProblem
  /** The parameters that a key or a value was made with, as far as the file gives them away. */
  impliedParameters(
    file: string,
    isKey: boolean,
    hints: ParameterHints,
  ): LoadedParameters | FileProblem
  object(
    file: string,
    kind: Exclude<ObjectKind, 'parameters'>,
    parameters: SealParameters,
  ): LoadedObject | FileProblem
  /** One column gives a vector. A list gives a matrix, and so does null: all columns of numbers. */
  table(
    file: string,
    columns: Column | Column[] | null,
    options?: TableOptions,
  ): Tensor | FileProblem
  /** One column, as it is written. */
  texts(file: string, column: Column, options?: TableOptions): string[] | FileProblem
  /** The array of an .npy file, or one member of an .npz file. */
  array(file: string, member: string | null): Tensor | FileProblem
}
