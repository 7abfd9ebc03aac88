import type { Recipient } from '../formats/recipients.ts'
import type { Fix } from '../model/diagnostic.ts'
import type { Compression } from '../model/files.ts'
import type { KeyKind } from '../model/keys.ts'
import type { KeyParameters } from '../model/parameters.ts'
import type {
  Analysis,
  Failure,
  RunOptions,
  RunResult,
  Source,
  StepDetail,
} from '../model/results.ts'

export type SaveTarget =
  | { kind: 'parameters' }
  /** Makes the key if it does not exist yet. `parameters` picks a key kept from earlier ones. */
  | { kind: KeyKind; keySet: string; parameters?: KeyParameters }
  /** A plaintext or ciphertext of the last run. */
  | { kind: 'step'; step: number }
  /** A data line that stays clear, encoded as a plaintext. */
  | { kind: 'variable'; name: string; line: number }

/** What can be saved without a run. */
export type ProgramPart = Exclude<SaveTarget, { kind: 'step' }>

export interface SaveOptions {
  /** Left out for a recipient that cannot read it. */
  compression: Compression
  /** Default node-seal. */
  recipient?: Recipient
  /**
   * Half the size, for public keys of all kinds and fresh ciphertexts, where the secret key is at
   * hand to make them anew. Anything else is saved in full.
   */
  seeded?: boolean
}

/** A run that can be asked about its steps until the next one starts. */
export interface FinishedRun {
  inspect(step: number): StepDetail | Failure
  save(step: number, options: SaveOptions): Uint8Array | Failure | Promise<Uint8Array | Failure>
}

/** All that differs between the families of schemes, from a program's text to its results and files. */
export interface Pipeline {
  analyze(source: Source): Analysis
  fit(source: Source): Fix | Failure
  /** `run` is null where the program could not be run. */
  run(source: Source, options: RunOptions): Promise<{ result: RunResult; run: FinishedRun | null }>
  generateKeys(source: Source, keySet: string, kinds: KeyKind[]): Promise<Failure | null>
  save(source: Source, target: ProgramPart, options: SaveOptions): Promise<Uint8Array | Failure>
  /** Lets go of whatever was made with the keys of this set. */
  dropKeySet(name: string): void
}
