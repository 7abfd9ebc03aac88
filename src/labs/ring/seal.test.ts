import { expect, test } from 'vitest'
import { createInstance } from '../../engines/seal/instance.ts'
import { nodeWasm } from '../../engines/seal/node-wasm.ts'
import { plaintextCoefficients } from '../../formats/seal/coefficients.ts'
import { inBasis } from './bases.ts'
import { toPolynomial } from './polynomial.ts'
import { createRing } from './ring.ts'
import { uniformElement } from './samples.ts'
import { automorphism, orbits } from './slots.ts'

test.each([
  [4, 17],
  [8, 17],
  [4096, 1032193],
])('at N = %i and t = %i, SEAL encodes and rotates as the lab does', async (degree, t) => {
  const { seal } = await createInstance(nodeWasm, 'throws')
  const parameters = new seal.EncryptionParameters(seal.SchemeType.bfv)
  parameters.setPolyModulusDegree(degree)
  parameters.setCoeffModulus(seal.CoeffModulus.Create(degree, Int32Array.of(50, 50)))
  parameters.setPlainModulus(new seal.Modulus(BigInt(t)))
  const context = new seal.SEALContext(parameters, true, seal.SecLevelType.none)
  const keys = new seal.KeyGenerator(context)
  const encoder = new seal.BatchEncoder(context)
  const evaluator = new seal.Evaluator(context)
  const galoisKeys = keys.createGaloisKeys(Int32Array.of(0, 1))

  const ring = createRing(2 * degree, t)
  const a = inBasis(uniformElement(ring, 1), 'crt')
  const vector = orbits(ring, 3).flatMap((row) => row.map((i) => a.coefficients[ring.slotOf[i]]))
  const [plain, cipher, turned] = [
    new seal.Plaintext(),
    new seal.Ciphertext(),
    new seal.Ciphertext(),
  ]
  // SEAL drops a decryption's leading zeros.
  const textOf = (coefficients) => coefficients.join().replace(/(,0)+$/, '')
  const held = () => textOf(plaintextCoefficients(plain.saveToArray(seal.ComprModeType.none)))

  encoder.encode(BigInt64Array.from(vector, BigInt), plain)
  expect(held()).toBe(textOf(toPolynomial(a)))

  // A public key is multiplied by N digits of -1, 0 or 1. At N = 4 all are 0 once in 81 times,
  // and SEAL refuses to rotate what that gives.
  new seal.Encryptor(context, keys.createPublicKey(), keys.secretKey()).encryptSymmetric(
    plain,
    cipher,
  )
  const decryptor = new seal.Decryptor(context, keys.secretKey())
  evaluator.rotateRows(cipher, 1, galoisKeys, turned)
  decryptor.decrypt(turned, plain)
  expect(held()).toBe(textOf(toPolynomial(automorphism(a, 3))))
  evaluator.rotateColumns(cipher, galoisKeys, turned)
  decryptor.decrypt(turned, plain)
  expect(held()).toBe(textOf(toPolynomial(automorphism(a, ring.m - 1))))
})
