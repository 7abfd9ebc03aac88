// node-seal 5, behind the few calls that differ between its versions.
import initialize from 'node-seal'

/** What this file needs of version 5, whose own types are not installed here. */
interface Instance {
  ComprModeType: { none: unknown }
}

interface Handle {
  saveArray(mode: unknown): Uint8Array
  loadArray(context: unknown, bytes: Uint8Array): void
  copy(source: Handle): void
  /** Only a plaintext has it. */
  coeffCount?: number
}

interface Encoder {
  decodeBigInt(plaintext: Handle, signed: boolean): BigUint64Array
  decode(plaintext: Handle): Float64Array
}

export let seal: Instance = await initialize()

/** Every object of the old instance is void after this. */
export async function restartSeal(): Promise<void> {
  seal = await initialize()
}

/** An empty object. */
export function create(kind: string): Handle {
  return Reflect.get(seal, kind.replace('text', 'Text'))()
}

export function load(object: Handle, context: unknown, bytes: Uint8Array): Handle {
  try {
    object.loadArray(context, bytes)
  } catch (problem) {
    // Node prints the line that an error comes from, and in this library that is a megabyte.
    throw new Error((problem as Error).message)
  }
  return object
}

/** Uncompressed. */
export function save(object: Handle): Uint8Array {
  return object.saveArray(seal.ComprModeType.none).slice()
}

export function duplicate(value: Handle): Handle {
  const copy = create('coeffCount' in value ? 'Plaintext' : 'Ciphertext')
  copy.copy(value)
  return copy
}

export function isBlank(plaintext: { isZero: boolean }): boolean {
  return plaintext.isZero
}

export function slotResidues(encoder: Encoder, plaintext: Handle): BigUint64Array {
  return encoder.decodeBigInt(plaintext, false)
}

export function slotReals(encoder: Encoder, plaintext: Handle): Float64Array {
  return encoder.decode(plaintext)
}
