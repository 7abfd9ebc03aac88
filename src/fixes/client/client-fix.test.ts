import { expect, test } from 'vitest'
import { runInTheClear } from '../../../testing/plans.ts'
import { compile } from '../../compiler/compile.ts'
import { nodeWasm } from '../../engines/seal/node-wasm.ts'
import { createFileReader } from '../../formats/reader.ts'
import { Session } from '../../session/session.ts'
import { followFixes } from '../follow.ts'

const session = new Session(nodeWasm)
const firstOf = (program) => session.analyze({ program, files: new Map() }).diagnostics[0]
const repeated = (times, step, start) => Array.from({ length: times }).reduce(step, start)
const relu = (x) => Math.max(0, x)
const layer = ([a, b]) => [3 * a - b, a + 2 * b]
const PAIR = 'secret a = [0.6, -0.8] in -1..1\nsecret b = [1, 0] in -1..1'

// A program, the lines that the fix must give, its title's end, its rounds, and the right values.
test.each([
  [
    'a cosine',
    `ckks\n${PAIR}\ny = dot(a, b) / (sqrt(dot(a, a)) * sqrt(dot(b, b))) # angle`,
    'y_1 = dot(a, b)\ny_2 = dot(a, a)\ny_3 = dot(b, b)\nclient y = y_1 / (sqrt(y_2) * sqrt(y_3)) # angle',
    'sees y_1, y_2 and y_3',
    0,
    [0.6],
  ],
  [
    'a divisor in the middle of a line',
    `ckks\n${PAIR}\ns = a * a - 0.5\ny = sum(3 / s * b) * a`,
    /client y_1 = 3 \/ s in -\d+\.\.\d+\ny = sum\(y_1 \* b\) \* a/,
    'sees s',
    1,
    [0.6, -0.8].map((x) => (3 / (0.36 - 0.5)) * x),
  ],
  [
    'an input that is too wide for a logarithm',
    'ckks\nsecret x = [2, 50] in 0..100\ny = dot(log(x), [1, 2])',
    /client y_1 = log\(x\) in /,
    'sees only its own data',
    0,
    [Math.log(2) + 2 * Math.log(50)],
  ],
  [
    'a network, whose weights stay with the server',
    `ckks\n${PAIR}\npublic w = [[3, -1], [1, 2]]\ny = w @ relu(w @ relu(w @ relu(w @ a)))`,
    'y_5 = w @ y_4\nclient y_6 = relu(y_5)\ny = w @ y_6',
    'sees y_1, y_3 and y_5',
    3,
    repeated(3, (x) => layer(x.map(relu)), layer([0.6, -0.8])),
  ],
  [
    'a long loop',
    'ckks\nsecret y = [0.5] in 0..1\nfor i in 1..25 {\n  y = 0.5 * y * y + i / 100\n}',
    '  for i in (1 + 9 * turn_1)..min(9 + 9 * turn_1, 25) {\n    y = 0.5 * y * y + i / 100\n  }\n  client y = y\n}',
    'sees y',
    2,
    [repeated(25, (y, _, i) => 0.5 * y * y + (i + 1) / 100, 0.5)],
  ],
  [
    'powers of powers',
    'bfv\nsecret x = [1, 0, -1] in -1..1\na = x ^ 1024\ny = (a ^ 1024 * x) ^ 1025',
    /client y_1 = y_1\n/,
    'y_1',
    2,
    [1, 0, -1],
  ],
  [
    'a wide chain of comparisons',
    'bfv\nsecret x = [4, 9, 20] in 0..1000\ns = x * x\ny = sum((50 < s + 0 < 99) * x)',
    'y_1 = s + 0\nclient y_2 = (50 < y_1 < 99)\ny = sum(y_2 * x)',
    'sees y_1',
    1,
    [9],
  ],
])('%s', (_, lines, wanted, sees, rounds, right) => {
  const { fix } = firstOf(`scheme ${lines}\noutput y`)
  expect(fix.client).toBe(true)
  expect(fix.program).toMatch(wanted)
  expect(fix.title.endsWith(sees), fix.title).toBe(true)
  const { plan, diagnostics } = compile(fix.program, createFileReader(new Map()))
  expect(diagnostics).toEqual([])
  expect(plan.rounds).toBe(rounds)
  expect(runInTheClear(plan).outputs.get('y').map(Number)).toEqual(
    right.map((x) => expect.closeTo(x, 3)),
  )
})

test.each([
  ['scheme bfv\nsecret x = [4, 9] in 0..100\ny = sum(x * x) / 2\noutput y', 'ckks', 48.5],
  [
    'scheme paillier\nmodulus 2048 bits\nsecret x = [1, 2]\ny = sum((x + 1) * (x + 2))\noutput y',
    'bfv',
    18,
  ],
])(
  'where another scheme would do, both are offered with their costs: %j',
  async (program, scheme, y) => {
    const { fix, otherFix } = firstOf(program)
    expect(fix).toMatchObject({
      title: `Use scheme ${scheme}`,
      cost: expect.stringMatching(/^degree/),
    })
    expect(otherFix).toMatchObject({ client: true, cost: expect.stringMatching(/round/) })
    const { result, program: fixed } = await followFixes(
      session,
      { program, files: new Map() },
      { client: true },
    )
    expect([fixed, Number(result.outputs[0].values[0])]).toEqual([otherFix.program, y])
  },
)

test('no work moves to the client unasked', async () => {
  const program = `scheme ckks\n${PAIR}\ny = 1 / dot(a, b)\noutput y`
  expect(await followFixes(session, { program, files: new Map() })).toMatchObject({
    program,
    titles: [],
  })
})
