import { create } from 'zustand'

/** A file, or a generated secret key with the keys made from it, that a reload would lose. */
export interface Unstored {
  /** The file's name, or the key set's. */
  name: string
  bytes: Uint8Array
  origin: 'generated' | 'imported' | 'file'
  /** A secret key is `unasked` until the user has it stored, and `forgotten` at their wish. */
  cause: 'unasked' | 'forgotten' | 'no room'
}

/** How the open workspace stands with the browser's storage. app/workspaces keeps it up to date. */
export interface Standing {
  phase: 'starting' | 'saving' | 'saved' | 'failed'
  /** Why it failed. */
  problem: string | null
  unstored: Unstored[]
  /** Whether the user has asked for a key, or taken a key or a ciphertext away. */
  keysMatter: boolean
  /** An example or a blank program that the user has done nothing to, and so may be replaced. */
  untouched: boolean
  /** Another workspace is about to take its place. */
  leaving: boolean
}

export const FRESH_STANDING: Standing = {
  phase: 'starting',
  problem: null,
  unstored: [],
  keysMatter: false,
  untouched: false,
  leaving: false,
}

export const useStanding = create<Standing>(() => FRESH_STANDING)

/** What the user would miss of all that is not stored. */
export const atRisk = ({ unstored, keysMatter }: Standing): Unstored[] =>
  unstored.filter(
    ({ origin, cause }) => cause !== 'forgotten' && (origin !== 'generated' || keysMatter),
  )
