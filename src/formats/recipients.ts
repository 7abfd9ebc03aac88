import { COMPRESSIONS, type Compression } from '../model/files.ts'
import { Cursor } from './seal/cursor.ts'
import { OWN_VERSION, withVersion, type Version } from './seal/header.ts'
import { readLayout } from './seal/layouts.ts'

interface RecipientInfo {
  label: string
  /** What every header must say for it. */
  version: Version
  /** The best first. Inner headers cannot be rewritten in a file that SEAL has compressed. */
  compressions: readonly Compression[]
  /** One sentence on how it opens the files. */
  help: string
}

/** The libraries that a download can be for. Builds of SEAL refuse each other's version byte. */
export const RECIPIENTS = {
  'node-seal': {
    label: 'node-seal or Sealpad',
    version: OWN_VERSION,
    compressions: COMPRESSIONS,
    help: 'Opens in node-seal 5.1 and 7.',
  },
  cpp: {
    label: 'C++ SEAL 4.1',
    version: OWN_VERSION,
    compressions: COMPRESSIONS,
    help: 'Opens with load. A compressed file needs a build of SEAL with that compression.',
  },
  'seal-python': {
    label: 'seal-python',
    version: [4, 4],
    compressions: ['none'],
    help: 'Written as SEAL 4.4, uncompressed. Opens with load.',
  },
  pyfhel: {
    label: 'Pyfhel',
    version: OWN_VERSION,
    compressions: COMPRESSIONS,
    help: 'Parameters open with load_context. Pyfhel needs the public key loaded even to decrypt.',
  },
  tenseal: {
    label: 'TenSEAL',
    version: [4, 3],
    compressions: ['none'],
    help: 'Parameters and keys come as one context, for context_from; a ciphertext comes as a vector.',
  },
  'tenseal-sealapi': {
    label: 'TenSEAL’s sealapi',
    version: [4, 3],
    compressions: ['none'],
    help: 'Written as SEAL 4.3, uncompressed. Opens with load in tenseal.sealapi.',
  },
} as const satisfies Record<string, RecipientInfo>

export type Recipient = keyof typeof RECIPIENTS

export const compressionsFor = (recipient: Recipient): readonly Compression[] =>
  RECIPIENTS[recipient].compressions

/** An object that this build of SEAL saved, with the recipient's version in every header. */
export function addressedTo(recipient: Recipient, saved: Uint8Array): Uint8Array {
  const { version } = RECIPIENTS[recipient]
  if (version === OWN_VERSION) return saved
  const cursor = new Cursor(saved)
  readLayout(saved, cursor)
  return withVersion(saved, cursor.headers, version)
}
