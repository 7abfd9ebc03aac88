import type {
  BatchEncoder,
  Ciphertext,
  CKKSEncoder,
  Decryptor,
  Encryptor,
  GaloisKeys,
  KeyGenerator,
  Plaintext,
  RelinKeys,
} from 'node-seal'
import type { SealParameters } from '../../model/parameters.ts'
import { Context } from './context.ts'
import { createInstance, type WasmSource } from './instance.ts'
import { scoped } from './scope.ts'

/** What the encoders take and give. */
export type Packed = Float64Array | BigInt64Array

/**
 * A context and a set of keys for timing bare SEAL calls, with none of the engine's checks around
 * them. It has a wasm instance to itself, which goes when the rig does.
 */
export class Rig {
  readonly context: Context
  readonly generator: KeyGenerator
  readonly encryptor: Encryptor
  readonly decryptor: Decryptor
  readonly #encoder: BatchEncoder | CKKSEncoder
  readonly #galoisKeys = new Map<number, GaloisKeys>()
  #relinKeys: RelinKeys | undefined

  static async open(wasm: WasmSource, parameters: SealParameters): Promise<Rig> {
    return new Rig(new Context((await createInstance(wasm, 'throws')).seal, parameters))
  }

  private constructor(context: Context) {
    const { seal, native } = context
    this.context = context
    this.generator = new seal.KeyGenerator(native)
    const secretKey = this.generator.secretKey()
    this.encryptor = new seal.Encryptor(native, this.generator.createPublicKey(), secretKey)
    this.decryptor = new seal.Decryptor(native, secretKey)
    this.#encoder = this.isCkks ? new seal.CKKSEncoder(native) : new seal.BatchEncoder(native)
  }

  get isCkks(): boolean {
    return this.context.parameters.scheme === 'ckks'
  }

  get relinKeys(): RelinKeys {
    return (this.#relinKeys ??= this.generator.createRelinKeys())
  }

  /** Step 0 swaps the rows, or conjugates. */
  galoisKey(step: number): GaloisKeys {
    const key =
      this.#galoisKeys.get(step) ?? this.generator.createGaloisKeysWithSteps(Int32Array.of(step))
    this.#galoisKeys.set(step, key)
    return key
  }

  pack(values: readonly number[]): Packed {
    return this.isCkks ? Float64Array.from(values) : BigInt64Array.from(values, BigInt)
  }

  encode(values: Packed, scale: number, destination: Plaintext): void {
    const encoder = this.#encoder
    if ('decodeFloat64' in encoder) encoder.encode(values, scale, destination)
    else encoder.encode(values, destination)
  }

  decode(plaintext: Plaintext): Packed {
    const encoder = this.#encoder
    return (
      'decodeFloat64' in encoder
        ? encoder.decodeFloat64(plaintext)
        : encoder.decodeBigInt64(plaintext)
    ) as Packed
  }

  /** The slots of a plaintext, or of a ciphertext in either form. */
  read(object: Ciphertext | Plaintext, decryptor = this.decryptor): number[] {
    const { context } = this
    if (!context.isCiphertext(object))
      return Array.from<number | bigint, number>(this.decode(object), Number)
    return scoped((own) => {
      const ciphertext = own(object.copy())
      const needsNtt = context.parameters.scheme !== 'bfv'
      if (needsNtt && !object.isNttForm()) context.evaluator.cipherTransformToNttInplace(ciphertext)
      if (!needsNtt && object.isNttForm())
        context.evaluator.cipherTransformFromNttInplace(ciphertext)
      return this.read(own(context.plaintext((into) => decryptor.decrypt(ciphertext, into))))
    })
  }
}
