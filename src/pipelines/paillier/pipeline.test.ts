import * as fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { nodeWasm } from '../../engines/seal/node-wasm.ts'
import { followFixes } from '../../fixes/follow.ts'
import type { Progress, RunResult, StoredKey } from '../../model/results.ts'
import type { SaveTarget } from '../pipeline.ts'
import { toReport } from '../../session/report.ts'
import { Session } from '../../session/session.ts'

const HEADER = 'scheme paillier\nmodulus 1024 bits\n'
const kept: StoredKey[] = []
const progress: Progress[] = []
const session = new Session(nodeWasm, {
  onKey: (key) => kept.push(key),
  onProgress: (p) => progress.push(p),
})

type Given = Record<string, Uint8Array | string>
const bytesOf = (content: Uint8Array | string) =>
  typeof content === 'string' ? new TextEncoder().encode(content) : content
const source = (program: string, files: Given = {}) => ({
  program,
  files: new Map(Object.entries(files).map(([name, content]) => [name, bytesOf(content)])),
})
const run = (body: string) => session.run(source(HEADER + body))
const valuesOf = (result: RunResult) =>
  Object.fromEntries(result.outputs.map(({ name, values }) => [name, values]))
const errorsOf = (result: RunResult) =>
  result.diagnostics.filter(({ severity }) => severity === 'error')
const save = async (target: SaveTarget, on = session) =>
  (await on.save(source(HEADER), target, { compression: 'none' })) as Uint8Array

test('every operation of the additive subset, on signed integers', async () => {
  const result = await run(`secret x = [3, -4, 5]
    secret s = -2
    public m = [[1, 0, -2], [4, 5, 6]]
    a = 10 - x - s + x * [1, 2, 0]
    b = m @ x
    c = x[0:2] @ m
    d = concat(rotate(x, 1), [7], -s, sum(x), dot(x, [1, -1, 2]))
    output a, b, c, d`)
  expect(valuesOf(result)).toEqual({
    a: [12n, 8n, 7n],
    b: [-7n, 22n],
    c: [-13n, -20n, -30n],
    d: [-4n, 5n, 3n, 7n, 2n, 4n, 17n],
  })
  expect(new Set([...result.trace, ...result.outputs].map(({ verdict }) => verdict))).toEqual(
    new Set(['right']),
  )
  expect(result.diagnostics).toMatchObject([
    { code: 'insecure-parameters', severity: 'warning', span: { line: 2 } },
  ])
  expect(new Set(progress.map(({ phase }) => phase))).toEqual(
    new Set(['keys', 'encrypt', 'evaluate', 'decrypt']),
  )
})

test('integers of any size stay exact beside reals, and so do their ranges', async () => {
  const result = await run(
    'secret x = 10^200 + 1 in 0..10^200 + 7\nsecret r = 0.25\ny = -3 * x\nz = r / 2\noutput y, z',
  )
  expect(valuesOf(result)).toEqual({ y: [-3n * 10n ** 200n - 3n], z: [0.125] })
  expect(result.variables[2].range).toEqual({ low: -3n * 10n ** 200n - 21n, high: 0n })
  expect(toReport(result)).toMatchObject({
    parameters: { scheme: 'paillier', modulusBits: 1024, security: 80, degree: null },
    outputs: { y: { values: String(-3n * 10n ** 200n - 3n), maxError: 0 } },
  })
})

test('random programs agree with plain arithmetic, to the precision asked for', async () => {
  const number = fc.oneof(
    fc.integer({ min: -9, max: 9 }),
    fc.integer({ min: -3000, max: 3000 }).map((k) => k / 1000),
  )
  const triple = fc.array(number, { minLength: 3, maxLength: 3 })
  type Move = (x: number[], w: number[], y: number[]) => number[]
  const total = (x: number[]) => x.reduce((a, b) => a + b)
  const moves: [string, Move][] = [
    ['x + W', (x, w) => x.map((v, i) => v + w[i])],
    ['W - x', (x, w) => x.map((v, i) => w[i] - v)],
    ['x * W - y', (x, w, y) => x.map((v, i) => v * w[i] - y[i])],
    ['y + x / 7', (x, _, y) => x.map((v, i) => y[i] + v / 7)],
    ['x - mean(x)', (x) => x.map((v) => v - total(x) / 3)],
    ['dot(x, W) + y', (x, w, y) => y.map((v) => v + total(x.map((u, i) => u * w[i])))],
    ['concat(x[2], W[0], -y[1])', (x, w, y) => [x[2], w[0], -y[1]]],
    ['rotate(x, -1)', (x) => [x[2], x[0], x[1]]],
  ]
  const lines = fc.array(fc.tuple(fc.constantFrom(...moves), triple), {
    minLength: 1,
    maxLength: 4,
  })
  const property = fc.asyncProperty(
    triple,
    triple,
    lines,
    fc.constantFrom(8, 20, 30),
    async (x, y, steps, bits) => {
      const body = steps
        .map(([[text], w]) => `x = ${text.replace('W', JSON.stringify(w))}`)
        .join('\n')
      const result = await run(
        `precision ${bits} bits\nsecret x = ${JSON.stringify(x)}\nsecret y = ${JSON.stringify(y)}\n${body}\noutput x`,
      )
      const right = steps.reduce((now, [[, move], w]) => move(now, w, y), x)
      expect(errorsOf(result)).toEqual([])
      const { low, high } = result.variables.at(-1)!.range!
      const allowed = 2 ** -bits * Math.max(1, -Number(low) / 2 ** 16, Number(high) / 2 ** 16)
      right.forEach((value, i) =>
        expect(Math.abs(Number(result.outputs[0].values![i]) - value)).toBeLessThan(allowed),
      )
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 15 })
}, 120_000)

test('a tiny factor gets the digits that a later large one needs', async () => {
  const result = await run('secret x = 0.7\ny = x * 1e-30 * 3e30\noutput y')
  expect(result.outputs[0].values![0]).toBeCloseTo(2.1, 6)
})

test('a result that the doubles in it cannot vouch for earns no tick', async () => {
  // The double nearest to a third is off by 55 at this size, and the true result is 1.
  const result = await run(
    'secret x = 3 * 10^18 + 3 in 3 * 10^18..3 * 10^18 + 9\ny = x / 3 - 10^18\noutput y',
  )
  expect(result.outputs[0].verdict).toBe('unchecked')
  expect(result.diagnostics.at(-1)).toMatchObject({ code: 'precision-lost' })
})

describe('overflow', () => {
  test.each([
    ['an integer', 'secret x = 2^600\ny = x * 2^600\nz = y + 1\noutput z', 4],
    ['digits after the point', 'secret x = 0.5\nfor i in 1..60 {\nx = x * 0.9\n}\noutput x', 5],
  ])('of %s is an error on its line, and a larger modulus is offered', async (_, body, line) => {
    const result = await run(body)
    expect(errorsOf(result)).toMatchObject([
      { code: 'overflow', span: { line }, fix: { title: 'Use modulus 2048 bits' } },
    ])
    expect(result.outputs[0].verdict).toBe('wrong')
  })

  test.each([
    [
      'on the way to an output that fits',
      'secret x = 2^600\ny = x * 2^600\nz = y - y + 5\noutput z',
    ],
    ['for other data in range', 'secret x = 5 in 0..2^1030\nz = x + 0\noutput z'],
  ])('%s is a warning', async (_, body) => {
    const result = await run(body)
    expect([result.ok, valuesOf(result)]).toEqual([true, { z: [5n] }])
    expect(result.diagnostics.at(-1)).toMatchObject({ code: 'overflow', severity: 'warning' })
  })
})

test.each([
  ['secret a = [2, 3]\nsecret b = [4, 5]\ny = a * b', 'bfv', [8, 15]],
  ['secret a = [0.5, 3]\nb = a + 1\ny = dot(a, b)', 'ckks', [12.75]],
  ['secret a = [2, 3]\nb = a / 2\ny = b ^ 2', 'ckks', [1, 2.25]],
  ['secret a = [2, 3]\nb = a + 1\ny = a == 3', 'bfv', [0, 1]],
  ['secret a = [2, 3]\nb = a + 1\ny = negate(a)', 'bfv', [-2, -3]],
])('what Paillier cannot do moves to a scheme that can: %j', async (body, scheme, right) => {
  const program = `${HEADER}${body}\noutput y`
  expect(session.analyze(source(program)).diagnostics[0]).toMatchObject({
    code: 'unsupported',
    span: { line: 5 },
  })
  const { titles, result } = await followFixes(session, source(program))
  expect([titles, result.diagnostics]).toEqual([[`Use scheme ${scheme}`], []])
  right.forEach((value, i) => expect(Number(result.outputs[0].values![i])).toBeCloseTo(value, 5))
})

test('a move keeps the security of a large modulus', () => {
  const { diagnostics } = session.analyze(
    source('scheme paillier\nmodulus 8192 bits\nsecret a = 2\ny = a * a'),
  )
  expect(diagnostics[0].fix!.program).toBe('scheme bfv\nsecurity 192\nsecret a = 2\ny = a * a')
})

test.each(['512', '9000', '2049'])('a modulus of %s bits is refused', (bits) => {
  const { diagnostics } = session.analyze(source(`scheme paillier\nmodulus ${bits} bits`))
  expect(diagnostics).toMatchObject([
    { code: 'invalid-parameters', fix: { title: 'Use modulus 3072 bits' } },
  ])
})

test('equal data gets different ciphertexts, which the next run keeps unless it is fresh', async () => {
  const program = source(`${HEADER}secret a = 1\nsecret b = 1`)
  const firsts = async (fresh: boolean) => {
    await session.run(program, { fresh })
    return Promise.all(
      [0, 1].map(
        async (step) =>
          ((await session.inspect(step)) as { coefficients: bigint[] }).coefficients[0],
      ),
    )
  }
  const [first, again, fresh] = [await firsts(false), await firsts(false), await firsts(true)]
  expect(again).toEqual(first)
  expect(new Set([...first, ...fresh]).size).toBe(4)
})

describe('files', () => {
  const files: Given = {}
  const text = (name: string) => new TextDecoder().decode(bytesOf(files[name]))
  const opened = (lines: string, more: Given = {}) =>
    session.run(source(lines, { ...files, ...more }))
  const OPEN = 'secretKey load("secret")\nsecret c = load("x")\n'

  beforeAll(async () => {
    const { outputs } = await run(
      'keys bob\nsecret x = [[1.5, -2], [0, 7]]\nsecret b = 1 using bob\noutput x, b',
    )
    files.x = await save({ kind: 'step', step: outputs[0].steps[0] })
    files.bobs = await save({ kind: 'step', step: outputs[1].steps[0] })
    files.secret = await save({ kind: 'secretKey', keySet: 'main' })
    files.public = await save({ kind: 'publicKey', keySet: 'main' })
    files.bob = kept.findLast(({ keySet }) => keySet === 'bob')!.bytes
  })

  test('a new session that is given the stored keys makes no others', async () => {
    const next = new Session(nodeWasm)
    next.restoreKeys(structuredClone(kept))
    expect(await save({ kind: 'secretKey', keySet: 'main' }, next)).toEqual(files.secret)
  })

  test('a loaded key names the scheme, and loaded values earn no tick', async () => {
    const windows = new Uint8Array(
      Buffer.from(
        `\ufeff${JSON.stringify(JSON.parse(text('secret')), null, 2).replaceAll('\n', '\r\n')}`,
        'utf16le',
      ),
    )
    const { outputs } = await opened(`${OPEN}y = c @ [2, 0.5]\noutput y`, { secret: windows })
    expect(outputs).toMatchObject([{ values: [2, 3.5], expected: null, verdict: 'unchecked' }])
  })

  test('with the public key alone, a result is saved blinded and not shown', async () => {
    const blind = await opened(
      'publicKey load("public")\nsecret c = load("x")\ny = c[0] * 0 + 4\noutput y',
    )
    expect([blind.ok, blind.outputs[0].values, blind.diagnostics.at(-1)!.code]).toEqual([
      true,
      null,
      'missing-key',
    ])
    const target = { kind: 'step', step: blind.outputs[0].steps[0] } as const
    const y = await save(target)
    expect(await save(target)).not.toEqual(y)
    expect(valuesOf(await opened(`${OPEN}output c`, { x: y }))).toEqual({ c: [4, 4] })
  })

  test.each<[string, string, () => Given, string, RegExp]>([
    [
      'no key',
      'scheme paillier\nsecret c = load("x")\n',
      () => ({}),
      'wrong-key',
      /makes a new one/,
    ],
    [
      "another's ciphertext",
      OPEN,
      () => ({ x: files.bobs }),
      'wrong-key',
      /another key|not encrypted under/,
    ],
    [
      'keys of two pairs',
      `publicKey load("bob")\n${OPEN}`,
      () => ({}),
      'wrong-key',
      /two different/,
    ],
    [
      'a key for a value',
      OPEN,
      () => ({ x: files.public }),
      'bad-file',
      /holds a public key, not ciphertexts/,
    ],
    ['a cut file', OPEN, () => ({ x: text('x').slice(0, 700) }), 'bad-file', /cut short/],
    [
      'a damaged prime',
      OPEN,
      () => ({ secret: text('secret').replace('"p":"', '"p":"B') }),
      'bad-file',
      /damaged|even/,
    ],
    ['a wild exponent', OPEN, () => ({ x: '{"v": "5", "e": 1e9}' }), 'bad-file', /exponent/],
    ['a table', OPEN, () => ({ x: 'a,b\n1,2' }), 'bad-file', /not a Paillier file/],
    [
      'a SEAL scheme',
      'scheme bfv\nsecretKey load("secret")\nsecret c = 1\n',
      () => ({}),
      'bad-file',
      /needs scheme paillier/,
    ],
    ['an absent file', OPEN.replace('"x"', '"y"'), () => ({}), 'bad-file', /no file "y"/],
    ['another size', `modulus 2048 bits\n${OPEN}`, () => ({}), 'wrong-parameters', /1024 bits/],
    [
      'a value out of range',
      OPEN.replace('"x")', '"x") in 0..9'),
      () => ({}),
      'out-of-range',
      /holds -2/,
    ],
    ['an overflow', `${OPEN}c = c * 2^1010\n`, () => ({}), 'overflow', /takes 10\d\d bits/],
  ])('%s is an error', async (_, lines, more, code, message) => {
    const result = await opened(`${lines}output c`, more())
    expect(errorsOf(result)[0]).toMatchObject({ code, message: expect.stringMatching(message) })
    expect(result.outputs.map(({ verdict }) => verdict)).not.toContain('right')
  })
})

test('a client line does what Paillier cannot, at the cost of a round', async () => {
  const program =
    'secret x = [-7, 2, 8] in -9..9\nd = 2 * x\nclient c = clip(d, 0, 5) in 0..5\ny = sum(c)\noutput y'
  const result = await run(program)
  expect([result.rounds, valuesOf(result).y]).toEqual([1, [0n + 4n + 5n]])
  const broken = await run(program.replace('in 0..5', 'in 0..4'))
  expect(errorsOf(broken).map(({ code }) => code)).toEqual(['out-of-range'])
})

test('a window that lies wholly in the padding gives 0', async () => {
  const result = await run(
    'secret x = [[2, -3]] in -9..9\ny = conv(x, [[5]], padding: 1)\noutput y',
  )
  expect(valuesOf(result).y.map(Number)).toEqual([0, 0, 0, 0, 0, 10, -15, 0, 0, 0, 0, 0])
})
