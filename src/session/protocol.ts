import type { Fix } from '../model/diagnostic.ts'
import type { KeyKind, KeyListing, StoredKey } from '../model/keys.ts'
import type { KeyParameters } from '../model/parameters.ts'
import type {
  Analysis,
  Failure,
  RunOptions,
  RunResult,
  Source,
  StepDetail,
} from '../model/results.ts'
import type { SaveOptions, SaveTarget } from '../pipelines/pipeline.ts'

// What passes between a front end and a session. All of it survives structured cloning.

export type * from '../model/results.ts'
export type { KeyListing, SaveOptions, SaveTarget, StoredKey }

/** Calls must not overlap: wait for one before making the next. */
export interface SessionApi {
  analyze(source: Source): Analysis
  /** The program with the cheapest secure parameters that hold it. */
  fit(source: Source): Fix | Failure

  run(source: Source, options?: RunOptions): Promise<RunResult>
  inspect(step: number): Promise<StepDetail | Failure>
  save(source: Source, target: SaveTarget, options: SaveOptions): Promise<Uint8Array | Failure>

  listKeys(): KeyListing[]
  /** Makes those of these keys that the set lacks under the program's parameters. */
  generateKeys(source: Source, keySet: string, kinds: KeyKind[]): Promise<Failure | null>
  /** Forgets the set's generated keys for these parameters; the next use makes new ones. */
  forgetKeys(keySet: string, parameters: KeyParameters): void
  renameKeySet(from: string, to: string): void
  restoreKeys(keys: StoredKey[]): void
}
