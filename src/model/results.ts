// What analysing and running a program give. All of it survives structured cloning.
import type { Scalar } from '../math/scalar.ts'
import type { Diagnostic } from './diagnostic.ts'
import type { Files } from './files.ts'
import type { KeyKind, KeySet, StoredKey } from './keys.ts'
import type { PaillierOp } from './paillier.ts'
import type { PaillierParameters, Parameters } from './parameters.ts'
import type { Placement } from './placement.ts'
import type { State, Step } from './plan.ts'
import type { Range, Reading, Shape } from './values.ts'

export interface Source {
  program: string
  files: Files
}

/** A plan step without its data. Steps are referred to by their index in `Analysis.steps`. */
export interface StepOutline extends Omit<Step, 'op' | 'data' | 'load' | 'decoding'> {
  op: Step['op'] | PaillierOp
  /** As the verifier predicts it; null for a step that SEAL refuses, and for all that need it. */
  state: State | null
}

/** One assignment or data line, as it was evaluated; a line in a loop has one per round. */
export interface Variable {
  name: string
  line: number
  kind: 'ciphertext' | 'plaintext' | 'clear'
  shape: Shape
  /** Null where nothing bounds it, as for a loaded value. */
  range: Range | null
  /** True for a `secret` line without `in`, whose range was widened from its data. */
  rangeInferred: boolean
  keySet: string | null
  /** The steps that hold it; none for data that stays clear. */
  steps: number[]
  /** The first 16 values of data that is written in the program. */
  preview: Scalar[] | null
  /** The same for text. */
  texts?: string[]
  /** Each text once, if they are few enough to be groups. */
  distinct?: string[]
  /** The form in which the client sends it to a query, such as "16 bits". */
  encoding?: string
}

export type ChosenSetting = 'degree' | 'coeff' | 'plain' | 'scale'

/** What the parameters can hold, whatever the program. */
export interface Advice {
  productsInARow: number
  /** The largest magnitude that a result on the last level can have. */
  largestValue: number
  /** Uncompressed sizes; `galoisKeys` is for one step. */
  bytes: Record<KeyKind | 'ciphertext', number>
}

/** A polynomial that stands in for a function. */
export interface ApproximationSummary {
  line: number
  name: string
  low: number
  high: number
  degree: number
  /** The largest error on the interval, outside the gap. */
  error: number
  /** For sign and its relatives: nothing is promised nearer to 0 than this. */
  gap: number | null
  samples: { x: number[]; exact: number[]; approximate: number[] }
}

/** What stands in for SEAL's parameters, levels and scales in a Paillier program. */
export interface PaillierFacts {
  /** Of the main key set; null where the settings are in error. */
  parameters: PaillierParameters | null
  securityBits: number
  /** The longest integer that is sure to fit. */
  capacityBits: number
  /** The bits after the point that reals are rounded to; 0 without reals. */
  fractionBits: number
  /** One per step. `mostBits` is what data in range can take of the capacity, if anything bounds it. */
  steps: { count: number; fractionBits: number; mostBits: number | null }[]
}

/** What front ends may ask of a program's family of schemes, in place of its name. */
export interface Capabilities {
  keyKinds: readonly KeyKind[]
  /** Its files are SEAL's: parameters have one, and each has a recipient and a compression. Else JSON. */
  sealFiles: boolean
  /** Its steps are SEAL calls, under parameters that can be fitted. */
  rawCalls: boolean
}

/** All that is known without running SEAL. */
export interface Analysis {
  /** Errors first, earliest cause first. */
  diagnostics: Diagnostic[]
  capabilities: Capabilities
  /** Null where the settings are incomplete or invalid; a diagnostic says why. */
  parameters: Parameters | null
  /** For a Paillier program, whose `parameters` are null and whose steps have no state. */
  paillier?: PaillierFacts
  /** The settings that were chosen rather than written, and a sentence or two on why. */
  chosen: { settings: ChosenSetting[]; explanation: string }
  advice: Advice | null
  keySets: KeySet[]
  variables: Variable[]
  steps: StepOutline[]
  /** The trips beyond one request and its answer. */
  rounds: number
  approximations: ApproximationSummary[]
  /** Rough figures for a run from nothing, to decide whether to start one unasked. */
  estimate: { ms: number; bytes: number }
}

/**
 * `right` and `wrong` come from comparing with plain arithmetic. `unchecked` is for values from a
 * file or without a secret key, and never earns a tick.
 */
export type Verdict = 'right' | 'wrong' | 'unchecked'

export interface StepTrace {
  /** `failed`: SEAL threw. `skipped`: it needs a failed step, or lies past `untilLine`. */
  status: 'done' | 'failed' | 'skipped'
  /** As SEAL reports it. */
  state: State | null
  verdict: Verdict
  /** Bits; BFV and BGV ciphertexts with a secret key at hand. */
  noiseBudget: number | null
  /** -log2 of the largest error in any slot; CKKS. */
  precisionBits: number | null
  /** Saved without compression. */
  bytes: number | null
  /** The call alone, without measuring. */
  ms: number
  /** The first 8 decrypted values. */
  preview: Scalar[] | null
}

export interface OutputResult {
  name: string
  line: number
  shape: Shape
  /** Flat, a matrix by rows. Null if it was not reached or cannot be decrypted. */
  values: Scalar[] | null
  expected: Scalar[] | null
  maxError: number | null
  verdict: Verdict
  /** Why the verdict is `unchecked`. */
  note: string | null
  steps: number[]
  /** For each step, which values lie in which slots. Left out where they lie in order. */
  placements?: Placement[]
  keySet: string
}

export type Phase = 'compile' | 'context' | 'keys' | 'encrypt' | 'evaluate' | 'decrypt'

export interface RunOptions {
  /** Measure every step. Default true; outputs are checked either way. */
  trace?: boolean
  /** Run only the steps up to and on this line. */
  untilLine?: number
  /** Encrypt and evaluate anew instead of reusing the unchanged steps of the last run. Plaintexts are kept. */
  fresh?: boolean
  /** No edit will follow, so each value is freed after its last use. */
  once?: boolean
}

export interface RunResult extends Analysis {
  /** No diagnostic is an error. */
  ok: boolean
  /** One per entry of `steps`. */
  trace: StepTrace[]
  outputs: OutputResult[]
  ms: Record<Phase, number>
  heapBytes: number
}

export interface Progress {
  phase: Phase
  /** Such as "Galois key 3 of 12". */
  label: string
  /** How much of this phase is done, 0 to 1. */
  fraction: number
}

/** Every slot of one step of the last run. */
export interface StepDetail {
  reading: Reading
  /** The slots up to the last that holds one of the user's values; the rest are padding or repeats. */
  length: number
  /** Where the step is one of the `parts` that hold a value of the program. */
  layout?: { shape: Shape; placement: Placement; part: number; parts: number }
  decrypted: Scalar[] | null
  expected: Scalar[] | null
  /** Why one of the two is null. */
  note: string | null
  /** A ciphertext as anyone can see it: its first 1024 coefficients, modulo the first prime. Under Paillier, the first ciphertext. */
  coefficients: bigint[] | null
}

/** A request that could not be met, in the user's terms. Sessions return these; they don't throw. */
export interface Failure {
  failure: string
}

export interface SessionEvents {
  onProgress?(progress: Progress): void
  /** A key was generated. Give it to `restoreKeys` of the next session to keep it. */
  onKey?: (key: StoredKey) => void
}
