import type { WrittenSettings } from '../../language/settings.ts'
import { bitLength } from '../../math/modular.ts'
import { refuse, warning, type Diagnostic, type Span } from '../../model/diagnostic.ts'
import type { FileReader } from '../../model/files.ts'
import { MAIN_KEY_SET, type KeySource } from '../../model/keys.ts'
import {
  DEFAULT_MODULUS_BITS,
  MODULUS_SIZES,
  SAFE_MODULUS_BITS,
  securityBits,
  type PaillierFile,
  type PaillierKey,
  type PaillierKeySet,
  type PaillierReader,
} from '../../model/paillier.ts'
import type { KeySetSettings } from '../../model/settings.ts'

export interface Readers {
  paillier: PaillierReader
  others: FileReader
}

const PHRASES = { publicKey: 'a public key', secretKey: 'a secret key', ciphertext: 'ciphertexts' }

/** A Paillier file of one of these kinds; the first is the one that the line asks for. */
export function loadFile<Kind extends PaillierFile['kind']>(
  readers: Readers,
  { file, span }: { file: string; span: Span },
  ...kinds: Kind[]
): PaillierFile & { kind: Kind } {
  const content = readers.paillier(file)
  if (content === null) {
    const other = readers.others.parameters(file)
    // Such as an absent file, or a pickle.
    const isNamed =
      'problem' in other && /^There is no file|" is (a Python pickle|empty)/.test(other.message)
    const foreign = `"${file}" is not a Paillier file. Those are JSON, as python-paillier's pheutil writes them.`
    return refuse('bad-file', span, isNamed ? other.message : foreign)
  }
  if ('problem' in content) return refuse(content.problem, span, content.message)
  if (kinds.some((kind) => kind === content.kind)) return content as PaillierFile & { kind: Kind }
  return refuse(
    'bad-file',
    span,
    `"${file}" holds ${PHRASES[content.kind]}, not ${PHRASES[kinds[0]]}.`,
  )
}

function writtenBits({ modulusBits, spanOf }: WrittenSettings): number | null {
  const [least, most] = [MODULUS_SIZES[0], MODULUS_SIZES.at(-1)!]
  if (
    modulusBits === null ||
    (modulusBits >= least && modulusBits <= most && modulusBits % 2 === 0)
  )
    return modulusBits
  const message = `A Paillier modulus has an even number of bits from ${least} to ${most}, not ${modulusBits}.`
  return refuse('invalid-parameters', spanOf('modulus'), message)
}

function keySetFor(
  { name, files }: KeySetSettings,
  settings: WrittenSettings,
  readers: Readers,
): PaillierKeySet {
  const { parametersFile, spanOf } = settings
  // A public key is all the parameters that Paillier has.
  const asParameters = name === MAIN_KEY_SET &&
    parametersFile !== null && { file: parametersFile, span: spanOf('parameters') }
  const publicLines = [files.publicKey, asParameters].filter((line) => !!line)
  const secret = files.secretKey && loadFile(readers, files.secretKey, 'secretKey')
  const first = files.secretKey ?? publicLines.at(0)
  let loaded: PaillierKey | null = secret ?? null
  for (const line of publicLines) {
    const { n } = loadFile(readers, line, 'publicKey', 'secretKey')
    loaded ??= { kind: 'publicKey', n }
    if (n !== loaded.n)
      refuse(
        'wrong-key',
        line.span,
        `"${line.file}" and "${first!.file}" are of two different key pairs.`,
      )
  }
  const written = writtenBits(settings)
  const modulusBits = loaded ? bitLength(loaded.n) : (written ?? DEFAULT_MODULUS_BITS)
  if (written !== null && written !== modulusBits) {
    const message = `This modulus line contradicts "${first!.file}", which has ${modulusBits} bits. Remove one of the two.`
    refuse('wrong-parameters', spanOf('modulus'), message)
  }
  const from = (line: { file: string } | undefined, otherwise: KeySource): KeySource =>
    line ? { from: 'file', file: line.file } : otherwise
  const [nowhere, generated] = [{ from: 'nowhere' }, { from: 'generated' }] as const
  const sources = {
    secretKey: from(files.secretKey, loaded ? nowhere : generated),
    publicKey: from(publicLines.at(0), generated),
    relinKeys: nowhere,
    galoisKeys: nowhere,
  }
  return { name, sources, used: ['secretKey', 'publicKey'], galoisSteps: [], modulusBits, loaded }
}

export const keySetsFor = (settings: WrittenSettings, readers: Readers): PaillierKeySet[] =>
  settings.keySets.map((set) => keySetFor(set, settings, readers))

export function keyWarnings(keySets: PaillierKeySet[], settings: WrittenSettings): Diagnostic[] {
  const { security, spanOf, written } = settings
  return keySets.flatMap(({ modulusBits }, index) => {
    const { secretKey, publicKey } = settings.keySets[index].files
    const span = (secretKey ?? publicKey)?.span ?? spanOf('modulus')
    if (modulusBits < SAFE_MODULUS_BITS) {
      const message = `A modulus of ${modulusBits} bits is within reach of factoring. Use it to learn and to measure, never for real data; that takes ${SAFE_MODULUS_BITS} bits or more.`
      return [warning('insecure-parameters', span, message)]
    }
    if (!written.has('security') || security === 'none' || security <= securityBits(modulusBits))
      return []
    const message = `Under Paillier the modulus sets the security, and ${modulusBits} bits give about ${securityBits(modulusBits)}, not ${security}.`
    return [warning('insecure-parameters', spanOf('security'), message)]
  })
}
