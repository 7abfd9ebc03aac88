import { SCHEMES } from './parameters.ts'

export const ALL_SCHEMES = [...SCHEMES, 'paillier'] as const
export type AnyScheme = (typeof ALL_SCHEMES)[number]

/** What a scheme can compute on secrets. */
export interface SchemeArithmetic {
  label: string
  /** `either` keeps integers exact beside reals. */
  numbers: 'integers' | 'reals' | 'either'
  /** It has only sums, and products with clear numbers; no slots, and no SEAL calls. */
  additive: boolean
}

export const ARITHMETIC: Record<AnyScheme, SchemeArithmetic> = {
  bfv: { label: 'BFV', numbers: 'integers', additive: false },
  bgv: { label: 'BGV', numbers: 'integers', additive: false },
  ckks: { label: 'CKKS', numbers: 'reals', additive: false },
  paillier: { label: 'Paillier', numbers: 'either', additive: true },
}
