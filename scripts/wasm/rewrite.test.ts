import { checkPrimeSync } from 'node:crypto'
import initializeStock from 'node-seal'
import { describe, expect, test } from 'vitest'
import { createInstance } from '../../src/engines/seal/instance.ts'
import { LINKS, VECTOR_SECTION } from '../../src/engines/seal/links.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { BUILDS, checkStock, readStockWasm } from './stock.ts'
import { SETTINGS, workout } from './workout.ts'

const stock = await initializeStock()
const instances = await Promise.all(
  BUILDS.flatMap((build) =>
    [true, false].map((vectors) => createInstance(nodeWasm, build, { vectors })),
  ),
)
const [vector, scalar] = instances.map(({ seal }) => seal)

test('both builds run with the vector arithmetic, and without it', () => {
  expect(instances.map(({ usesVectors }) => usesVectors)).toEqual([true, false, true, false])
})

test.each(SETTINGS)("$scheme at degree $degree gives stock node-seal's bytes", (setting) => {
  const expected = workout(stock, setting)
  for (const { seal } of instances) expect(workout(seal, setting)).toEqual(expected)
  // A special prime of 17 bits leaves nothing but noise, which must be the same noise.
  if (setting.bits.at(-1) > 17)
    expect(expected.slots).toEqual([expect.closeTo(72, 1), expect.closeTo(243, 1)])
})

function bfv(seal, primes, degree = 64) {
  const parameters = new seal.EncryptionParameters(seal.SchemeType.bfv)
  const moduli = new seal.VectorModulus()
  for (const prime of primes) moduli.push_back(new seal.Modulus(prime))
  parameters.setPolyModulusDegree(degree)
  parameters.setCoeffModulus(moduli)
  parameters.setPlainModulus(new seal.Modulus(2n ** 40n))
  return new seal.SEALContext(parameters, true, seal.SecLevelType.none)
}

describe("BFV's auxiliary primes", async () => {
  const [bytes] = WebAssembly.Module.customSections(await nodeWasm('throws'), VECTOR_SECTION)
  const memory = new WebAssembly.Memory({ initial: 1 })
  const words = new BigUint64Array(memory.buffer)
  let end = 0
  const calls = {
    ...Object.fromEntries(LINKS.map((name) => [name, () => 0])),
    malloc: (count) => (end += count + 8) - count,
    divide(at, divisor) {
      words[at / 8] = (words[at / 8] + (words[at / 8 + 1] << 64n)) % divisor
    },
  }
  const { instance } = await WebAssembly.instantiate(bytes, { env: { memory }, stock: calls })
  // SEAL takes at most 256 primes, and as many more may have to be passed over.
  const auxiliaries = Array.from({ length: 600 }, (_, at) => instance.exports.auxiliaryPrime(at))

  test('are primes of 50 bits', () => {
    const isFit = (p) => checkPrimeSync(p) && Math.log2(Number(p)) > 49.9 && p < 2n ** 50n
    expect(auxiliaries.filter((p) => !isFit(p))).toEqual([])
  })

  // The largest results come of coefficients near Q / 2, which is (q − 1) / 2 modulo every prime.
  test.each([
    ['the largest values', (q) => q / 2n],
    ['the largest words', (q) => q - 1n],
    ['both signs', (q, i) => q / 2n + BigInt(i % 2)],
  ])('give way to the same primes in a ciphertext, and hold %s', (_, word) => {
    const primes = auxiliaries.slice(0, 4)
    const results = [stock, vector].map((seal) => {
      const context = bfv(seal, primes)
      const cipher = new seal.Ciphertext()
      new seal.Encryptor(context, new seal.KeyGenerator(context).createPublicKey()).encryptZero(
        cipher,
      )
      const saved = Buffer.from(cipher.saveToArray(seal.ComprModeType.none))
      const count = 2 * 3 * 64
      for (let i = 0; i < count; i++)
        saved.writeBigUInt64LE(
          word(primes[Math.floor(i / 64) % 3], i),
          saved.length - 8 * (count - i),
        )
      cipher.loadFromArray(context, new Uint8Array(saved))
      const evaluator = new seal.Evaluator(context)
      return [1, 2, 3].map(() => {
        evaluator.squareInplace(cipher)
        return Buffer.from(cipher.saveToArray(seal.ComprModeType.none)).toString('hex')
      })
    })
    expect(results[1]).toEqual(results[0])
  })
})

test('what the vector arithmetic declines, SEAL refuses in its own words', () => {
  const primes = [1125899906826241n, 1125899906820097n, 1125899906732033n]
  const refusals = [scalar, vector].map((seal) => {
    const [context, other] = [bfv(seal, primes), bfv(seal, primes.slice(1))]
    const [keys, otherKeys] = [context, other].map((each) => new seal.KeyGenerator(each))
    const [evaluator, cipher] = [new seal.Evaluator(context), new seal.Ciphertext()]
    new seal.Encryptor(context, keys.createPublicKey()).encryptZero(cipher)
    const refusal = (call) => {
      try {
        call()
      } catch ({ message }) {
        return message
      }
    }
    for (let i = 0; i < 3; i++) evaluator.squareInplace(cipher)
    return [
      // 129 · 257 is 1 modulo 128, and no prime.
      bfv(seal, [129n * 257n, ...primes]).parametersSet(),
      refusal(() => evaluator.squareInplace(new seal.Ciphertext())),
      refusal(() => evaluator.squareInplace(cipher)),
      refusal(() => evaluator.relinearizeInplace(cipher, otherKeys.createRelinKeys())),
      refusal(
        () => evaluator.cipherTransformToNttInplace(cipher) ?? evaluator.squareInplace(cipher),
      ),
    ]
  })
  expect(refusals[1]).toEqual(refusals[0])
  expect(refusals[1]).toEqual([
    false,
    ...[/not valid/, /size/, /not valid/, /NTT form/].map((text) => expect.stringMatching(text)),
  ])
})

test.each(BUILDS)('the %s build is refused if one bit of it differs', (build) => {
  const changed = readStockWasm(build)
  changed[changed.length - 1] ^= 1
  expect(() => checkStock(changed, build)).toThrow('not the file of node-seal 7.0.0')
})
