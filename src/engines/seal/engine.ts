import type { Ciphertext, Plaintext } from 'node-seal'
import { galoisKeysFor } from '../../analysis/key-checks.ts'
import { ciphertextCoefficients } from '../../formats/seal/coefficients.ts'
import type { Scalar } from '../../math/scalar.ts'
import type { Compression } from '../../model/files.ts'
import { KEY_LABELS, type KeyKind, type KeySet } from '../../model/keys.ts'
import { hasSpecialPrime, modulusBitsAtLevel, type SealParameters } from '../../model/parameters.ts'
import type { Data, State, Step } from '../../model/plan.ts'
import { firstSlots, type Reading } from '../../model/values.ts'
import { CALLS, type Call, type Held } from './calls.ts'
import { Coder } from './coder.ts'
import { Context } from './context.ts'
import type { SealInstance } from './instance.ts'
import { Keyring, type KeyFiles } from './keyring.ts'
import { scoped, type Own } from './scope.ts'
import type { Vault } from '../vault.ts'

export type { Held, KeyFiles }

export interface ReadOptions {
  reading: Reading
  complex: boolean
  /** CKKS: read on the lowest level that holds values up to this, which is much quicker. */
  upTo?: number
}

export interface KeyForm {
  compression: Compression
  seeded: boolean
}

const isClear = (held: Held): held is Data => 'values' in held

/**
 * SEAL for one set of parameters. It has a wasm instance to itself, because SEAL's memory pool
 * never shrinks: dropping the instance is what gives the memory back. Refused calls throw SealError.
 */
export class Engine {
  private readonly instance: SealInstance
  private readonly context: Context
  private readonly coder: Coder
  private readonly vault: Vault
  private readonly keyrings = new Map<string, Keyring>()

  constructor(instance: SealInstance, parameters: SealParameters, vault: Vault) {
    this.instance = instance
    this.context = instance.withoutSecrets(() => new Context(instance.seal, parameters))
    this.coder = new Coder(this.context)
    this.vault = vault
  }

  /** Deletes the keys and the context, and hands back the instance. Free the values first. */
  close(): SealInstance {
    for (const name of [...this.keyrings.keys()]) this.dropKeySet(name)
    this.context.delete()
    return this.instance
  }

  get broken(): boolean {
    return this.instance.broken
  }

  heapBytes(): number {
    return this.instance.heapBytes()
  }

  /** Says which of a set's keys come from files. Its keys stay as they are while that is the same. */
  useKeySet(name: string, files: KeyFiles, galoisSteps: readonly number[]): void {
    const known = this.keyrings.get(name)?.files
    const kinds = Object.keys({ ...known, ...files }) as KeyKind[]
    if (!known || kinds.some((kind) => known[kind] !== files[kind])) {
      this.dropKeySet(name)
      this.keyrings.set(name, new Keyring(this.context, name, files, this.vault))
    }
    this.keys(name).keepOnlyGaloisSteps(galoisSteps)
  }

  dropKeySet(name: string): void {
    this.keyrings.get(name)?.delete()
    this.keyrings.delete(name)
  }

  private keys(name: string): Keyring {
    return this.keyrings.get(name)!
  }

  keyIdentity(keySet: string): number {
    return this.keys(keySet).identity
  }

  hasSecretKey(keySet: string): boolean {
    return this.keys(keySet).hasSecretKey
  }

  /** Has the keys ready that the sets use, so that making them is not counted in a step's time. */
  prepareKeys(
    keySets: readonly KeySet[],
    onProgress: (label: string, fraction: number) => void,
  ): void {
    // Without a special prime there are no switching keys; the step that wants one says so.
    const possible = (kind: KeyKind): boolean =>
      kind === 'secretKey' || kind === 'publicKey' || hasSpecialPrime(this.context.parameters)
    const tasks = keySets.flatMap(({ name, used, galoisSteps }) => {
      const keys = this.keys(name)
      return used.filter(possible).flatMap((kind): [string, () => unknown][] => {
        if (kind === 'galoisKeys') {
          return galoisSteps.map((step, i) => [
            `Galois key ${i + 1} of ${galoisSteps.length}`,
            () => keys.galoisKeys([step]),
          ])
        }
        // Encrypting with the secret key takes the public key too.
        const make = (): unknown => [keys.single(kind), kind === 'secretKey' && keys.publicKey]
        return [[`The ${KEY_LABELS[kind]}`, make]]
      })
    })
    tasks.forEach(([label, make], i) => {
      onProgress(label, i / tasks.length)
      this.instance.guard(make)
    })
  }

  call(step: Step, [a, b]: Held[], galoisSteps: readonly number[]): Held {
    const { context, coder } = this
    const keys = this.keys(step.keySet)
    const call = { step, a, b, context, evaluator: context.evaluator, coder, keys } as Call
    call.galoisKeys = () =>
      keys.galoisKeys(galoisKeysFor(step, galoisSteps, context.parameters.degree) ?? [])
    return this.instance.guard(() => CALLS[step.op](call))
  }

  encode(data: Data, scale: number): Held {
    return this.instance.guard(() => this.coder.encode(data, scale))
  }

  free(held: Held): void {
    if (!isClear(held)) held.delete()
  }

  stateOf(held: Held): State {
    return isClear(held)
      ? { level: null, size: 1, scale: 1, ntt: false }
      : this.context.stateOf(held)
  }

  /** Decrypts and decodes as a user would, so that SEAL refuses what it would refuse them. */
  open(held: Held, keySet: string, { reading, complex }: ReadOptions): Scalar[] {
    if (isClear(held)) return [...held.values]
    return this.instance.guard(() =>
      scoped((own) => this.coder.decode(this.decrypted(held, keySet, own), reading, complex)),
    )
  }

  /** What a value holds, in whatever form it is. Null for a plaintext that cannot be read back. */
  measure(
    held: Held,
    keySet: string,
    options: ReadOptions,
  ): { values: Scalar[]; noiseBudget: number | null } | null {
    if (isClear(held)) return { values: firstSlots(held, held.values.length, 0), noiseBudget: null }
    const { context } = this
    const isCkks = context.parameters.scheme === 'ckks'
    if (!context.isCiphertext(held) && held.isNttForm() !== isCkks) return null
    return this.instance.guard(() =>
      scoped((own) => {
        const usual = context.isCiphertext(held) ? this.inUsualForm(held, own) : held
        const plain = this.decrypted(
          isCkks ? this.lowered(usual, options.upTo, own) : usual,
          keySet,
          own,
        )
        const noiseBudget =
          !isCkks && context.isCiphertext(usual)
            ? this.keys(keySet).decryptor.invariantNoiseBudget(usual)
            : null
        return { values: this.coder.decode(plain, options.reading, options.complex), noiseBudget }
      }),
    )
  }

  private decrypted(object: Ciphertext | Plaintext, keySet: string, own: Own): Plaintext {
    if (!this.context.isCiphertext(object)) return object
    return own(
      this.context.plaintext((plain) => this.keys(keySet).decryptor.decrypt(object, plain)),
    )
  }

  private inUsualForm(cipher: Ciphertext, own: Own): Ciphertext {
    const { context } = this
    if (cipher.isNttForm() === (context.parameters.scheme !== 'bfv')) return cipher
    const transform = cipher.isNttForm() ? 'cipherTransformFromNtt' : 'cipherTransformToNtt'
    return own(context.ciphertext((to) => context.evaluator[transform](cipher, to)))
  }

  private lowered(
    object: Ciphertext | Plaintext,
    upTo: number | undefined,
    own: Own,
  ): Ciphertext | Plaintext {
    const { context } = this
    const { level: from, scale } = context.stateOf(object)
    const needed = Math.log2(Math.max(1, upTo ?? Infinity)) + Math.log2(scale) + 4
    let level = 0
    while (level < from! && modulusBitsAtLevel(context.parameters, level) < needed) level++
    if (level === from) return object
    const id = context.parmsIds[level]
    if (context.isCiphertext(object))
      return own(context.ciphertext((to) => context.evaluator.cipherModSwitchTo(object, id, to)))
    return own(context.plaintext((to) => context.evaluator.plainModSwitchTo(object, id, to)))
  }

  /** The start of a ciphertext's first polynomial, modulo the first prime. */
  firstCoefficients(held: Held, count: number): bigint[] | null {
    if (isClear(held) || !this.context.isCiphertext(held)) return null
    return Array.from(ciphertextCoefficients(this.save(held, 'none')).subarray(0, count))
  }

  save(held: Held, compression: Compression): Uint8Array {
    if (isClear(held)) throw new TypeError('Decoded numbers are no SEAL object.')
    return this.instance.guard(() => this.context.save(held, compression))
  }

  /** A new encryption of `plain` with the secret key, saved with a seed in place of its random half. */
  saveSeededEncryption(plain: Held, keySet: string, compression: Compression): Uint8Array {
    return this.instance.guard(() =>
      scoped((own) => {
        const { symmetricEncryptor } = this.keys(keySet)
        const cipher = own(symmetricEncryptor.encryptSymmetricSerializable(plain as Plaintext))
        return this.context.save(cipher, compression)
      }),
    )
  }

  saveParameters(compression: Compression): Uint8Array {
    return this.instance.guard(() => this.context.save(this.context.nativeParameters, compression))
  }

  saveKey(
    keySet: string,
    kind: KeyKind,
    galoisSteps: readonly number[],
    { compression, seeded }: KeyForm,
  ): Uint8Array {
    const { context } = this
    const keys = this.keys(keySet)
    return this.instance.guard(() => {
      if (seeded && kind !== 'secretKey' && keys.hasSecretKey && !keys.files[kind]) {
        return scoped((own) => context.save(own(keys.seeded(kind, galoisSteps)), compression))
      }
      if (kind !== 'galoisKeys') return context.save(keys.single(kind), compression)
      if (keys.files.galoisKeys || galoisSteps.length < 2)
        return context.save(keys.galoisKeys(galoisSteps), compression)
      const merged = keys.mergedGaloisKeys(galoisSteps)
      if (compression === 'none') return merged
      return scoped((own) =>
        context.save(own(context.load(new context.seal.GaloisKeys(), merged)), compression),
      )
    })
  }
}
