// What a suite is. One suite repeats one published table.
import type { WasmSource } from '../../engines/seal/instance.ts'

export interface Figures {
  microseconds?: number
  /** Mean relative error against plain arithmetic. */
  error?: number
  /** The saved size of the result. */
  bytes?: number
}

export interface Check extends Omit<Figures, 'microseconds'> {
  /** `wrong-as-expected` is for a row that is there to show a failure. */
  verdict: 'right' | 'wrong' | 'wrong-as-expected'
  note?: string
}

/** One operation, ready to be timed. */
export interface Trial {
  /** The call that is timed. `index` counts from 0 in each batch. A promise is awaited. */
  call(index: number): unknown
  /** Untimed, before each batch: makes `count` operands for a call that uses its own up. */
  prepare?(count: number): void
  largestBatch?: number
  /** After the timing: compares what the last call made with plain arithmetic. */
  check(): Check
}

export interface Row {
  /** Unique in its group. */
  operation: string
  /** Other people's figures, by the `id` of a reference. */
  published?: Record<string, Figures>
}

export interface Tools {
  wasm: WasmSource
  /** A quick run may check fewer values. */
  quick: boolean
}

/** Rows that share their parameters, and so their keys or tables. */
export interface Group {
  /** Unique in its suite, such as "BFV 4096, [36, 36, 37]". */
  parameters: string
  /** Whether a quick run includes it. */
  quick: boolean
  rows: Row[]
  /** Does the untimed set-up, and gives the trial of any row's operation. */
  open(tools: Tools): Promise<(operation: string) => Trial>
}

/** One column of published figures. */
export interface Reference {
  id: string
  label: string
}

export const SUITE_IDS = ['seal', 'paillier-bfv', 'paillier-ckks', 'batch-8192', 'ring'] as const

export interface Suite {
  id: (typeof SUITE_IDS)[number]
  title: string
  /** A sentence or two on what is measured. */
  summary: string
  /** Who published the figures, and on what hardware. */
  credit: string
  references: Reference[]
  groups: Group[]
}

/** A suite without its code, which a worker can send. */
export interface Outline extends Omit<Suite, 'groups'> {
  groups: Omit<Group, 'open'>[]
}

export const outlineOf = (suite: Suite): Outline => ({
  ...suite,
  groups: suite.groups.map(({ parameters, quick, rows }) => ({ parameters, quick, rows })),
})
