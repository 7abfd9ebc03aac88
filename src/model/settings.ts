import type { Span } from './diagnostic.ts'
import type { KeyKind } from './keys.ts'
import type { Scheme, Security } from './parameters.ts'

export interface KeySetSettings {
  name: string
  span: Span
  files: Partial<Record<KeyKind, { file: string; span: Span }>>
}

/**
 * How the compiler keeps results right where data in range can fall in a gap or break a `within`.
 * `full` does without the gap of `relu` and its kin and without claims on integers, and guards the
 * rest. `guarded` relies on them all, with guards; `none` has no guards.
 */
export type Assurance = 'full' | 'guarded' | 'none'

/** What a program's setting lines say. Null stands for a setting that is left to be chosen. */
export interface Settings {
  scheme: Scheme
  security: Security
  degree: number | null
  coeff: number[] | 'default' | null
  primes: bigint[] | null
  plain: { bits: number } | { modulus: bigint } | null
  scaleBits: number | null
  precisionBits: number | null
  galois: number[] | 'all' | null
  allowTransparent: boolean
  wrap: 'allow' | 'signed' | null
  parametersFile: string | null
  keySets: KeySetSettings[]
  /** Set for a library that will encrypt with the public key wherever the compiler has a choice. */
  publicKeyOnly?: true
  /** Set while the compiler aims at less than it was asked for: see `Precision`. */
  concession?: number
  /** Set by the compiler; `full` unless that does not fit. */
  assurance?: Assurance
  /** Where a setting is written, or else where the scheme is. */
  spanOf(setting: string): Span
}

export const hasWrittenPrimes = ({ coeff, primes }: Pick<Settings, 'coeff' | 'primes'>): boolean =>
  coeff !== null || primes !== null
