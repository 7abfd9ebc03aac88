import { describe, expect, test } from 'vitest'
import { nodeWasm } from '../../engines/seal/node-wasm.ts'
import { findings } from './findings.ts'
import { measureRows } from './run.ts'
import { sealGroup } from './seal-rows.ts'
import { rowKey, rowsOf } from './selection.ts'
import { SUITES } from './suites.ts'

const tools = { wasm: nodeWasm, quick: true }
const suite = (id) => SUITES.find((other) => other.id === id)
const groupOf = (id, words) => suite(id).groups.find(({ parameters }) => parameters.includes(words))

/** Makes each call once, without timing it. */
async function checks(group, operations = group.rows.map((row) => row.operation)) {
  const trialOf = await group.open(tools)
  const entries = operations.map((operation) => {
    const trial = trialOf(operation)
    trial.prepare?.(1)
    trial.call(0)
    return [operation, trial.check()]
  })
  return Object.fromEntries(entries)
}

const notRight = (all) => Object.keys(all).filter((operation) => all[operation].verdict !== 'right')

test.each(SUITES)('the rows of $id have names of their own, and known references', (one) => {
  const keys = rowsOf(one).map(rowKey)
  expect(new Set(keys).size).toBe(keys.length)
  const cited = one.groups.flatMap(({ rows }) =>
    rows.flatMap((row) => Object.keys(row.published ?? {})),
  )
  expect(new Set(cited)).toEqual(new Set(one.references.map(({ id }) => id)))
})

describe('seal', () => {
  test.each(['BFV 2048', 'BGV 2048', 'CKKS 2048', 'BFV 4096', 'BGV 4096', 'CKKS 4096'])(
    'every call of %s gives the right values',
    async (name) => expect(notRight(await checks(groupOf('seal', name)))).toEqual([]),
  )

  test.each(['BFV', 'BGV', 'CKKS'])(
    '%s 1024 fails only in products, and says so',
    async (scheme) => {
      const all = await checks(groupOf('seal', `${scheme} 1024`))
      expect(notRight(all)).toEqual(Object.keys(all).filter((name) => /multiply|square/.test(name)))
      expect(all.multiply.verdict).toBe('wrong-as-expected')
    },
  )

  test('a published zero is left out', () => {
    const { published } = groupOf('seal', 'BFV 1024').rows.find((row) => row.operation === 'add')
    expect(published).toEqual({
      native: { microseconds: 3.42 },
      node: { microseconds: 13.8 },
      chrome: { microseconds: 10 },
      safari: { microseconds: 200 },
    })
  })
})

test('a wrong value that was not expected, or is not the wrapped one, is called wrong', async () => {
  const slots = Array(1024).fill(100).with(0, 99)
  const group = sealGroup({
    scheme: 'bfv',
    degree: 1024,
    plainBits: 14,
    quick: true,
    rows: [
      { operation: 'add', call: 'add' },
      { operation: 'noisy', call: 'multiply', failure: 'overflow' },
    ],
    operands: () => ({ x: slots, y: Array(1024).fill(6100), scale: 1, symmetric: true }),
  })
  expect(await checks(group)).toMatchObject({
    add: { verdict: 'wrong', note: `Value 0 is ${6199 - 12289}, not 6199.` },
    noisy: { verdict: 'wrong' },
  })
})

test('batch-8192 overflows 20 bits and fits 22', async () => {
  const operations = ['multiply', 'cube', 'sumSlots']
  expect(await checks(groupOf('batch-8192', '20-bit'), operations)).toMatchObject({
    multiply: { verdict: 'right' },
    cube: {
      verdict: 'wrong-as-expected',
      note: expect.stringContaining(`${1e6 - 1032193}, not 1000000`),
    },
    sumSlots: {
      verdict: 'wrong-as-expected',
      note: expect.stringContaining(`${819200 - 1032193}, not 819200`),
    },
  })
  expect(
    notRight(await checks(groupOf('batch-8192', '22-bit plain modulus, every'), operations)),
  ).toEqual([])
  expect(notRight(await checks(groupOf('batch-8192', 'CKKS')))).toEqual([])
})

describe('paillier-ckks', () => {
  test('Paillier is as exact as a double', async () => {
    const all = await checks(groupOf('paillier-ckks', 'Paillier 1024'))
    expect(notRight(all)).toEqual([])
    for (const { error } of Object.values(all)) expect(error).toBeLessThan(1e-15)
    expect(all.encrypt.bytes).toBe(256)
  })

  test('an overwritten scale is off by as much as the prime is from a power of two', async () => {
    const all = await checks(groupOf('paillier-ckks', 'CKKS 8192'))
    expect(notRight(all)).toEqual([])
    const offset = 2 ** 40 / 1099511480321 - 1
    for (const product of ['multiply', 'multiplyPlain']) {
      expect(all[`${product}, scale overwritten`].error).toBeGreaterThan(0.9 * offset)
      expect(all[`${product}, scale overwritten`].error).toBeLessThan(3 * offset)
    }
    expect(all.add.error).toBeLessThan(offset / 10)
    // Two polynomials, three primes, eight bytes a coefficient, and the headers.
    expect(all.encrypt.bytes).toBe(2 * 8192 * 3 * 8 + 113)
  })
})

test('a row that fails does not stop the next, which gets a new set-up', async () => {
  let openings = 0
  const trialOf = (operation) => ({
    call() {
      if (operation === 'bad') throw new Error('Out of memory.')
    },
    check: () => ({ verdict: 'right' }),
  })
  const group = {
    parameters: 'P',
    quick: true,
    rows: ['first', 'bad', 'last'].map((operation) => ({ operation })),
    open: async () => (openings++, trialOf),
  }
  const one = { id: 'test', groups: [group] }
  const events = await Array.fromAsync(measureRows(one, rowsOf(one), tools))
  const results = events.flatMap(({ result }) => (result ? (result.verdict ?? result.failure) : []))
  expect([results, openings]).toEqual([['right', 'Out of memory.', 'right'], 2])
})

test('the break-even points follow from the right rows alone', () => {
  const row = (parameters, operation, microseconds, more) => ({
    parameters,
    operation,
    microseconds,
    verdict: 'right',
    ...more,
  })
  const rows = [
    row('Paillier 3072', 'add', 55),
    row('BFV 4096', 'add', 118),
    row('Paillier 3072', 'encrypt', 1, { bytes: 768 }),
    row('BFV 4096', 'encrypt', 1, { bytes: 91_213 }),
    row('Paillier 3072', 'multiplyPlain', 1),
    row('BFV 4096', 'multiplyPlain', 1, { verdict: 'wrong' }),
  ]
  expect(findings('paillier-bfv', rows)).toEqual([
    'BFV adds more quickly from 3 values on.',
    'BFV is smaller from 119 values on.',
  ])
})
