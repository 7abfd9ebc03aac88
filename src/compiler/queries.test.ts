import { describe, expect, test } from 'vitest'
import { dice } from '../../testing/dice.ts'
import { runInTheClear } from '../../testing/plans.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { createFileReader } from '../formats/reader.ts'
import { generateProject } from '../session/code.ts'
import { Session } from '../session/session.ts'
import { compile } from './compile.ts'

// SEALPAD_PROGRAMS=1000 makes it a long run, in which every query is also run encrypted.
const COUNT = Number(process.env.SEALPAD_PROGRAMS ?? 63)
const ENCRYPTED_EVERY = process.env.SEALPAD_PROGRAMS ? 1 : 8

const session = new Session(nodeWasm)
const run = (program, files = {}) =>
  session.run({ program, files: new Map(Object.entries(files)) }, { trace: false })
const outputsOf = ({ outputs }) =>
  Object.fromEntries(outputs.map(({ name, values }) => [name, values.map(Number)]))

const list = (values) => `[${values.map((x) => (typeof x === 'string' ? `"${x}"` : x)).join(', ')}]`
const total = (values) => values.reduce((a, b) => a + b, 0n)
const rising = (a, b) => Number(a > b) - Number(a < b)
const COMPARE = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
}
const RANGES = [
  [0n, 1n],
  [-3n, 9n],
  [-40n, 75n],
  [10n ** 12n, 10n ** 12n + 999n],
  [0n, 2n ** 32n - 1n],
  [-(2n ** 63n), 2n ** 63n - 1n],
  [0n, 2n ** 64n - 1n],
]
const WORDS = ['Ann', 'ann', 'Légal', 'Le\u0301gal', '', 'R&D', '12']

/** A query, and its answer in plain JavaScript. */
function randomQuery(seed) {
  const { between, chance, pick } = dice(seed)
  const some = (count, make) => Array.from({ length: count }, make)
  /** Few distinct values, so that ties, neighbours and the ends of the range all come up. */
  const drawing = ([low, high]) => {
    const middle = low + ((high - low) * BigInt(between(0, 1000))) / 1000n
    const pool = [low, high, middle, middle + 1n, middle - 1n, low + (high - low) / 2n]
    return () => pick(pool.filter((x) => x >= low && x <= high))
  }
  const secret = (name, values, [low, high]) =>
    `secret ${name} = ${list(values)} in ${low}..${high}`
  const count = between(1, 7)
  const [wide, narrow] = [pick(RANGES), pick(RANGES.slice(0, 3))]
  const [drawWide, drawNarrow] = [wide, narrow].map(drawing)
  const [a, x] = [some(count, drawWide), some(count, drawNarrow)]
  const outside = () => pick([drawWide(), drawWide(), wide[0] - 1n, wide[1] + 7n])
  const kinds = [
    () => {
      const [b, sign] = [some(count, drawWide), pick(Object.keys(COMPARE))]
      return [
        [secret('b', b, wide), `y = a ${sign} b`],
        a.map((own, i) => COMPARE[sign](own, b[i])),
      ]
    },
    () => {
      const [b, sign] = [some(count, outside), pick(Object.keys(COMPARE))]
      const range = chance(50) ? ` in ${wide[0] - 1n}..${wide[1] + 7n}` : ''
      return [
        [`public b = ${list(b)}${range}`, `y = where(b ${sign} a, x, -5)`],
        a.map((own, i) => (COMPARE[sign](b[i], own) ? x[i] : -5n)),
      ]
    },
    () => {
      const b = some(between(1, 9), drawWide)
      const line = pick([
        `public b = ${list(b)}`,
        `public b = ${list(b)} in ${wide.join('..')}`,
        secret('b', b, wide),
      ])
      return [[line, 'y = isin(a, b)'], a.map((own) => b.includes(own))]
    },
    () => {
      const groups = some(between(1, 4), outside)
      const sumOf = (group) => total(x.filter((_, i) => a[i] === group))
      return [[`y = groupsum(x, a, ${list(groups)})`], groups.map(sumOf)]
    },
    () => {
      const [keys, groups] = [count, 3].map((length) => some(length, () => pick(WORDS)))
      const sumOf = (group) => total(x.filter((_, i) => keys[i].normalize() === group.normalize()))
      return [
        [`secret k = ${list(keys)}`, `y = groupsum(x, k, ${list(groups)})`],
        groups.map(sumOf),
      ]
    },
    () => {
      const edges = [...new Set([wide[0] - 2n, ...some(3, outside)])].sort(rising)
      const isIn = (k) => (own) =>
        own >= edges[k] && (own < edges[k + 1] || (own === edges.at(-1) && k === edges.length - 2))
      return [
        [`y = histogram(a, ${list(edges)})`],
        edges.slice(1).map((_, k) => a.filter(isIn(k)).length),
      ]
    },
    () => {
      const size = pick([1, 5, 100, 9000])
      const reach = [BigInt(pick([0, -size, size >> 1])), BigInt(size - 1)]
      const i = some(between(1, 3), drawing(reach))
      const entry = (at) => ((at + BigInt(size)) % BigInt(size)) * 3n - 20n
      return [
        [secret('i', i, reach), `public t = (0..${size - 1}) * 3 - 20`, 'y = t[i]'],
        i.map(entry),
      ]
    },
    () => {
      const fn = pick(['argmax', 'argmin'])
      const best = a.toSorted(rising).at(fn === 'argmax' ? -1 : 0)
      return [[`y = ${fn}(a)`], [a.indexOf(best)]]
    },
    () => {
      const [fn, isComputed] = [pick(['max', 'min', 'sort']), narrow[1] < 10n && chance(50)]
      const sorted = x.map((own) => (isComputed ? 1n - own : own)).sort(rising)
      const right = { max: sorted.slice(-1), min: sorted.slice(0, 1), sort: sorted }[fn]
      return [[`y = ${fn}(${isComputed ? '1 - x' : 'x'})`], right]
    },
  ]
  const [lines, right] = kinds[seed % kinds.length]()
  const data = [secret('a', a, wide), secret('x', x, narrow)].filter((line) =>
    new RegExp(`[( ]${line[7]}\\b`).test(lines.at(-1)),
  )
  const program = [`scheme ${pick(['bfv', 'bgv'])}`, ...data, ...lines, 'output y'].join('\n')
  return { program, right: right.map(Number) }
}

test(
  `${COUNT} queries agree with plain JavaScript`,
  async () => {
    for (let seed = 0; seed < COUNT; seed++) {
      const { program, right } = randomQuery(seed)
      const { plan, diagnostics } = compile(program, createFileReader(new Map()))
      expect(diagnostics, program).toEqual([])
      expect(plan.rounds).toBe(0)
      expect(runInTheClear(plan).outputs.get('y').map(Number), program).toEqual(right)
      if (seed % ENCRYPTED_EVERY > 0) continue
      const result = await run(program)
      expect(result.diagnostics, program).toEqual([])
      expect(outputsOf(result), program).toEqual({ y: right })
    }
  },
  60_000 + COUNT * 10_000,
)

const near = (values) => values.map((value) => expect.closeTo(value, 1.5))
const MATRIX = 'secret m = [[3, -1, 3], [0, 7, -2]] in -9..9'

describe('other forms', () => {
  test.each([
    ['bfv', `${MATRIX}\ny = argmax(m, axis: 1)`, [0, 1]],
    ['bfv', `${MATRIX}\ny = sort(m, axis: 0)`, [0, -1, -2, 3, 7, 3]],
    ['bfv', `${MATRIX}\ny = abs(m) + 10 * sign(m) + max(m, 1)`, [16, -8, 16, 1, 24, -7]],
    ['bfv', `${MATRIX}\nsecret i = [2, 0] in 0..2\ny = m[:, i]`, [3, 3, -2, 0]],
    ['bfv', 'secret i = 1 in 0..2\ny = [[1, 2], [3, 4], [5, 6], [7, 8]][i + 1]', [5, 6]],
    ['bfv', 'secret x = [4, 9] in 0..9\ny = histogram(x, [0, 4.5, 9])', [1, 1]],
    ['bfv', 'secret k = ["b", "a", "b"]\ny = groupsum(1, k[1:], ["b", "c"])', [1, 0]],
    ['bfv', 'secret x = [1, 2] in 0..3\ny = isin([2, 4, 3], x * 2)', [1, 1, 0]],
    [
      'ckks',
      'secret k = [2, 0, 2] in 0..9\nsecret x = [0.5, 1, 2]\ny = groupsum(x, k, [2, 1])',
      near([2.5, 0]),
    ],
    ['ckks', 'secret c = [0, 0.25] in 0..1\nsecret x = [1, 2]\ny = where(c, x, -1)', near([-1, 2])],
    ['ckks', 'secret k = ["a", "b"]\nclient c = k == "b"\ny = dot(c, [3, 4])', near([4])],
    [
      'paillier',
      'modulus 2048 bits\nsecret x = [5, 6, 7]\ny = groupsum(x, ["a", "b", "a"], ["a"])',
      [12],
    ],
  ])('%s: %j', async (scheme, lines, y) => {
    const result = await run(`scheme ${scheme}\n${lines}\noutput y`)
    expect(result.diagnostics).toEqual([])
    expect(outputsOf(result)).toEqual({ y })
  })

  test.each([
    ['argmax(x)', [1]],
    ['sort(x)', [0.1, 0.5, 0.9]],
    ['histogram(x, [0, 0.3, 1])', [1, 2]],
    ['where(x > 0.3, x, 0)', [0.5, 0.9, 0]],
  ])('%s of reals', (formula, right) => {
    const program = `scheme ckks\nprecision 6 bits\nsecret x = [0.5, 0.9, 0.1] in 0..1\ny = ${formula}\noutput y`
    const { plan, diagnostics } = compile(program, createFileReader(new Map()))
    expect(diagnostics).toEqual([])
    expect(runInTheClear(plan).outputs.get('y')).toEqual(near(right))
  })

  test.each([
    ['bfv', 'secret k = "a"\ny = k < "b"', 'type', /no order/],
    ['bfv', 'secret k = "a"\ny = k == 1', 'type', /text alone/],
    ['bfv', 'secret y = ["a", 1]', 'type', /not both/],
    ['bfv', 'secret y = "a"', 'type', /not shown/],
    ['bfv', 'secret y = "caf\ufffd"', 'bad-file', /UTF-8/],
    ['bfv', 'secret x = 5 in 0..100\ny = x * x > 50', 'too-deep', /computed value/],
    ['ckks', 'secret k = "a"\ny = k == "b"', 'unsupported', /scheme bfv/],
    ['ckks', 'secret i = 1 in 0..1\ny = [4, 5][i]', 'unsupported', /scheme bfv/],
    ['ckks', 'secret k = [1.5] in 0..3\ny = isin(k, [1, 2])', 'out-of-range', /fraction of a key/],
  ])('%s refuses %j', (scheme, lines, code, message) => {
    const { diagnostics } = compile(
      `scheme ${scheme}\n${lines}\noutput y`,
      createFileReader(new Map()),
    )
    expect(diagnostics[0]).toMatchObject({ code, message: expect.stringMatching(message) })
  })
})

test('a client is the same whatever the server compares with, and holds none of that', () => {
  const clientFor = (threshold, listed) => {
    const program = `scheme bfv\nsecret x = [5, 6] in 0..9999\nsecret who = "me"\npublic listed = ${listed}\ny = x > ${threshold}\nz = isin(who, listed)\noutput y, z`
    const { files } = generateProject(
      { program, files: new Map() },
      { target: 'node-seal', serverTarget: 'node-seal' },
    )
    return files.filter(({ path }) => path.startsWith('client/') && !path.includes('example-'))
  }
  const client = clientFor(7319, '["Ann", "Bob"]')
  expect(JSON.stringify(client)).not.toMatch(/7319|Ann/)
  expect(clientFor(0, '["me", "you"]')).toEqual(client)
})
