import { describe, expect, test } from 'vitest'
import {
  BFV,
  CKKS,
  compiled,
  firstError,
  run,
  session,
  source,
  valuesOf,
} from '../../testing/programs.ts'
import { followFixes } from '../fixes/follow.ts'

const SMALL = 'scheme ckks\ndegree 4096\ncoeff [40, 20, 40]\nscale 20 bits\n'

function expectClose(values, expected, share = 2 ** -10) {
  expect(values).toHaveLength(expected.length)
  expected.forEach((x, i) =>
    expect(Math.abs(values[i] - x)).toBeLessThanOrEqual(share * Math.abs(x)),
  )
}

describe('each value is held to its own magnitude', () => {
  test.each([
    ['scheme ckks\nsecret x = [0.0001, 0.0002, 0.0003]\ny = variance(x)', [2e-8 / 3], 2 ** -8],
    ['scheme ckks\nsecret x = [2e-9, 3e-9]\ny = x * x', [4e-18, 9e-18], 2 ** -8],
    ['scheme ckks\nsecret x = [1, 1e9]\ny = x * 3', [3, 3e9]],
    [
      'scheme paillier\nmodulus 1024 bits\nsecret x = [1e-9, 2e-9]\ny = x * 2',
      [2e-9, 4e-9],
      2 ** -8,
    ],
    [
      'scheme paillier\nmodulus 1024 bits\nsecret x = [3, 4]\ny = x * 1e-30',
      [3e-30, 4e-30],
      2 ** -9,
    ],
  ])('%s', async (lines, expected, share) => {
    const result = await run(`${lines}\noutput y`)
    expect(result.outputs[0].verdict).toBe('right')
    expectClose(valuesOf(result, 'y'), expected, share)
  })

  test('where no parameters suit the whole range, the data at hand decides', async () => {
    const program = (data) => `scheme ckks\nsecret x = ${data} in 0..1e9\ny = x * x\noutput y`
    const large = await run(program('[3e8, 1e9]'))
    expectClose(valuesOf(large, 'y'), [9e16, 1e18])
    expect(large.diagnostics).toMatchObject([{ code: 'precision-lost', severity: 'warning' }])
    const mixed = await run(program('[0.5, 1e9]'))
    expect(mixed.outputs[0].verdict).toBe('wrong')
    expect(mixed.diagnostics[0].message).toMatch(/^Value 1 of y should be 0.25/)
    expect(compiled(program('[0.5, 1e9]')).plan.outputs[0].trustedFrom).toBeGreaterThan(0.25)
  })

  test.each([
    `${CKKS}secret x = [0.3, 250]\ny = sub(x, encrypt([0.3, 250]))`,
    `${CKKS}secret x = [0.1, 0.2, 0.7]\ny = sum(x - mean(x))`,
    'scheme ckks\nsecret x = [0.3, 250, -7]\ny = x * x - x ^ 2',
    'scheme ckks\nsecret x = [1, 2]\ntiny = x * 1e-15\ny = tiny + x',
  ])('no false alarm: %s', async (lines) => {
    expect((await run(`${lines}\noutput y`)).diagnostics).toEqual([])
  })
})

test.each([
  [
    `${SMALL}secret x = [0.001, 0.002]\ny = rescaleToNext(relinearize(square(x)))`,
    'precision-lost',
    /2\^20/,
    [1e-6, 4e-6],
  ],
  [
    `${CKKS.replace('40 bits', '11 bits')}secret x = [300, 450]\ny = multiplyPlain(x, -0.00013)`,
    'transparent',
    /rounds to 0/,
    [-0.039, -0.0585],
  ],
  [
    `${CKKS}secret x = [3, 4]\ny = multiplyPlain(x, encode(0.001, 3))`,
    'transparent',
    /2\^3/,
    [0.003, 0.004],
  ],
  [
    `${CKKS}secret x = [3, 4]\ny = multiplyPlain(x, encode(2, scale: 0))`,
    'scale-out-of-bounds',
    /scale/,
    [6, 8],
  ],
  [
    'scheme ckks\nscale 0 bits\nsecret x = [3, 4]\ny = x * x',
    'invalid-parameters',
    /scale/,
    [9, 16],
  ],
  [
    `${CKKS}secret x = [-99, -98.5]\ny = addPlain(x, 100)\nfor i in 1..2 {\ny = rescaleToNext(relinearize(square(y)))\n}`,
    'overflow',
    /unused slots/,
    [1, 5.0625],
  ],
])('a scale is mended: %s', async (lines, code, words, expected) => {
  const program = `${lines}\noutput y`
  const [first] = (await run(program)).diagnostics
  expect(first).toMatchObject({ code, severity: 'error', message: expect.stringMatching(words) })
  const { result } = await followFixes(session, source(program))
  expect(result.ok).toBe(true)
  expectClose(valuesOf(result, 'y'), expected)
})

test.each([true, false])('no budget left is an error, with trace %s', async (trace) => {
  const line = 'y = multiplyPlain(x, [9, 31, 55])'
  const program = `scheme bfv\ndegree 2048\ncoeff default\nplain 1032193\nsecret x = [12, 40, 7]\n${line}\noutput y`
  for (let round = 0; round < 8; round++) {
    const { diagnostics, outputs } = await run(program, { fresh: true, trace })
    expect(firstError(program, diagnostics)).toEqual(['noise-exhausted', line])
    expect(outputs[0].verdict).toBe('wrong')
  }
})

test.each([
  ['c = rotateRows(b, 1)\noutput c', false],
  ['c = unheardOf(b)\noutput c, x', false],
  ['output x', true],
])('a ruined value before "%s" is called harmless: %s', async (rest, isHarmless) => {
  const { diagnostics } = await run(
    `${BFV}secret x = [2, 3, 4]\na = relinearize(square(x))\nb = square(a)\n${rest}`,
  )
  const { message } = diagnostics.find(({ code }) => code === 'noise-exhausted')
  expect(message.includes('No output is harmed')).toBe(isHarmless)
})

test('no fix picks between names that are equally close', async () => {
  const program = (other) => `scheme bfv\nsecret pay1 = 1\nsecret ${other} = 2\ny = pay3\noutput y`
  const [tied] = session.analyze(source(program('pay2'))).diagnostics
  expect(tied.message).toMatch('pay1 or pay2')
  expect(tied.fix).toBeUndefined()
  expect(session.analyze(source(program('bonus'))).diagnostics[0].fix.title).toBe('Change to pay1')
})
