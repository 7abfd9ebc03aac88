import type { Recipient } from '../formats/recipients.ts'
import type { Compression } from '../model/files.ts'
import type { KeyKind } from '../model/keys.ts'
import type { KeyParameters } from '../model/parameters.ts'

export type SaveTarget =
  | { kind: 'parameters' }
  /** Makes the key if it does not exist yet. `parameters` picks a key kept from earlier ones. */
  | { kind: KeyKind; keySet: string; parameters?: KeyParameters }
  /** A plaintext or ciphertext of the last run. */
  | { kind: 'step'; step: number }
  /** A data line that stays clear, encoded as a plaintext. */
  | { kind: 'variable'; name: string; line: number }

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
