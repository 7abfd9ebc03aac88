import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { assemble } from './compile.ts'

const division = await assemble('division.wat')

describe('the division agrees with BigInt', async () => {
  const { exports } = (await WebAssembly.instantiate(division)).instance
  const words = new BigUint64Array(exports.memory.buffer)
  const agrees = (numerator, divisor) => {
    words.set([numerator, numerator >> 64n, -1n, -1n])
    exports.divide(0, divisor, 16)
    const [remainder, quotient] = [words[0] + (words[1] << 64n), words[2] + (words[3] << 64n)]
    return remainder === numerator % divisor && quotient === numerator / divisor
  }

  test('on every combination of extreme digits', () => {
    const digits = [0n, 1n, 2n, 0x7fffffffn, 0x80000000n, 0x80000001n, 0xfffffffen, 0xffffffffn]
    const pairs = digits.flatMap((high) => digits.map((low) => (high << 32n) + low))
    const numerators = pairs.flatMap((high) => pairs.map((low) => (high << 64n) + low))
    const wrong = pairs
      .slice(1)
      .flatMap((divisor) => numerators.filter((n) => !agrees(n, divisor)).map((n) => [n, divisor]))
    expect(wrong.slice(0, 3)).toEqual([])
  })

  const ofAnyLength = (bits) =>
    fc.integer({ min: 1, max: bits }).chain((n) => fc.bigInt(1n, 2n ** BigInt(n) - 1n))
  const settings = { seed: 1, numRuns: 20_000 }

  test('on random numbers of every length', async () => {
    await fc.assert(
      fc.property(ofAnyLength(128), ofAnyLength(64), (numerator, divisor) =>
        agrees(numerator, divisor),
      ),
      settings,
    )
  })

  test('on multiples of 2^64, as in the tables of the transforms', async () => {
    await fc.assert(
      fc.property(ofAnyLength(64), ofAnyLength(64), (high, divisor) =>
        [high, high % divisor, divisor - 1n, divisor / 2n].every((w) => agrees(w << 64n, divisor)),
      ),
      settings,
    )
  })

  test('beside exact multiples, where a guessed digit is too large', async () => {
    await fc.assert(
      fc.property(ofAnyLength(64), ofAnyLength(64), (quotient, divisor) =>
        [-1n, 0n, 1n].every((offset) => agrees(quotient * divisor + offset, divisor)),
      ),
      settings,
    )
  })
})
