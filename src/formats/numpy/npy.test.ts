import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createFileReader } from '../reader.ts'
import { Archive } from '../workspace/archive.ts'
import { writeNpy } from './npy.ts'

// Written by NumPy: see ../samples/numpy/make.py.
const sample = readFileSync(new URL('../samples/numpy/arrays.npz', import.meta.url))
const read = (bytes, member = null) => createFileReader(new Map([['f', bytes]])).array('f', member)
const numbers = ({ values }) => Array.from(values, Number)

const types = ['i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'i8', 'u8', 'f2', 'f4', 'f8', 'c8', 'c16']
test.each([...types.flatMap((type) => [`little_${type}`, `big_${type}_by_columns`]), 'longdouble'])(
  '%s',
  (member) => {
    const array = read(sample, member)
    expect(array.shape).toEqual([2, 3, 2])
    expect(numbers(array)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])
  },
)

test.each([
  ['large', [2n ** 64n - 1n, 1n]],
  ['negative', [-(2n ** 63n), -3n]],
  ['halves', [-0.5, 2 ** -24, 1.25]],
  ['truths', [1n, 0n]],
  ['complex', [{ re: 1, im: -2 }]],
  ['scalar', [2.5]],
])('%s keeps its exact values', (member, values) => {
  expect([...read(sample, member).values]).toEqual(values)
})

test.each([
  ['objects', /pickle, which Sealpad never opens/],
  ['records', /named fields/],
  ['words', /holds text/],
  ['gap', /NaN at \[1, 0\]/],
  ['nothing', /without numbers/],
  ['scaler', /Did you mean "scalar"/],
  [null, /Name one of them/],
])('%s is refused', (member, message) => {
  expect(read(sample, member).message).toMatch(message)
})

test('a header that promises too much is refused by its shape alone', () => {
  const header = writeNpy([10_000, 10_000], new Float64Array())
  expect(read(header)).toMatchObject({ problem: 'limit' })
})

test('what is written comes back exactly', () => {
  for (const values of [
    [0.5, -1.25],
    [0.1, 1e300],
  ]) {
    const array = read(writeNpy([1, 2], Float64Array.from(values)))
    expect([array.shape, numbers(array)]).toEqual([[1, 2], values])
  }
})

test('a file that is cut is refused, and a changed one never throws', async () => {
  const whole = new Archive(sample).read('little_f4.npy')
  for (let end = 0; end < whole.length; end++)
    expect(read(whole.slice(0, end)).problem).toBe('bad-file')
  const change = fc.tuple(fc.nat(whole.length - 1), fc.nat(255))
  await fc.assert(
    fc.property(fc.array(change, { maxLength: 4 }), (changes) => {
      const array = read(changes.reduce((bytes, [at, byte]) => bytes.with(at, byte), whole))
      return 'problem' in array || array.values.length === array.shape.reduce((a, b) => a * b, 1)
    }),
    { seed: 1, numRuns: 500 },
  )
})
