import { describe, expect, test } from 'vitest'
import { compiled, errorOf, expanded, firstError, run, valuesOf } from '../../testing/programs.ts'

const upTo = (count, f = (i) => i) => Array.from({ length: count }, (_, i) => f(i))
const text = JSON.stringify

function costOf(program) {
  const { plan, diagnostics, schedule } = compiled(program)
  expect(diagnostics).toEqual([])
  const count = (pattern) => plan.steps.filter(({ op }) => pattern.test(op)).length
  return {
    degree: plan.parameters.degree,
    depth: schedule.depth,
    products: count(/^(multiply|square)$/),
    relinearizations: count(/^relin/),
    rescales: count(/^rescale/),
    rotations: count(/^rotate/),
    galoisKeys: plan.keySets[0].galoisSteps.length,
  }
}

test.each(['bfv', 'ckks', 'paillier\nmodulus 1024 bits'])(
  'reshape and transpose under %s',
  async (scheme) => {
    const result = await run(
      `scheme ${scheme}\nsecret x = 1..6\nm = reshape(x + 1, [2, 3])\nt = transpose(m)\ny = t @ [1, 10]\nc = transpose(reshape(1..4, [2, 2]))\noutput m, t, y, c`,
    )
    const expected = {
      m: [2, 3, 4, 5, 6, 7],
      t: [2, 5, 3, 6, 4, 7],
      y: [52, 63, 74],
      c: [1, 3, 2, 4],
    }
    for (const [name, values] of Object.entries(expected))
      expect(errorOf(valuesOf(result, name), values), name).toBeLessThan(2 ** -20)
    expect(result.outputs.map(({ shape }) => shape)).toEqual([[2, 3], [3, 2], [3], [2, 2]])
  },
)

test.each(['reshape(x, [2, 2])', 'transpose(x, [0, 0])'])(
  '%s of three values is a type error',
  (formula) => {
    const program = `scheme bfv\nsecret x = 1..3\ny = ${formula}\noutput y`
    expect(firstError(program, compiled(program).diagnostics)).toEqual(['type', `y = ${formula}`])
  },
)

test.each([2, 3, 5, 8, 11, 31])(
  'the sum of the first %i slots takes few rotations, and a mask only to hide the rest',
  async (count) => {
    for (const scheme of ['bfv', 'ckks']) {
      const program = `scheme ${scheme}\nsecret x = 1..40\nv = shaped([${count}], negate(x))\ny = sum(v)\nd = dot(v, 1..${count})\noutput y, d`
      const result = await run(program)
      const sums = [(count * (count + 1)) / 2, (count * (count + 1) * (2 * count + 1)) / 6]
      const values = ['y', 'd'].flatMap((name) => valuesOf(result, name))
      expect(
        errorOf(
          values,
          sums.map((sum) => -sum),
        ),
      ).toBeLessThan(2 ** -20)
      expect(result.steps.filter(({ op }) => op === 'multiplyPlain').length).toBeLessThanOrEqual(3)
      expect(result.keySets[0].galoisSteps.length).toBeLessThanOrEqual(Math.ceil(Math.log2(count)))
    }
  },
)

describe('within', () => {
  const volatility = (data, operand) =>
    `scheme ckks\nsecret w = ${data} in 0..1\nv = w @ [[0.04, -0.002], [-0.002, 0.02]] @ w\ny = sqrt(${operand})\noutput y`

  test('opens a domain that intervals cannot', async () => {
    expect(compiled(volatility('[0.2, 0.5]', 'v')).diagnostics[0].message).toContain('within(')
    const result = await run(volatility('[0.2, 0.5]', 'within(v, 0.001, 0.06)'))
    expect(result.diagnostics).toEqual([])
    expect(errorOf(valuesOf(result, 'y'), [Math.sqrt(0.0016 - 0.0004 + 0.005)])).toBeLessThan(
      2 ** -10,
    )
  })

  test('that the data belies is the one error', async () => {
    const { diagnostics, outputs } = await run(volatility('[1, 1]', 'within(v, 0.001, 0.01)'))
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([
      {
        code: 'out-of-range',
        span: { line: 4 },
        message: expect.stringContaining('reaches 0.056'),
      },
    ])
    expect(outputs[0].verdict).toBe('wrong')
  })

  test('makes an exact comparison possible, and says nothing of an equal expression', async () => {
    const result = await run(
      'scheme bfv\nsecret a = [900, 4001] in 0..5000\nsecret b = [901, 4000] in 0..5000\ny = within(a - b, -3, 3) > 0\nz = (a - b) * 2\noutput y, z',
    )
    expect([valuesOf(result, 'y'), result.diagnostics]).toEqual([[0n, 1n], []])
    expect(result.variables.at(-1).range).toEqual({ low: -10_000, high: 10_000 })
  })
})

describe('cost', () => {
  test.each([
    ['ckks', 'y = 0.3 * x * x * x + x', { depth: 2, products: 2 }],
    ['ckks', 'y = x * x * x * x * x * x * x * x', { depth: 3, products: 3 }],
    ['ckks', 'y = 3 * x - 2', { depth: 0, rescales: 0 }],
    ['ckks', 'y = x * x + x * z + z * z', { relinearizations: 1, rescales: 1 }],
    ['ckks', `y = poly(x, ${text(upTo(16, (k) => 1 / (k + 2)))})`, { depth: 4 }],
    ['ckks', `y = poly(x, ${text(upTo(64, (k) => 1 / (k + 2)))})`, { depth: 6, products: 18 }],
    ['bfv', 'y = rotate(x, 5)', { rotations: 1, degree: 2048 }],
    ['ckks', 'y = reshape(x, [4, 8])', { depth: 0, rotations: 0 }],
    ['bgv', 'y = sum(x)', { rotations: 5, galoisKeys: 5 }],
    ['ckks', 'y = mean(x) + variance(x)', { rotations: 10 }],
    ['ckks', 'total = sum(x)\ny = mean(x) + variance(x) + total', { rotations: 10 }],
    [
      'ckks',
      'precision 14 bits\nsecret w = random(1000, 0, 1) in 0..1\ny = variance(w)',
      { degree: 4096 },
    ],
    ['ckks', 'y = mean(x * z + 1)', { depth: 2 }],
    ['bfv', 'secret w = random(50000, 0, 100) in 0..100\ny = sum(w ^ 2)', { degree: 4096 }],
    [
      'bfv',
      `y = ${text(upTo(32, (i) => upTo(32, (j) => 1 + ((i * j) % 5))))} @ x`,
      { rotations: 5, galoisKeys: 5 },
    ],
  ])('%s: %s', (scheme, line, bounds) => {
    const cost = costOf(
      `scheme ${scheme}\nsecret x = random(32, -1, 1) in -1..1\nsecret z = random(32, -1, 1) in -1..1\n${line}\noutput y`,
    )
    for (const [what, most] of Object.entries(bounds))
      expect(cost[what], what).toBeLessThanOrEqual(most)
  })

  test.each(['bfv', 'bgv', 'ckks'])(
    '%s parameters and calls follow the range, not the data',
    (scheme) => {
      const [quiet, loud] = ['[0, 0, 0]', '[50, -50, 49]'].map(
        (data) =>
          compiled(
            `scheme ${scheme}\nsecret x = ${data} in -50..50\ny = x * sum(x * x) + x[1]\noutput y`,
          ).plan,
      )
      expect(quiet.parameters).toEqual(loud.parameters)
      expect(quiet.steps.map(({ op, scale }) => [op, scale])).toEqual(
        loud.steps.map(({ op, scale }) => [op, scale]),
      )
    },
  )

  test('written settings stay, and the rest is chosen around them', () => {
    const body = '\nsecret x = [1, 2] in 0..9\ny = x * x\noutput y'
    expect(
      compiled(`scheme ckks\nscale 45 bits\nsecurity 256${body}`).plan.parameters,
    ).toMatchObject({ scaleBits: 45, security: 256 })
    expect(compiled(`scheme bgv\ndegree 16384\nplain 65537${body}`).plan.parameters).toMatchObject({
      degree: 16384,
      plainModulus: 65537n,
    })
    expect(compiled(`scheme ckks\ncoeff [60, 40, 60]${body}`).plan.parameters).toMatchObject({
      degree: 8192,
      scaleBits: 40,
    })
  })
})

const matrix = [
  [1, -2, 3],
  [0, 4, 5],
]
const long = upTo(9000, (i) => i + 1)

const PROGRAMS = [
  [
    'secret matrices',
    'bfv',
    `secret m = ${text(matrix)}\nsecret v = [2, 1, -1]\nsecret n = [[1, 0], [2, 1], [0, 3]]\ny = concat(m @ v, (m @ n)[1], [1, 1] @ m, sum(m))`,
    [-3, -1, 8, 19, 1, 2, 8, 11],
  ],
  [
    'a rotation across ciphertexts',
    'bgv',
    'secret x = 1..9000\ny = rotate(x, 4999)',
    long.map((_, i) => long[(i + 4999) % 9000]),
  ],
  [
    'a slice across ciphertexts',
    'ckks',
    'secret x = 1..9000\ny = x[4000:8500] - x[0]',
    long.slice(4000, 8500).map((x) => x - 1),
    20,
  ],
  [
    'sums that cancel',
    'bgv',
    'secret a = [1, 2]\nsecret b = [3, 5]\ny = (a + b) * a - a * a - b * a + ((a + 1) - a) + ((a + b) - (b + a))',
    [1, 1],
  ],
  [
    'odd functions that cancel',
    'ckks',
    'secret x = [0.5, -2] in -2..2\ny = tanh(x) + tanh(-x) + x * 1e-30',
    [0, 0],
    10,
  ],
  [
    'exact comparisons',
    'bgv',
    'secret x = -3..3\ny = (x < 1) + 2 * (x >= -1) + 4 * (x != 2)',
    [5, 5, 7, 7, 6, 2, 6],
  ],
  [
    'a complex matrix',
    'ckks',
    'secret z = [1i, 2]\ny = [[1i, 1], [0, 2 - 1i]] @ conj(z)',
    [3, { re: 4, im: -2 }],
    20,
  ],
  [
    'a norm',
    'ckks',
    'secret a = [0.1, 0.9, 0.4] in 0..1\nsecret b = [0.5, 0.6, 0.4] in 0..1\ny = sqrt(dot(a - b, a - b) + 0.11)',
    [0.6],
    10,
  ],
  [
    'one approximation of another',
    'ckks',
    'secret x = [0, 1, 2] in 0..2\ny = log(1 + exp(x))',
    [0, 1, 2].map((x) => Math.log(1 + Math.exp(x))),
    10,
  ],
  [
    'a quotient of secrets',
    'ckks',
    'secret x = [1, 2, 3] in 1..3\ny = x / sum(x)',
    [1 / 6, 2 / 6, 3 / 6],
    10,
  ],
  [
    'a range that only pieces can bound',
    'ckks',
    'secret x = [0, 0.5, 1] in 0..1\ny = 1 / (x * x - x + 0.5)',
    [2, 4, 2],
    10,
  ],
  [
    'forty bits with rotations',
    'ckks',
    'precision 40 bits\nsecret x = [0.1, 0.2, 0.7] in 0..1\ny = dot(x, x)',
    [0.54],
    40,
  ],
  [
    'a long chain of products',
    'ckks',
    'precision 8 bits\nsecret x = [1, -1] in -1..1\ny = x\nfor i in 1..11 {\n  y = y * x\n}',
    [1, 1],
    8,
  ],
  [
    'managed after raw',
    'ckks',
    `degree 16384\ncoeff [60, 40, 40, 40, 60]\nsecret x = [1, 2, 3]\nr = addPlain(square(x), 1)\ny = sum(r) + x`,
    [18, 19, 20],
    18,
  ],
  [
    'raw after managed',
    'bfv',
    'secret x = [1, 2, 3]\nt = x + sum(x)\nr = rotateRows(t, 1)\ny = r[0:5]',
    [8, 9, 0, 0, 0],
  ],
  [
    'primes unlike the scale',
    'ckks',
    'degree 8192\ncoeff [50, 25, 25, 25, 25, 50]\nscale 45 bits\nsecret x = [1.5, -1]\ny = x ^ 3 + x',
    [4.875, -2],
    20,
  ],
  [
    'a scale below the primes',
    'ckks',
    'degree 8192\ncoeff default\nscale 32 bits\nsecret x = [1.5, -1]\ny = x ^ 8 + x',
    [1.5 ** 8 + 1.5, 0],
    8,
  ],
  [
    'wrapping on purpose',
    'bfv',
    'plain 65537\nwrap allow\nsecret x = [300, -1]\ny = x * x * x',
    [300 ** 3 % 65537, 65536],
  ],
  ['clipping', 'bfv', 'secret x = [-3, 1, 4] in -4..4\ny = clip(x, 0, 2)', [0, 1, 2]],
  ['a clear result', 'bfv', 'secret x = [3, 4]\ny = x * 0 + 3', [3, 3]],
]

describe.each(PROGRAMS)('%s', (_, scheme, body, expected, bits) => {
  const program = ['scheme '.concat(scheme), body, 'output y'].join('\n')
  const check = (result) => {
    expect(result.diagnostics).toEqual([])
    expect(valuesOf(result, 'y')).toHaveLength(expected.length)
    expect(errorOf(valuesOf(result, 'y'), expected)).toBeLessThanOrEqual(bits ? 1 / 2 ** bits : 0)
  }

  test('is right, and so are its raw calls', async () => {
    const managed = await run(program, { trace: false })
    check(managed)
    const raw = await run(expanded(program).program, { trace: false })
    check(raw)
    expect(raw.parameters).toEqual(managed.parameters)
    const calls = ({ steps }) => steps.map(({ op }) => op).filter((op) => op !== 'encode')
    expect(calls(raw)).toEqual(calls(managed))
  })
})

test.each([
  ['ckks', 'secret x = [1, 2] in 0..2\ny = log(x)', 'out-of-range', /0\.\.2/],
  ['ckks', 'secret x = [1, 2] in -1..2\ny = sqrt(x)', 'out-of-range', /at least 0/],
  ['ckks', 'secret x = [1, 2]\ny = x == 1', 'unsupported', /bfv/],
  ['ckks', 'secret x = [1i, 2]\ny = exp(x)', 'unsupported', /real/],
  ['ckks', 'secret x = 1 in 0..1000000\ny = sin(x)', 'too-deep', /narrower range/],
  ['ckks', 'precision 70 bits\nsecret x = 1\ny = x * x', 'too-deep', /precision \d+ bits/],
  ['bfv', 'secret x = 1 in 0..1000\ny = x * x < 5', 'too-deep', /client line/],
  ['bgv', 'secret x = 1 in 0..1000\ny = x ^ 7', 'too-deep', /60 bits/],
  ['bfv', 'secret x = 1 in -1..1\ny = x ^ (2 ^ 36)', 'too-deep', /36 products/],
  ['ckks', 'coeff [60, 40, 60]\nsecret x = 1\ny = x ^ 8', 'chain-exhausted', /3 primes/],
])('%s refuses %s', (scheme, body, code, message) => {
  const program = `scheme ${scheme}\n${body}\noutput y`
  const { diagnostics } = compiled(program)
  expect(firstError(program, diagnostics)).toEqual([code, body.split('\n').at(-1)])
  expect(diagnostics[0].message).toMatch(message)
})

test('data inside the gap of a comparison is precision-lost', async () => {
  const program =
    'scheme ckks\nprecision 4 bits\nsecret x = [0.9, 0.5001] in 0..1\ny = x > 0.5\noutput y'
  const { diagnostics, outputs, approximations } = await run(program, { trace: false })
  expect(firstError(program, diagnostics)).toEqual(['precision-lost', 'y = x > 0.5'])
  expect(diagnostics[0].message).toMatch(/0\.0313.*position 1/)
  expect([outputs[0].verdict, approximations[0].gap]).toEqual(['wrong', 1 / 32])
})
