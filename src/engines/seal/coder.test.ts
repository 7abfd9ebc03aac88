import { expect, test } from 'vitest'
import { createPrimes } from '../../model/moduli.ts'
import { Coder } from './coder.ts'
import { Context } from './context.ts'
import { createInstance } from './instance.ts'
import { nodeWasm } from './node-wasm.ts'

const { seal } = await createInstance(nodeWasm, 'throws')
const primes = createPrimes(2048, [50, 40, 40, 50])
const context = new Context(seal, { scheme: 'ckks', degree: 2048, primes, plainModulus: null })
const encoder = new seal.CKKSEncoder(context.native)

test.each([
  [Math.PI, 2 ** 40, 2],
  [-0.4, 2 ** 30.3, 1],
  [-2.5, 1, 0],
  [0, 2 ** 20, 0],
  [12_345.678, 2 ** 80, 2],
])('the constant %d has the bytes that SEAL encodes it to', (value, scale, level) => {
  const theirs = context.plaintext((plain) => {
    encoder.encode(new Float64Array(1024).fill(value), scale, plain)
    context.evaluator.plainModSwitchToInplace(plain, context.parmsIds[level])
  })
  const ours = new Coder(context).encode(
    { values: [value], period: 1, reading: 'slots' },
    scale,
    level,
  )
  expect(Buffer.compare(context.save(ours), context.save(theirs))).toBe(0)
})

test('a constant that does not fit is refused by SEAL', () => {
  const data = { values: [1e30], period: 1, reading: 'slots' }
  expect(() => new Coder(context).encode(data, 2 ** 40, 2)).toThrow('too large')
})
