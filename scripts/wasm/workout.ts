// Takes an instance of SEAL through every call that Sealpad's arithmetic touches, with fixed
// randomness. The tests compare its hashes with stock node-seal's, under Node and in browsers.
import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex } from '@noble/hashes/utils.js'
import type { Ciphertext, MainModule } from 'node-seal'

export interface Setting {
  scheme: 'bfv' | 'bgv' | 'ckks'
  degree: number
  bits: number[]
  plainBits?: number
}

/** Odd and even numbers of layers; primes on both sides of 2^46 and of 2^50, where the methods change. */
export const SETTINGS: Setting[] = [
  ...(['bfv', 'bgv', 'ckks'] as const).flatMap((scheme) => [
    { scheme, degree: 512, bits: [60, 40, 46, 47, 51, 60] },
    { scheme, degree: 1024, bits: [50, 50, 25, 50, 30, 50] },
    { scheme, degree: 256, bits: [59, 60, 55, 60, 40, 17] },
  ]),
  { scheme: 'bfv', degree: 16, bits: Array<number>(14).fill(50), plainBits: 60 },
  { scheme: 'bgv', degree: 32, bits: Array<number>(14).fill(49), plainBits: 55 },
  { scheme: 'bfv', degree: 8, bits: [50, 50, 50, 50, 50] },
  { scheme: 'ckks', degree: 8192, bits: [50, 50, 50, 30, 50] },
]

/** SEAL draws all its randomness from here, so two runs make the same keys and ciphertexts. */
function withFixedRandomness<Result>(work: () => Result): Result {
  let state = 1
  const fixed = (bytes: Uint8Array): Uint8Array => {
    for (let i = 0; i < bytes.length; i++) bytes[i] = state = (state * 48271) % 2147483647
    return bytes
  }
  Object.defineProperty(crypto, 'getRandomValues', { value: fixed, configurable: true })
  try {
    return work()
  } finally {
    Reflect.deleteProperty(crypto, 'getRandomValues')
  }
}

export interface Workout {
  /** Of every object on the way from the keys to a decryption. */
  hashes: Record<string, string>
  /** (3x)² · x, for x = 2 and 3. */
  slots: number[]
}

export function workout(
  seal: MainModule,
  { scheme, degree, bits, plainBits = 20 }: Setting,
): Workout {
  const isCkks = scheme === 'ckks'
  const parameters = new seal.EncryptionParameters(seal.SchemeType[scheme])
  parameters.setPolyModulusDegree(degree)
  parameters.setCoeffModulus(seal.CoeffModulus.Create(degree, Int32Array.from(bits)))
  if (!isCkks) parameters.setPlainModulus(seal.PlainModulus.Batching(degree, plainBits))
  const context = new seal.SEALContext(parameters, true, seal.SecLevelType.none)
  const hashes: Record<string, string> = {}
  const note = <Saved extends Pick<Ciphertext, 'saveToArray'>>(
    name: string,
    object: Saved,
  ): Saved => {
    hashes[name] = bytesToHex(sha256(object.saveToArray(seal.ComprModeType.none) as Uint8Array))
    return object
  }

  return withFixedRandomness(() => {
    const generator = new seal.KeyGenerator(context)
    const secretKey = note('secret key', generator.secretKey())
    const publicKey = note('public key', generator.createPublicKey())
    const relinKeys = note('relin keys', generator.createRelinKeys())
    const galoisKeys = note('Galois keys', generator.createGaloisKeysWithSteps(Int32Array.of(1)))

    const [plain, scalar] = [new seal.Plaintext(), new seal.Plaintext()]
    const coder = isCkks ? new seal.CKKSEncoder(context) : new seal.BatchEncoder(context)
    if (coder instanceof seal.CKKSEncoder) {
      coder.encode(Float64Array.of(1, 2, 3), 2 ** 30, plain)
      coder.encode(new Float64Array(degree / 2).fill(-0.75), 2 ** 30, scalar)
    } else {
      coder.encode(BigInt64Array.of(1n, 2n, 3n), plain)
      coder.encode(new BigInt64Array(degree).fill(-3n), scalar)
    }
    note('encode', plain)
    note('encode a scalar', scalar)
    const encryptor = new seal.Encryptor(context, publicKey, secretKey)
    const [x, y, other] = [new seal.Ciphertext(), new seal.Ciphertext(), new seal.Ciphertext()]
    encryptor.encrypt(plain, x)
    encryptor.encryptSymmetric(plain, y)
    note('encrypt', x)
    note('encryptSymmetric', y)

    const evaluator = new seal.Evaluator(context)
    const onOther: Record<string, () => void> = {
      'a scalar product': () => evaluator.multiplyPlain(x, scalar, other),
      'sizes 2 and 2': () => evaluator.multiply(x, y, other),
      'sizes 3 and 2': () => evaluator.multiplyInplace(other, y),
    }
    for (const [name, call] of Object.entries(onOther)) {
      call()
      note(name, other)
    }
    const rotate = (): void =>
      isCkks
        ? evaluator.rotateVectorInplace(x, 1, galoisKeys)
        : evaluator.rotateRowsInplace(x, 1, galoisKeys)
    const onX: Record<string, () => void> = {
      add: () => evaluator.addInplace(x, y),
      addPlain: () => evaluator.addPlainInplace(x, plain),
      square: () => evaluator.squareInplace(x),
      relinearize: () => evaluator.relinearizeInplace(x, relinKeys),
      multiplyPlain: () => evaluator.multiplyPlainInplace(x, plain),
      'one level down': () =>
        isCkks ? evaluator.rescaleToNextInplace(x) : evaluator.cipherModSwitchToNextInplace(x),
      rotate,
    }
    for (const [name, call] of Object.entries(onX)) {
      call()
      note(name, x)
    }
    evaluator.cipherModSwitchToNextInplace(y)
    evaluator.multiplyInplace(y, isCkks ? x : y)
    note('multiply one level down', y)

    new seal.Decryptor(context, secretKey).decrypt(x, plain)
    note('decrypt', plain)
    const slots = (
      coder instanceof seal.CKKSEncoder ? coder.decodeFloat64(plain) : coder.decodeBigInt64(plain)
    ) as Float64Array | BigInt64Array
    return { hashes, slots: [Number(slots[0]), Number(slots[1])] }
  })
}
