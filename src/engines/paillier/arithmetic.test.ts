import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { add, addPlain, decrypt, encrypt, multiplyPlain, rerandomize } from './arithmetic.ts'
import { generateKeyPair } from './keys.ts'

const { publicKey, privateKey } = generateKeyPair(256)

test('a key has exactly the bits asked for, and g = n + 1', () => {
  for (let round = 0; round < 20; round++) {
    const fractions: number[] = []
    const { n, g } = generateKeyPair(128, (_, fraction) => fractions.push(fraction)).publicKey
    expect([n.toString(2).length, g, fractions.slice(0, 2)]).toEqual([128, n + 1n, [0, 0.5]])
  }
})

test('signed integers add and multiply as they do in the clear', async () => {
  const integer = fc.bigInt({ min: -(2n ** 120n), max: 2n ** 120n })
  const property = fc.property(integer, integer, integer, integer, (a, b, k, c) => {
    const sum = add(publicKey, encrypt(publicKey, a), encrypt(publicKey, b))
    const result = addPlain(publicKey, multiplyPlain(publicKey, sum, k), c)
    const hidden = rerandomize(publicKey, result)
    expect(hidden).not.toBe(result)
    expect(decrypt(privateKey, hidden)).toBe((a + b) * k + c)
  })
  await fc.assert(property, { seed: 1, numRuns: 50 })
})

test('a sum past a third of the modulus has no value', () => {
  for (const edge of [publicKey.n / 3n - 1n, 1n - publicKey.n / 3n]) {
    const ciphertext = encrypt(publicKey, edge)
    expect(decrypt(privateKey, ciphertext)).toBe(edge)
    expect(decrypt(privateKey, add(publicKey, ciphertext, ciphertext))).toBeNull()
  }
})
