// Programs in which a range, a zero or a shape lets the compiler take a short cut.
import { describe, expect, test } from 'vitest'
import { compiled, errorOf, firstError, run, valuesOf } from '../../testing/programs.ts'

const SMALL = 'security none\ndegree 1024\nprecision 4 bits'
const CUBE = 'secret x = reshape([3, 1, 4, 1, 5, 9, 2, 6], [1, 1, 1, 2, 2, 2]) in 0..9'

const CASES: Record<string, [scheme: string, lines: string, right: number[]][]> = {
  'a comparison that the ranges settle': [
    ['ckks', 'secret x = [2, 2, 2] in 2..2\ny = argmax(x)', [0]],
    ['ckks', 'secret x = [1, 2, 3] in 0..4\ny = sort(x * 0 + 1)', [1, 1, 1]],
    ['ckks', `${SMALL}\nsecret x = [0.5, 0.9] in 0..1\ny = histogram(x, [-2, -1, 0])`, [0, 0]],
    ['ckks', 'secret x = [0, 9] in 0..1000\ny = clip(1 - x * x, 2, 4)', [2, 2]],
    ['ckks', 'secret x = [0.5, 2] in 0.5..4\ny = min(tanh(x), 0) < 0', [0, 0]],
    ['ckks', 'secret x = [0.5, 2] in 0.5..4\ny = sign(min(tanh(x), 0))', [0, 0]],
  ],
  'a clip of integers': [
    ['bfv', 'secret x = [5, 70000, 90] in 0..1000000\ny = clip(x, 10, 50000)', [10, 50000, 90]],
    ['bfv', 'secret x = [0, 3] in 0..3\ny = clip(x, 5, 7) + 10 * clip(x, -7, -5)', [-45, -45]],
    ['bfv', 'secret x = [0, 3] in 0..3\ny = clip(x, 2, 1)', [1, 1]],
  ],
  'a factor that is zero, or cancels another': [
    ['bfv', 'plain 40961\nwrap allow\nsecret x = [1, 2]\ny = x * 40961 + x', [1, 2]],
    [
      'bgv',
      'secret k = [2, 2] in 2..2\nsecret x = [1, 3]\ny = dot(x, abs(histogram(k > 3, [1, 2, 6])))',
      [0],
    ],
    ['bgv', 'secret x = [1, 2] in 1..2\ny = isin(x, [100])', [0, 0]],
    ['bgv', 'secret x = [1, 2] in 0..3\npublic w = 0 in 0..1\ny = x * w + 1', [1, 1]],
    ['ckks', 'secret x = [1, 2]\npublic w = 0.5 in 0..4\ny = x * w - x * 0.5', [0, 0]],
    [
      'bfv',
      'secret x = [1, 2]\nsecret z = [5, 6]\npublic w = 3 in 0..4\ny = (x * w + z) - (x * 3 + z)',
      [0, 0],
    ],
  ],
  'a value that the client encrypts anew': [
    ['ckks', 'secret x = [-3, 2] in -3..3\nclient s = x ^ 2\ny = s + x', [6, 6]],
    ['ckks', 'secret x = [-4, -2] in -4..-1\nclient s = x ^ -1\ny = s + x', [-4.25, -2.5]],
    [
      'bfv',
      'degree 8192\ncoeff default\nsecret x = [2, 3]\nr = encrypt(decrypt(modSwitchToNext(x)))\ny = r * x',
      [4, 9],
    ],
  ],
  'the most axes, and none': [
    ['bfv', `${CUBE}\ny = maxpool(x, 2)`, [4, 9]],
    ['bfv', 'secret x = 4\ny = x[None]', [4]],
  ],
}

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%s: %j', async (scheme, lines, right) => {
    const program = `scheme ${scheme}\n${lines}\noutput y`
    expect(firstError(program, compiled(program).diagnostics)).toBeNull()
    expect(errorOf(valuesOf(await run(program, { trace: false }), 'y'), right)).toBeLessThan(1 / 16)
  })
})

test('a real on the last edge of a histogram is not left out in silence', async () => {
  const program = (x) =>
    `scheme ckks\n${SMALL}\nsecret x = [0.5, ${x}] in 0..1\ny = histogram(x, [-1, 0])\noutput y`
  const { diagnostics } = await run(program(0), { trace: false })
  expect(firstError(program(0), diagnostics)).toEqual([
    'precision-lost',
    'y = histogram(x, [-1, 0])',
  ])
  // Generated code has no oracle, so there a guard must tell.
  const { clear } = compiled(program(0.9)).plan
  expect([...clear.values()].some(({ guard }) => guard)).toBe(true)
})

test('ranking too many values names the cause, and spares the other lines', () => {
  const program =
    'scheme bfv\nsecret x = 1..1000 in 0..5000\ny = max(x)\nz = x * (1..1000)\noutput y, z'
  expect(compiled(program).diagnostics).toMatchObject([
    { code: 'too-deep', message: expect.stringContaining('every pair of its 1000 values') },
  ])
})

test('a mask that clears a whole ciphertext is no transparent product', () => {
  const program = `scheme ckks\n${SMALL}
secret a = reshape(linspace(0, 0.1, 1200), [3, 400]) in -1..4
secret b = reshape(linspace(1, 2, 1200), [3, 400]) in 1..2
y = concat(a > 0.5, b, axis: 1)
output y`
  expect(firstError(program, compiled(program).diagnostics)).toBeNull()
})

test.each([
  ['x[None]', 'limit'],
  ['[x, x]', 'limit'],
  ['x[k]', 'unsupported'],
  ['x ^ k', 'unsupported'],
])('%s gets the diagnostic %s', (formula, code) => {
  const { diagnostics } = compiled(
    `scheme bfv\n${CUBE}\npublic k = 0 in 0..1\ny = ${formula}\noutput y`,
  )
  expect(diagnostics).toMatchObject([{ code }])
})
