// A client line computes exactly, but under CKKS on values that were decrypted with an error.
import { expect, test } from 'vitest'
import { compiled, errorOf, firstError, run, valuesOf } from '../../testing/programs.ts'

const WHOLE = Array.from({ length: 60 }, (_, i) => (i % 9) + 1)
const squares = (line) =>
  `scheme ckks\nsecret x = [${WHOLE.join()}] in 0..9\nz = x * x\nclient y = ${line}\noutput y`

test.each(['round(z + 0.5)', 'z >= x * x', '1 / (z - 0.9999999999)', '1e12 * (z - x * x) * z'])(
  '%s magnifies the error, and its line is told so',
  async (line) => {
    const { diagnostics } = await run(squares(line), { trace: false })
    expect(firstError(squares(line), diagnostics)).toEqual(['precision-lost', `client y = ${line}`])
  },
)

test.each(['z == 4', 'z != x * x', 'isin(z + 1, [2, 5])', 'floor(z)', 'floor(z / 2)'])(
  '%s is refused',
  (line) => {
    expect(compiled(squares(line)).diagnostics).toMatchObject([
      { code: 'type', message: expect.stringContaining('Round first') },
    ])
  },
)

test.each([
  ['round(z) == 4', (x) => x === 2],
  ['sign(z - 5) == 1', (x) => x > 2],
  ['floor(round(z) / 2) == 2', (x) => x === 2],
  ['floor(x / 2) == 2', (x) => x === 4 || x === 5],
  ['x == 4', (x) => x === 4],
  ['sigmoid(z) != 0', () => true],
  ['max(z == max(z)) * (x == 1)', (x) => x === 1],
])('%s is exact', async (line, holds) => {
  const values = valuesOf(await run(squares(line), { trace: false }), 'y')
  expect(errorOf(values, WHOLE.map(holds).map(Number))).toBe(0)
})

test('data in the gap of a comparison gets the fix that compares on the client', async () => {
  const program =
    'scheme ckks\nsecurity none\ndegree 1024\nprecision 4 bits\nsecret x = [0.9, 0.51] in 0..1\ny = x * x > 0.2601 - 0.001\noutput y'
  const [{ code, fix }] = (await run(program, { trace: false })).diagnostics
  expect([code, fix.client]).toEqual(['precision-lost', true])
  const fixed = await run(fix.program.replace('precision 4', 'precision 16'), { trace: false })
  expect([fixed.ok, errorOf(valuesOf(fixed, 'y'), [1, 1])]).toEqual([true, 0])
})

const TIGHT = 'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits\nsecret x = [1, 1] in 0..1'

test.each([
  ['noise-exhausted', 'z = x ^ 64', 'client y = z'],
  ['noise-exhausted', 'z = x ^ 64', 'client c = z > 0\ny = c + x'],
  ['noise-exhausted', 'z = x ^ 64', 'client y = z < 10 ^ 9'],
  ['overflow', 'z = (1000 * x + 1) ^ 2 + 50000', 'client y = z / 2'],
])('%s in %s is found behind %j', async (code, cause, rest) => {
  const program = `${TIGHT}\n${cause}\n${rest}\noutput y`
  const { diagnostics } = await run(program, { trace: false })
  expect(firstError(program, diagnostics)).toEqual([code, cause])
  expect(diagnostics.map(({ message }) => message).join()).not.toMatch(/No output is harmed|report/)
})

test.each([
  ['z = sigmoid(x)', '100 * z', (x) => 100 / (1 + Math.exp(-x))],
  ['z = x * x', '(z - 9) / 1e-5', (x) => (x * x - 9) * 1e5],
])('%s is made fine enough for the client to take %s', async (server, line, right) => {
  const program = `scheme ckks\nsecret x = [-4, 0.5, -3] in -5..5\n${server}\nclient y = ${line}\noutput y`
  const values = valuesOf(await run(program, { trace: false }), 'y')
  expect(errorOf(values, [-4, 0.5, -3].map(right))).toBeLessThan(2 ** -10)
})
