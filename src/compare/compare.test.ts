import { expect, test } from 'vitest'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { Session } from '../session/session.ts'
import { crossing, findCrossover, LENGTHS, type Curve } from './crossover.ts'
import { recommend } from './recommendation.ts'
import { COMPARED, tryScheme, type Costs, type Outcome } from './schemes.ts'

const session = new Session(nodeWasm)
const source = (program: string) => ({ program, files: new Map() })
const HEADER = 'scheme paillier\nmodulus 1024 bits\n'

async function compare(program: string) {
  const outcomes: Outcome[] = []
  for (const scheme of COMPARED) outcomes.push(await tryScheme(session, source(program), scheme))
  return outcomes
}

test('every scheme runs a sum of integers, and the crossover in bytes is where arithmetic puts it', async () => {
  const outcomes = await compare(`${HEADER}secret x = [3, 4, 5]\ny = sum(x)\noutput y`)
  const [bfv, bgv, ckks, paillier] = outcomes as Costs[]
  expect([bfv, bgv, paillier].map(({ maxError }) => maxError)).toEqual([0, 0, 0])
  expect(ckks.maxError).toBeLessThan(2 ** -20)
  expect(paillier).toMatchObject({ keyBytes: 128, ciphertextBytes: 4 * 256, extrapolated: false })
  expect(bfv.keyBytes).toBeGreaterThan(10_000)

  const { seal, paillier: curve, bytes } = (await findCrossover(session, outcomes))!
  expect(curve.points.map((point) => point.bytes)).toEqual(
    LENGTHS.map((length) => 2 * 256 * length),
  )
  expect([curve.points[0].extrapolated, curve.points.at(-1)!.extrapolated]).toEqual([false, true])
  expect(512 * bytes.length!).toBeGreaterThan(seal.points[0].bytes)
  expect(512 * (bytes.length! - 1)).toBeLessThanOrEqual(seal.points[0].bytes)
}, 120_000)

test("a scheme that cannot says why, on the user's own line", async () => {
  const outcomes = await compare(
    'scheme ckks\ndegree 8192\nscale 40 bits\nsecret x = [0.5]\ny = x * x\noutput y',
  )
  expect(outcomes).toMatchObject([
    { line: 4, reason: expect.stringContaining('integers only') },
    { line: 4 },
    { parameters: { degree: 8192 } },
    { line: 5, reason: expect.stringContaining('product of two secrets') },
  ])
  expect(recommend(outcomes)!.scheme).toBe('ckks')
})

test.each([
  ['plain 257\nwrap allow', /modulo the plain modulus/],
  ['security 256', /256-bit security/],
])('Paillier does not stand in for %j', async (settings, reason) => {
  const outcome = await tryScheme(
    session,
    source(`scheme bfv\n${settings}\nsecret x = 1\noutput x`),
    'paillier',
  )
  expect(outcome).toMatchObject({ reason: expect.stringMatching(reason) })
})

test('a Paillier program that would take minutes is marked as extrapolated', async () => {
  const outcome = await tryScheme(
    session,
    source(`${HEADER}secret x = 1..50000\ny = sum(x)\noutput y`),
    'paillier',
  )
  expect(outcome).toMatchObject({
    extrapolated: true,
    maxError: null,
    ciphertextBytes: 50_001 * 256,
  })
})

test('the recommendation weighs time against bytes, and puts exactness first', () => {
  const costs = (scheme: string, ms: number, ciphertextBytes: number) =>
    ({ scheme, ms, ciphertextBytes, keyBytes: 0, securityBits: 128 }) as Costs
  const [bfv, ckks] = [costs('bfv', 10, 1e6), costs('ckks', 5, 1e5)]
  expect(recommend([bfv, ckks, costs('paillier', 500, 1e3)])).toMatchObject({
    scheme: 'paillier',
    reasons: expect.arrayContaining(['CKKS computes 100 times as fast.']),
  })
  expect(recommend([bfv, ckks, costs('paillier', 900, 1e3)])!.scheme).toBe('bfv')
  expect(recommend([ckks, costs('paillier', 500, 1e3)])!.scheme).toBe('ckks')
  expect(recommend([{ scheme: 'bfv', line: 1, reason: '' }])).toBeNull()
})

test('a crossing past the measured lengths is marked, and one past the slots is none', () => {
  const curve = (slots: number, ms: number, measured: number): Curve => ({
    scheme: 'bfv',
    slots,
    points: LENGTHS.map((length) => ({
      length,
      ms: ms * Math.ceil(length / slots),
      bytes: 0,
      extrapolated: length > measured,
    })),
  })
  const against = (ms: number) => crossing(curve(4096, ms, Infinity), curve(1, 2, 8), 'ms')
  expect([1, 9, 101, 9000].map(against)).toEqual([
    { length: 1, extrapolated: false },
    { length: 5, extrapolated: false },
    { length: 51, extrapolated: true },
    { length: null, extrapolated: true },
  ])
})

test("lines inside a reason are the user's own too", async () => {
  const program = 'scheme ckks\ndegree 8192\nscale 40 bits\n#off secret x = 1\ny = x + 1\noutput y'
  expect(await tryScheme(session, source(program), 'bfv')).toMatchObject({
    line: 5,
    reason: expect.stringContaining('from line 4'),
  })
})

test('nothing is recommended for a program with no output', async () => {
  expect(recommend(await compare('scheme bfv\nsecret x = 1\ny = x + 1'))).toBeNull()
})
