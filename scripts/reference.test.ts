import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { FUNCTIONS } from '../src/functions/table.ts'
import { run } from '../testing/programs.ts'
import { reference, REFERENCE_PATH } from './reference.ts'

test('the reference is up to date; `npm run reference` rewrites it', async () => {
  expect(readFileSync(REFERENCE_PATH, 'utf8')).toBe(await reference())
})

const SAMPLES = {
  x: 'x',
  y: '[3, 4]',
  'y...': 'x',
  k: '1',
  size: '[1, 2]',
  kernel: '[1, 2]',
  coefficients: '[0, 1, 2]',
  shape: '[1, 2]',
  low: '0',
  high: '9',
  'c...': 'x',
  condition: '[1, 0]',
  a: 'x',
  b: '5',
  values: 'x',
  keys: '[7, 8]',
  groups: '[7, 8]',
  list: '[1, 5]',
  edges: '[0, 1, 2]',
  marks: '[1, 0]',
}

test('it names Paillier beside just the functions that compute under it', async () => {
  const computing = Object.entries(FUNCTIONS).filter(([, { group }]) => group !== 'Data')
  for (const [name, { operands, schemes }] of computing) {
    const given = operands
      .filter((it) => !it.endsWith('?'))
      .map((it) => (name.endsWith('pool') && it === 'x' ? 'reshape(x, [1, 2])' : SAMPLES[it]))
    const call = `${name}(${given.join(', ')})`
    const { ok } = await run(
      `scheme paillier\nmodulus 1024 bits\nsecret x = [1, 2]\ny = ${call}\noutput y`,
    )
    expect(ok, call).toBe(schemes.includes('paillier'))
  }
})
