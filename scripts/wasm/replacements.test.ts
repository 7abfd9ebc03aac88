import initializeAllows from 'node-seal/allows'
import initializeThrows from 'node-seal/throws'
import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createInstance } from '../../src/engines/seal/instance.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { functionBody } from './code-section.ts'
import {
  assemble,
  BUILDS,
  readStockWasm,
  replaceArithmetic,
  REPLACEMENTS,
  sha256,
} from './replacements.ts'

/** SEAL draws all its randomness from here, so two runs make the same keys and ciphertexts. */
function fixRandomness() {
  let state = 1
  const spy = vi.spyOn(crypto, 'getRandomValues').mockImplementation((bytes) => {
    for (let i = 0; i < bytes.length; i++) bytes[i] = state = (state * 48271) % 2147483647
    return bytes
  })
  onTestFinished(() => spy.mockRestore())
}

/** The hash of every object made on the way from keys to a decryption, and the first slots. */
function evaluate(seal, scheme, degree, bits) {
  fixRandomness()
  const ckks = scheme === 'ckks'
  const parameters = new seal.EncryptionParameters(seal.SchemeType[scheme])
  parameters.setPolyModulusDegree(degree)
  parameters.setCoeffModulus(seal.CoeffModulus.Create(degree, Int32Array.from(bits)))
  if (!ckks) parameters.setPlainModulus(seal.PlainModulus.Batching(degree, 20))
  const context = new seal.SEALContext(parameters, true, seal.SecLevelType.none)

  const hashes = {}
  const note = (name, object) => {
    hashes[name] = sha256(object.saveToArray(seal.ComprModeType.none))
    return object
  }
  const generator = new seal.KeyGenerator(context)
  const secretKey = note('secret key', generator.secretKey())
  const publicKey = note('public key', generator.createPublicKey())
  const relinKeys = note('relin keys', generator.createRelinKeys())
  const galoisKeys = note('Galois keys', generator.createGaloisKeysWithSteps(Int32Array.of(1)))

  const encoder = ckks ? new seal.CKKSEncoder(context) : new seal.BatchEncoder(context)
  const [plain, x] = [new seal.Plaintext(), new seal.Ciphertext()]
  if (ckks) encoder.encode(Float64Array.of(1, 2, 3), 2 ** 30, plain)
  else encoder.encode(BigInt64Array.of(1n, 2n, 3n), plain)
  note('encode', plain)
  const encryptor = new seal.Encryptor(context, publicKey, secretKey)
  const y = new seal.Ciphertext()
  encryptor.encrypt(plain, x)
  encryptor.encryptSymmetric(plain, y)
  note('encrypt', x)
  note('encryptSymmetric', y)

  const evaluator = new seal.Evaluator(context)
  const calls = [
    ['addInplace', y],
    ['addPlainInplace', plain],
    ['squareInplace'],
    ['relinearizeInplace', relinKeys],
    ['multiplyPlainInplace', plain],
    [ckks ? 'rotateVectorInplace' : 'rotateRowsInplace', 1, galoisKeys],
    [ckks ? 'rescaleToNextInplace' : 'cipherModSwitchToNextInplace'],
  ]
  for (const [name, ...operands] of calls) {
    evaluator[name](x, ...operands)
    note(name, x)
  }
  if (ckks) evaluator.cipherModSwitchToNextInplace(y)
  evaluator.multiplyInplace(y, ckks ? x : y.copy())
  note('multiply', y)
  new seal.Decryptor(context, secretKey).decrypt(x, plain)
  note('decrypt', plain)
  const slots = ckks ? encoder.decodeFloat64(plain) : encoder.decodeBigInt64(plain)
  return { hashes, slots: Array.from(slots.slice(0, 2), Number) }
}

describe.each(BUILDS)('the %s build', (build) => {
  test('holds the new functions', async () => {
    const built = readFileSync(new URL(import.meta.resolve(`#wasm/seal_${build}.wasm`)))
    for (const [file, positions] of Object.entries(REPLACEMENTS)) {
      const ours = await assemble(file)
      expect(positions.map((position) => sha256(functionBody(built, position[build])))).toEqual(
        positions.map((_, index) => sha256(functionBody(ours, index))),
      )
    }
  })

  // An odd and an even number of layers, with primes on both sides of 2^46.
  test.each(
    ['bfv', 'bgv', 'ckks'].flatMap((scheme) => [
      [scheme, 2048, [60, 40, 46, 47, 40, 60]],
      [scheme, 4096, [46, 59, 25, 46, 30, 46]],
    ]),
  )('gives the bytes of stock node-seal under %s at degree %i', async (...setting) => {
    const stock = await (build === 'throws' ? initializeThrows() : initializeAllows())
    const ours = evaluate((await createInstance(nodeWasm, build)).seal, ...setting)
    expect(ours).toEqual(evaluate(stock, ...setting))
    // (3x)² · x for x = 2 and 3
    expect(ours.slots).toEqual([expect.closeTo(72, 1), expect.closeTo(243, 1)])
  })

  test('is refused if one bit of it differs', async () => {
    const changed = readStockWasm(build)
    changed[changed.length - 1] ^= 1
    await expect(replaceArithmetic(changed, build)).rejects.toThrow(
      'not the file of node-seal 7.0.0',
    )
  })
})
