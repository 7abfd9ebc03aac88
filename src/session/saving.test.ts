import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { describeFile } from '../formats/describe.ts'
import { createFileReader } from '../formats/reader.ts'
import { exportResults } from './export.ts'
import { Session } from './session.ts'

const session = new Session(nodeWasm)
const sample = (name) => readFileSync(new URL(`../formats/samples/${name}`, import.meta.url))
const sourceOf = (program, files = {}) => ({ program, files: new Map(Object.entries(files)) })
const run = (program, files) => session.run(sourceOf(program, files))
const firstValues = ({ outputs }) => outputs[0].values.slice(0, 3)
const OPENING = 'secretKey load("key")\nsecret x = load("x")\noutput x'

describe('stored samples', () => {
  const own = Object.fromEntries(
    ['parameters', 'secret-key', 'public-key', 'galois-keys', 'x'].map((name) => [
      name,
      sample(`own/${name}.bin`),
    ]),
  )

  test('what --save wrote still opens', async () => {
    const result = await run(
      `parameters load("parameters")
       secretKey load("secret-key")
       publicKey load("public-key")
       galoisKeys load("galois-keys")
       secret x = load("x")
       output x`,
      own,
    )
    expect(firstValues(result)).toEqual([7n, -8n, 9n])
    expect(result.keySets[0].galoisSteps).toEqual([1])
  })

  test('so do the program and the results that were exported from it', async () => {
    const result = await run(String(sample('own/program.he')))
    expect(exportResults(result, 'csv')).toBe(`\ufeff${String(sample('own/results.csv'))}`)
    expect(JSON.parse(exportResults(result, 'json'))).toMatchObject(
      JSON.parse(sample('own/results.json')),
    )
  })

  test.each(['', 'scheme bfv', 'degree 2048\nplain 14 bits'])(
    'a key supplies what "%s" leaves out',
    async (settings) => {
      const result = await run(`${settings}\n${OPENING}`, { key: own['secret-key'], x: own.x })
      expect(firstValues(result)).toEqual([7n, -8n, 9n])
    },
  )

  test('a key overrules no written setting', async () => {
    const { diagnostics } = await run(`degree 4096\n${OPENING}`, {
      key: own['secret-key'],
      x: own.x,
    })
    expect(diagnostics[0]).toMatchObject({
      code: 'wrong-parameters',
      message: expect.stringMatching(/degree 2048.*the degree on line 1 differs/),
    })
  })

  test('a Pyfhel context gives its scale', () => {
    const reader = createFileReader(new Map([['f', sample('pyfhel/context.bin')]]))
    expect(reader.parameters('f')).toMatchObject({ scheme: 'ckks', degree: 4096, scaleBits: 30 })
  })
})

test('an unusual plain modulus is asked for, and then found by the hash', async () => {
  const source = sourceOf('scheme bfv\ndegree 2048\ncoeff [54]\nplain 1234\nsecret x = 5\noutput x')
  const { outputs } = await session.run(source)
  const save = (target) => session.save(source, target, { compression: 'none' })
  const files = {
    x: await save({ kind: 'step', step: outputs[0].steps[0] }),
    key: await save({ kind: 'secretKey', keySet: 'main' }),
  }
  expect((await run(OPENING, files)).diagnostics[0].message).toMatch(/no usual set/)
  expect(firstValues(await run(`plain 1234\n${OPENING}`, files))).toEqual([5n, 0n, 0n])
})

test('a ciphertext far down the chain gives away its parameters', async () => {
  const source = sourceOf(`scheme ckks\ndegree 8192\ncoeff [50, 30, 30, 30, 50]\nscale 30 bits
    secret x = 1\ny = modSwitchToNext(modSwitchToNext(x))\noutput y`)
  const { outputs, parameters } = await session.run(source)
  const saved = await session.save(
    source,
    { kind: 'step', step: outputs[0].steps[0] },
    { compression: 'zstd' },
  )
  expect(describeFile(saved)).toMatchObject({
    level: 1,
    madeWith: { scheme: 'ckks', primes: parameters.primes.slice(0, 2) },
  })
})

test('of all files for TenSEAL, only that of the secret key holds it', async () => {
  const source = sourceOf('scheme bfv\ndegree 4096\ncoeff default\ngalois [1]')
  const held = async (kind) => {
    const saved = await session.save(
      source,
      { kind, keySet: 'main' },
      { compression: 'zstd', recipient: 'tenseal' },
    )
    return describeFile(saved).objects.map((object) => object.kind)
  }
  for (const kind of ['publicKey', 'relinKeys', 'galoisKeys']) {
    expect(await held(kind)).toEqual(['parameters', 'publicKey', 'relinKeys', 'galoisKeys'])
  }
  expect(await held('secretKey')).toEqual(['parameters', 'secretKey', 'publicKey'])
})

test.each([
  ['tenseal', 'scheme bgv', /no BGV/],
  ['tenseal', 'scheme bfv\nsecurity none\ndegree 1024\ncoeff [50, 50]', /insecure/],
  ['pyfhel', 'scheme bfv\nplain 1024', /needs batching/],
])('%s is not sent what it cannot open: %s', async (recipient, program, message) => {
  const answer = await session.save(
    sourceOf(program),
    { kind: 'parameters' },
    { compression: 'none', recipient },
  )
  expect(answer.failure).toMatch(message)
})

test('in exported CSV, what a spreadsheet would change is marked as text', async () => {
  const result = await run(
    `scheme bfv\nplain 60 bits\nsecret mar1 = [-2, 12345678901234567]\npublic m = [[1, 2]]\noutput mar1, m`,
  )
  const csv = exportResults(result, 'csv')
  expect(
    csv
      .split('\r\n')
      .slice(1, 5)
      .map((row) => row.split(',').slice(0, 4).join()),
  ).toEqual(["'mar1,0,,-2", "'mar1,1,,'12345678901234567", 'm,0,0,1', 'm,0,1,2'])
  const reader = createFileReader(new Map([['f', Buffer.from(csv)]]))
  expect([...reader.table('f', 'value').values]).toEqual([-2n, 12345678901234567n, 1n, 2n])
})
