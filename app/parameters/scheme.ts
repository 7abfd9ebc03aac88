import { ALL_SCHEMES, ARITHMETIC, type AnyScheme } from '../../src/model/schemes.ts'

/** A program may be without a scheme, or name one that does not exist. */
export const schemeNamed = (name: string | null | undefined): AnyScheme | null =>
  ALL_SCHEMES.find((scheme) => scheme === name?.toLowerCase()) ?? null

/** Its values are approximate, and so have a scale and a precision in place of a noise budget. */
export const hasScale = (scheme: AnyScheme | null | undefined): boolean =>
  !!scheme && ARITHMETIC[scheme].numbers === 'reals'

/** It has none of SEAL's settings, slots or calls. */
export const isAdditive = (scheme: AnyScheme | null | undefined): boolean =>
  !!scheme && ARITHMETIC[scheme].additive
