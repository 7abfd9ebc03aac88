import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { canRunSeal } from '../support.ts'
import { createInstance, HEAP_LIMIT_BYTES, OutOfMemoryError, SealError } from './instance.ts'
import { nodeWasm } from './node-wasm.ts'

async function bfv(build = 'throws', heapLimit = HEAP_LIMIT_BYTES) {
  const instance = await createInstance(nodeWasm, build, { heapLimitBytes: heapLimit })
  const { seal } = instance
  const parameters = new seal.EncryptionParameters(seal.SchemeType.bfv)
  parameters.setPolyModulusDegree(4096)
  parameters.setCoeffModulus(seal.CoeffModulus.BFVDefault(4096, seal.SecLevelType.tc128))
  parameters.setPlainModulus(seal.PlainModulus.Batching(4096, 20))
  const context = new seal.SEALContext(parameters, true, seal.SecLevelType.tc128)
  const keys = new seal.KeyGenerator(context)
  const encoder = new seal.BatchEncoder(context)
  const plain = new seal.Plaintext()
  const cipher = new seal.Ciphertext()
  encoder.encode(BigInt64Array.of(1n, 2n, 3n), plain)
  new seal.Encryptor(context, keys.createPublicKey()).encrypt(plain, cipher)
  const decrypt = (value) => {
    new seal.Decryptor(context, keys.secretKey()).decrypt(value, plain)
    return [...encoder.decodeBigInt64(plain).slice(0, 3)]
  }
  const evaluator = new seal.Evaluator(context)
  return { instance, seal, context, keys, cipher, evaluator, decrypt }
}

test('a context fetches its randomness in blocks, and a key never does', async () => {
  const { instance, seal, context } = await bfv()
  const parameters = context.keyContextData().parms()
  const fetches = vi.spyOn(crypto, 'getRandomValues')
  onTestFinished(() => fetches.mockRestore())
  const sizes = () => fetches.mock.calls.splice(0).map(([bytes]) => bytes.length)
  const again = instance.withoutSecrets(
    () => new seal.SEALContext(parameters, true, seal.SecLevelType.tc128),
  )
  expect([again.parametersSet(), new Set(sizes())]).toEqual([true, new Set([4096])])
  new seal.KeyGenerator(again).delete()
  // A seed of 512 bits, as SEAL asks for it.
  expect(sizes()).toEqual(Array(16).fill(4))
})

test('the feature test passes where SEAL runs', () => {
  expect(canRunSeal()).toBe(true)
})

test('both builds of node-seal have the same JavaScript', () => {
  const glue = (build) =>
    readFileSync(new URL(`./seal_${build}.js`, import.meta.resolve('node-seal')), 'utf8')
  expect(glue('allows').replaceAll('seal_allows', 'seal_throws') === glue('throws')).toBe(true)
})

test('only the allows build gives a transparent ciphertext', async () => {
  const subtract = ({ instance, seal, evaluator, cipher }) =>
    instance.guard(() => {
      const result = new seal.Ciphertext()
      evaluator.sub(cipher, cipher, result)
      return result.isTransparent()
    })
  const [throws, allows] = [await bfv('throws'), await bfv('allows')]
  expect(() => subtract(throws)).toThrow(
    new SealError('result ciphertext is transparent', 'std::logic_error'),
  )
  expect(subtract(allows)).toBe(true)
})

test('wasm that does not fit is refused, not awaited for ever', async () => {
  const empty = () => WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))
  await expect(createInstance(empty, 'throws')).rejects.toThrow()
})

describe('2,000 errors in a row leave the heap flat and SEAL working', () => {
  const text = 'A'.repeat(50_000)
  test.each([
    ['a failed check', (s, out) => s.evaluator.add(s.cipher, out, out)],
    ['a transparent result', (s, out) => s.evaluator.sub(s.cipher, s.cipher, out)],
    ['bad base64', (s, out) => out.loadFromBase64(s.context, text)],
    ['bad bytes', (s, out) => out.loadFromArray(s.context, new Uint8Array(50_000))],
  ])('%s', async (_name, fail) => {
    const session = await bfv()
    const { instance, seal } = session
    const failMany = (count) => {
      for (let i = 0; i < count; i++) {
        const out = new seal.Ciphertext()
        expect(() => instance.guard(() => fail(session, out))).toThrow(SealError)
        out.delete()
      }
    }
    failMany(10)
    const heap = instance.heapBytes()
    failMany(2000)
    expect(instance.heapBytes()).toBe(heap)
    expect(instance.broken).toBe(false)
    expect(session.decrypt(session.cipher)).toEqual([1n, 2n, 3n])
  })
})

test('running out of memory breaks the instance instead of hanging', async () => {
  const { instance, keys, cipher } = await bfv('throws', 48 * 2 ** 20)
  const fill = () => {
    try {
      for (;;) keys.createRelinKeys()
    } finally {
      cipher.delete()
      keys.delete()
    }
  }
  expect(() => instance.guard(fill)).toThrow(OutOfMemoryError)
  expect(instance.broken).toBe(true)
  expect(() => instance.guard(() => 1)).toThrow(OutOfMemoryError)
  const fresh = await bfv()
  expect(fresh.decrypt(fresh.cipher)).toEqual([1n, 2n, 3n])
})

test('a result computed after a swallowed failure is not returned', async () => {
  const { instance, seal, cipher } = await bfv('throws', 48 * 2 ** 20)
  const swallow = () => {
    expect(() => new seal.Plaintext(2 ** 24)).toThrow(OutOfMemoryError)
    return cipher.size()
  }
  expect(() => instance.guard(swallow)).toThrow(OutOfMemoryError)
})

test('a trap breaks the instance', async () => {
  const { instance, cipher } = await bfv()
  // Points the handle outside the heap.
  cipher.$$.ptr = 2 ** 31
  expect(() => instance.guard(() => cipher.size())).toThrow(WebAssembly.RuntimeError)
  expect(instance.broken).toBe(true)
})

test('an error of the caller passes through and breaks nothing', async () => {
  const { instance, evaluator } = await bfv()
  expect(() => instance.guard(() => evaluator.negateInplace('text'))).toThrow(/Cannot pass/)
  expect(instance.broken).toBe(false)
})
