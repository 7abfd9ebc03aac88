// node-seal 7, behind the few calls that differ between its versions.
import initialize from 'node-seal'
import type {
  BatchEncoder,
  Ciphertext,
  CKKSEncoder,
  MainModule,
  Plaintext,
  SEALContext,
} from 'node-seal'

export type {
  ClassHandle,
  Decryptor,
  Evaluator,
  GaloisKeys,
  PublicKey,
  RelinKeys,
  SecretKey,
  SerializableCiphertext,
  SerializableGaloisKeys,
  SerializableRelinKeys,
} from 'node-seal'

export let seal: MainModule = await initialize()

/** Every object of the old instance is void after this. */
export async function restartSeal(): Promise<void> {
  seal = await initialize()
}

export type Saveable = Pick<Ciphertext, 'saveToArray'>

type Loadable = Pick<Ciphertext, 'loadFromArray'>

type Kind = 'Ciphertext' | 'Plaintext' | 'SecretKey' | 'PublicKey' | 'RelinKeys' | 'GaloisKeys'

/** An empty object. */
export function create<K extends Kind>(kind: K): InstanceType<MainModule[K]> {
  return new seal[kind]() as InstanceType<MainModule[K]>
}

export function load<T extends Loadable>(object: T, context: SEALContext, bytes: Uint8Array): T {
  object.loadFromArray(context, bytes)
  return object
}

/** Uncompressed. */
export function save(object: Saveable): Uint8Array<ArrayBuffer> {
  return object.saveToArray(seal.ComprModeType.none).slice()
}

export function duplicate<T extends Ciphertext | Plaintext>(value: T): T {
  return value.copy() as T
}

export function isBlank(plaintext: Plaintext): boolean {
  return plaintext.isZero()
}

export function slotResidues(encoder: BatchEncoder, plaintext: Plaintext): BigUint64Array {
  return encoder.decodeBigUint64(plaintext)
}

export function slotReals(encoder: CKKSEncoder, plaintext: Plaintext): Float64Array {
  return encoder.decodeFloat64(plaintext)
}
