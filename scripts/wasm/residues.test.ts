import { describe, expect, test } from 'vitest'
import { dice } from '../../testing/dice.ts'
import { assemble } from './compile.ts'

const { exports } = (await WebAssembly.instantiate(await assemble('residues.wat'))).instance
const words = new BigUint64Array(exports.memory.buffer)
const [MODULUS, SCALAR, VALUES, OTHERS, ROOTS] = [0, 8, 2 ** 15, 2 ** 16, 2 ** 17]

const power = (x, k, q) => (k === 0n ? 1n : (power((x * x) % q, k / 2n, q) * (k % 2n ? x : 1n)) % q)
const reversed = (i, bits) => parseInt([...i.toString(2).padStart(bits, '0')].reverse().join(''), 2)
const withQuotient = (w, q) => [w, (w << 64n) / q]

/** The nearest prime that is 1 modulo 2^16, below or above a power of two. */
function primeBeside(bits, direction) {
  let q = 2n ** BigInt(bits) + 1n + (direction < 0 ? -65536n : 0n)
  while ([2n, 3n, 5n, 7n].some((base) => power(base, q - 1n, q) !== 1n))
    q += 65536n * BigInt(direction)
  return q
}

function rootOf(count, q) {
  for (let base = 2n; ; base++) {
    const root = power(base, (q - 1n) / BigInt(2 * count), q)
    if (power(root, BigInt(count), q) === q - 1n) return root
  }
}

function powersOf(root, count, q) {
  const powers = [1n]
  while (powers.length < count) powers.push((powers.at(-1) * root) % q)
  return powers
}

/** Values below 4q, as SEAL's lazy steps may hand over: the largest, then random ones. */
function samples(count, q) {
  const { between } = dice(count)
  const random = () => (BigInt(between(0, 2 ** 32 - 1)) * 4n * q) >> 32n
  const pool = Array.from({ length: 61 }, random)
  return [() => 4n * q - 1n, (i) => (i % 2 ? 4n * q - 1n : 0n), (i) => pool[(i * i) % 61]].map(
    (at) => Array.from({ length: count }, (_, i) => at(i)),
  )
}

// The smallest, both sides of the switch between the two methods, and the largest.
const PRIMES = [primeBeside(16, 1), primeBeside(46, -1), primeBeside(46, 1), primeBeside(61, -1)]

describe.each(PRIMES)('modulo %s', (q) => {
  test.each([1, 2, 3, 10, 15])('a transform of %i layers evaluates, and comes back', (layers) => {
    const count = 2 ** layers
    const root = rootOf(count, q)
    const forward = powersOf(root, count, q)
    const backward = powersOf(power(root, q - 2n, q), count, q)
    const tableOf = (at) => forward.flatMap((_, i) => withQuotient(at(i), q))
    const forwardTable = tableOf((i) => forward[reversed(i, layers)])
    const backwardTable = tableOf((i) => (i ? backward[reversed(i - 1, layers) + 1] : 1n))
    words.set([q], MODULUS)
    words.set(withQuotient(power(BigInt(count), q - 2n, q), q), SCALAR)
    const values = words.subarray(VALUES, VALUES + count)

    for (const coefficients of samples(count, q)) {
      values.set(coefficients)
      words.set(forwardTable, ROOTS)
      exports.transform(8 * MODULUS, 8 * VALUES, layers, 8 * ROOTS)
      for (const place of new Set([0, 1, count >> 1, count - 1])) {
        const x = power(root, BigInt(2 * reversed(place, layers) + 1), q)
        expect(values[place]).toBe(coefficients.reduceRight((sum, c) => (sum * x + c) % q, 0n))
      }
      values.set(values.map((value) => value + 3n * q))
      words.set(backwardTable, ROOTS)
      exports.transformBack(8 * MODULUS, 8 * VALUES, layers, 8 * ROOTS, 8 * SCALAR)
      expect(coefficients.findIndex((c, i) => values[i] !== c % q)).toBe(-1)
    }
  })

  test('products agree with BigInt', () => {
    const edges = [0n, 1n, q >> 1n, q - 1n, q, q + 1n, 2n * q - 1n, 3n * q, 4n * q - 1n]
    const operands = [...edges, ...new Set(samples(61, q)[2])]
    const pairs = operands.flatMap((a) => operands.map((b) => [a, b]))
    const ratio = 2n ** 128n / q
    words.set([q, BigInt.asUintN(64, ratio), ratio >> 64n], MODULUS)
    words.set(
      pairs.map(([a]) => a),
      VALUES,
    )
    words.set(
      pairs.map(([, b]) => b),
      OTHERS,
    )
    exports.multiply(8 * VALUES, 8 * OTHERS, pairs.length, 8 * MODULUS, 8 * VALUES)
    expect([...words.subarray(VALUES, VALUES + pairs.length)]).toEqual(
      pairs.map(([a, b]) => (a * b) % q),
    )
  })
})
