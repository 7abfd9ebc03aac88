// Puts what the engine saves into the form that a recipient opens.
import type { Engine, KeyForm } from '../../engines/seal/engine.ts'
import {
  addressedTo,
  compressionsFor,
  RECIPIENTS,
  type Recipient,
} from '../../formats/recipients.ts'
import { pyfhelContext } from '../../formats/wrappers/pyfhel.ts'
import { tensealContext, tensealVector } from '../../formats/wrappers/tenseal.ts'
import type { KeyKind, KeySet } from '../../model/keys.ts'
import { coeffBits, hasBatching, maxModulusBits, type Parameters } from '../../model/parameters.ts'
import type { Failure } from '../../model/results.ts'
import type { SaveOptions } from '../pipeline.ts'

export class FileWriter {
  readonly recipient: Recipient
  readonly form: KeyForm
  private readonly parameters: Parameters
  private readonly scale: number | null

  constructor(parameters: Parameters, options: SaveOptions) {
    const { compression, recipient = 'node-seal', seeded = false } = options
    const allowed = compressionsFor(recipient)
    this.recipient = recipient
    this.form = { compression: allowed.includes(compression) ? compression : allowed[0], seeded }
    this.parameters = parameters
    this.scale = parameters.scaleBits === null ? null : 2 ** parameters.scaleBits
  }

  /** Why the recipient could not work with these parameters, if that is so. */
  objection(): Failure | null {
    const { recipient, parameters } = this
    if (recipient.startsWith('tenseal') && parameters.scheme === 'bgv') {
      return { failure: 'TenSEAL has no BGV. Use scheme bfv, or save for seal-python or Pyfhel.' }
    }
    if (recipient !== 'pyfhel' && recipient !== 'tenseal') return null
    const { label } = RECIPIENTS[recipient]
    if (!hasBatching(parameters)) {
      return { failure: `${label} needs batching. Use a plain modulus such as "plain 20 bits".` }
    }
    if (recipient === 'pyfhel') return null
    const bits = coeffBits(parameters).reduce((a, b) => a + b)
    return bits > maxModulusBits(parameters.degree, 128)
      ? notInTenseal('insecure parameters')
      : null
  }

  parametersFile(engine: Engine): Uint8Array {
    const saved = addressedTo(this.recipient, engine.saveParameters(this.form.compression))
    if (this.recipient === 'pyfhel') return pyfhelContext(this.parameters, saved)
    if (this.recipient !== 'tenseal') return saved
    return tensealContext({ parameters: saved, scale: this.scale, keys: {} })
  }

  /** TenSEAL takes keys only in a context, so there the set's `available` public keys come along. */
  keyFile(
    engine: Engine,
    keySet: Pick<KeySet, 'name' | 'galoisSteps'>,
    kind: KeyKind,
    available: KeyKind[],
  ): Uint8Array {
    const { recipient, form, scale } = this
    const saved = (which: KeyKind): Uint8Array =>
      addressedTo(recipient, engine.saveKey(keySet.name, which, keySet.galoisSteps, form))
    if (recipient !== 'tenseal') return saved(kind)
    const open = available.filter((other) => other !== 'secretKey')
    const stored = kind === 'secretKey' ? open.filter((other) => other === 'publicKey') : open
    return tensealContext({
      parameters: addressedTo(recipient, engine.saveParameters('none')),
      scale,
      keys: Object.fromEntries(
        [...new Set([kind, ...stored])].map((which) => [which, saved(which)]),
      ),
      regenerate: open,
    })
  }

  /** `length` is how many of its slots hold values. */
  valueFile(
    saved: Uint8Array,
    kind: 'ciphertext' | 'plaintext',
    length: number,
  ): Uint8Array | Failure {
    const addressed = addressedTo(this.recipient, saved)
    if (this.recipient !== 'tenseal') return addressed
    return kind === 'ciphertext'
      ? tensealVector(addressed, length, this.scale)
      : notInTenseal('encoded plaintexts')
  }
}

const notInTenseal = (what: string): Failure => ({
  failure: `TenSEAL’s contexts and vectors have no ${what}. Save for ${RECIPIENTS['tenseal-sealapi'].label} instead.`,
})
