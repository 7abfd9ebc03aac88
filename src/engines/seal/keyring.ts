import type {
  Decryptor,
  Encryptor,
  GaloisKeys,
  KeyGenerator,
  PublicKey,
  RelinKeys,
  SecretKey,
} from 'node-seal'
import { keyBytes } from '../../analysis/cost.ts'
import { mergeGaloisKeys } from '../../formats/seal/galois-keys.ts'
import type { KeyKind } from '../../model/keys.ts'
import type { Context, Saveable } from './context.ts'
import type { Deletable } from './scope.ts'
import type { Vault } from '../vault.ts'

export type KeyFiles = Partial<Record<KeyKind, Uint8Array>>

type Key = SecretKey | PublicKey | RelinKeys | GaloisKeys

let nextIdentity = 0

/** One key set in one context. Each key is loaded, restored or generated when first needed. */
export class Keyring {
  /** Differs between any two keyrings, so that cached ciphertexts can tell whose they are. */
  readonly identity = nextIdentity++
  readonly files: KeyFiles
  readonly hasSecretKey: boolean
  private readonly objects = new Map<string, Deletable>()
  private readonly context: Context
  private readonly name: string
  /** Null if the secret key is from a file: keys made from that must not mix with the set's own. */
  private readonly vault: Vault | null

  constructor(context: Context, name: string, files: KeyFiles, vault: Vault) {
    this.context = context
    this.name = name
    this.files = files
    const generated = Object.keys(files).length === 0
    this.hasSecretKey = generated || files.secretKey !== undefined
    this.vault = generated ? vault : null
  }

  private once<T extends Deletable>(slot: string, make: () => T): T {
    if (!this.objects.has(slot)) this.objects.set(slot, make())
    return this.objects.get(slot) as T
  }

  /** A key that cannot be had is left empty, so that SEAL says in its own words what it lacks. */
  private key<T extends Key>(
    kind: KeyKind,
    galoisStep: number | null,
    empty: () => T,
    generate: () => T,
  ): T {
    const { context, vault } = this
    return this.once(`${kind} ${galoisStep}`, () => {
      const { scheme, degree, primes, plainModulus } = context.parameters
      const address = {
        keySet: this.name,
        parameters: { scheme, degree, primes, plainModulus },
        kind,
        galoisStep,
      }
      const bytes = this.files[kind] ?? vault?.bytesOf(address)
      if (bytes) return context.load(empty(), bytes)
      if (!this.hasSecretKey) return empty()
      const key = generate()
      vault?.keep(address, keyBytes(context.parameters)[kind], () => context.save(key))
      return key
    })
  }

  private get generator(): KeyGenerator {
    const { seal, native } = this.context
    const { secretKey } = this
    return this.once('generator', () => new seal.KeyGenerator(native, secretKey))
  }

  get secretKey(): SecretKey {
    const { seal, native } = this.context
    const generate = (): SecretKey =>
      this.once('generator', () => new seal.KeyGenerator(native)).secretKey()
    return this.key('secretKey', null, () => new seal.SecretKey(), generate)
  }

  get publicKey(): PublicKey {
    return this.key(
      'publicKey',
      null,
      () => new this.context.seal.PublicKey(),
      () => this.generator.createPublicKey(),
    )
  }

  get relinKeys(): RelinKeys {
    return this.key(
      'relinKeys',
      null,
      () => new this.context.seal.RelinKeys(),
      () => this.generator.createRelinKeys(),
    )
  }

  /** Keys for these steps. Each is made by itself, so that one more step costs one more key. */
  galoisKeys(steps: readonly number[]): GaloisKeys {
    const { context } = this
    const empty = (): GaloisKeys => new context.seal.GaloisKeys()
    const generate = (): GaloisKeys =>
      this.generator.createGaloisKeysWithSteps(Int32Array.from(steps))
    if (this.files.galoisKeys || !this.hasSecretKey)
      return this.key('galoisKeys', null, empty, generate)
    if (steps.length === 1) return this.key('galoisKeys', steps[0], empty, generate)
    return this.once(`galoisKeys ${steps.join()}`, () =>
      steps.length === 0 ? generate() : context.load(empty(), this.mergedGaloisKeys(steps)),
    )
  }

  mergedGaloisKeys(steps: readonly number[]): Uint8Array {
    return mergeGaloisKeys(steps.map((step) => this.context.save(this.galoisKeys([step]))))
  }

  /** Frees Galois keys that these steps do not need; the vault keeps their bytes. */
  keepOnlyGaloisSteps(steps: readonly number[]): void {
    for (const [slot, object] of this.objects) {
      const held = /^galoisKeys (-?\d.*)/.exec(slot)?.[1].split(',').map(Number)
      if (!held || held.every((step) => steps.includes(step))) continue
      object.delete()
      this.objects.delete(slot)
    }
  }

  /** A new key from the same secret, which can only be saved. The caller deletes it. */
  seeded(kind: Exclude<KeyKind, 'secretKey'>, steps: readonly number[]): Saveable & Deletable {
    const { generator } = this
    if (kind === 'publicKey') return generator.createPublicKeySerializable()
    if (kind === 'relinKeys') return generator.createRelinKeysSerializable()
    return generator.createGaloisKeysSerializableWithSteps(Int32Array.from(steps))
  }

  single(kind: Exclude<KeyKind, 'galoisKeys'>): Saveable {
    return this[kind]
  }

  get encryptor(): Encryptor {
    const { seal, native } = this.context
    const { publicKey } = this
    return this.once('encryptor', () => new seal.Encryptor(native, publicKey))
  }

  /** node-seal wants a public key even here. */
  get symmetricEncryptor(): Encryptor {
    const { seal, native } = this.context
    const { publicKey, secretKey } = this
    return this.once('symmetric encryptor', () => new seal.Encryptor(native, publicKey, secretKey))
  }

  get decryptor(): Decryptor {
    const { seal, native } = this.context
    const { secretKey } = this
    return this.once('decryptor', () => new seal.Decryptor(native, secretKey))
  }

  delete(): void {
    for (const object of this.objects.values()) object.delete()
    this.objects.clear()
  }
}
