import { expect, test } from 'vitest'
import {
  BFV,
  BGV,
  CKKS,
  errorOf,
  firstError,
  run,
  session,
  source,
  valuesOf,
} from '../../testing/programs.ts'
import { followFixes } from './follow.ts'

const squared = (x) => `rescaleToNext(relinearize(square(${x})))`
const X = 'secret x = [2, -1] # data\n'

// The mistake is on the last line but one; `y` has the right values once the fixes are followed.
test.each([
  ['scale-mismatch', `${CKKS}${X}y = add(square(x), x)`, [6, 0], 'scale mismatch'],
  [
    'scale-mismatch',
    `${CKKS.replaceAll('40', '28')}${X}y = add(${squared('x')}, modSwitchToNext(x))`,
    [6, 0],
  ],
  ['scale-mismatch', `${CKKS}${X}p = encode([1, 1], 30)\ny = addPlain(x, p)`, [3, 0]],
  ['scale-mismatch', `${CKKS}${X}y = add(x, encryptZero())`, [2, -1]],
  ['level-mismatch', `${CKKS}${X}y = add(${squared('x')}, x)`, [6, 0], 'parameter mismatch'],
  ['level-mismatch', `${BGV}${X}y = modSwitchTo(modSwitchToNext(x), x)`, [2, -1]],
  [
    'level-mismatch',
    `${CKKS}${X}fn times(a, b) = rescaleToNext(relinearize(multiply(a, b)))\ny = times(times(x, x), x)`,
    [8, -1],
  ],
  [
    'scale-out-of-bounds',
    `${CKKS}${X}y = square(square(square(x)))`,
    [256, 1],
    'scale out of bounds',
  ],
  [
    'chain-exhausted',
    `${BFV}${X}y = modSwitchToNext(modSwitchToNext(x))`,
    [2, -1],
    'end of modulus switching chain',
  ],
  ['chain-exhausted', `${CKKS}${X}y = x ^ 8 + 1`, [257, 2]],
  [
    'not-relinearized',
    `${BFV.replace('4096', '8192')}${X}a = multiply(square(x), x)\ny = relinearize(a)`,
    [8, -1],
    'not enough relinearization keys',
  ],
  ['ntt-form', `${CKKS}${X}y = square(fromNtt(x))`, [4, 1]],
  ['ntt-form', `${BFV}${X}y = addPlain(x, toNtt(encode([1, 1])))`, [3, 0]],
  ['transparent', `${CKKS}${X}y = sub(addPlain(x, 1), x)`, [1, 1], 'transparent'],
  ['transparent', `${CKKS}${X}y = multiplyPlain(x, [0, 0])`, [0, 0]],
  ['transparent', `${BGV}${X}y = multiplyPlain(x, 0)`, [0, 0]],
  [
    'missing-key',
    `${BFV}galois none\n${X}y = rotateColumns(rotateRows(x, 2048 - 1))`,
    [0, 0],
    'Galois key not present',
  ],
  ['missing-key', `${CKKS}${X}y = applyGalois(x, 16384 - 3)`, [-1, 0]],
  ['out-of-range', `${BFV}${X}y = rotateRows(x, 2049)`, [-1, 0]],
  [
    'out-of-range',
    `${BFV}secret x = fill(3, 5000)\ny = negate(x)`,
    Array(5000).fill(-3),
    undefined,
    'secret x',
  ],
  ['wrong-key', `${BFV}keys bob\n${X}y = decrypt(x) using bob`, [2, -1]],
  ['wrong-key', `${CKKS}keys bob\n${X}secret b = [1, 1] using bob\ny = add(x, b)`, [3, 0]],
  ['noise-exhausted', `${BFV}${X}y = modReduceToNext(x)`, [2, -1]],
  [
    'noise-exhausted',
    `scheme bgv\ndegree 4096\ncoeff [50, 35, 20]\nplain 30 bits\n${X}y = rotateRows(modSwitchToNext(x), 1)`,
    [-1, 0],
  ],
  ['noise-exhausted', `scheme bfv\ndegree 2048\n${X}y = x ^ 8`, [256, 1]],
  [
    'noise-exhausted',
    `${BFV.replace('20 bits', '65537')}wrap allow\n${X}y = exponentiate(x, 17)`,
    [2 ** 17 % 65537, 65536],
  ],
  ['overflow', `${BFV}secret x = [100, -3]\ny = multiplyPlain(x, 100000)`, [1e7, -3e5]],
  ['overflow', `${CKKS}secret x = fill(1e9, 4096)\ny = modSwitchToNext(modSwitchToNext(x))`, [1e9]],
  ['precision-lost', `${CKKS}${X}y = setScale(relinearize(square(x)), 40)`, [4, 1]],
  ['precision-lost', `${CKKS}precision 35 bits\n${X}y = square(x)`, [4, 1], undefined, 'secret x'],
  ['precision-lost', `${CKKS}${X}y = rescaleToNext(x)`, [2, -1]],
  ['noise-exhausted', `${BFV}${X}y = square(modReduceToNext(x))`, [4, 1]],
  [
    'insecure-parameters',
    `${CKKS.replace('8192', '4096')}${X}y = square(add(x, encryptZero()))`,
    [4, 1],
    undefined,
    'coeff',
  ],
  ['unknown-name', `${BFV}${X}y = nagate(x)`, [-2, 1]],
  ['type', `${BFV}${X}y = add(x, [1, 1])`, [3, 0]],
  ['unsupported', `${BFV}${X}y = x / 4`, [0.5, -0.25]],
])('%s: %s', async (code, body, expected, sealMessage, at = body.split('\n').at(-1)) => {
  const program = `${body}\noutput y`
  const { diagnostics } = await run(program)
  expect(firstError(program, diagnostics)).toEqual([code, expect.stringContaining(at)])
  if (sealMessage) expect(diagnostics[0].sealMessage).toContain(sealMessage)

  const { result, titles, program: fixed } = await followFixes(session, source(program))
  expect(result.diagnostics, fixed).toEqual([])
  expect(titles.length).toBeLessThanOrEqual(3)
  expect(result.parameters.security).toBe(128)
  expect(fixed.match(/allow|# data/g)).toEqual(program.match(/allow|# data/g))
  const allowed =
    result.parameters.scheme === 'ckks' ? 2 ** -11 * Math.max(1, ...expected.map(Math.abs)) : 0
  expect(errorOf(valuesOf(result, 'y'), expected), fixed).toBeLessThanOrEqual(allowed)
})

test('the same mistake on many lines is one fix', () => {
  const lines = Array.from({ length: 9 }, (_, i) => `r${i} = rotateVector(square(x), ${i + 1})`)
  const [{ fix }] = session.analyze(source(`${CKKS}${X}${lines.join('\n')}`)).diagnostics
  expect(session.analyze(source(fix.program)).diagnostics).toEqual([])
})

test('an output in NTT form is transformed back before it is shown', async () => {
  const { result } = await followFixes(session, source(`${BFV}${X}y = toNtt(x)\noutput y`))
  expect([result.ok, valuesOf(result, 'y')]).toEqual([true, [2n, -1n]])
})

test('where no parameters can help, the message says what limits it', async () => {
  const { diagnostics } = await run(
    `${BFV}secret x = [1, -1]\nfor i in 1..40 {\n  x = relinearize(square(x))\n}\noutput x`,
  )
  expect(diagnostics[0]).toMatchObject({
    code: 'noise-exhausted',
    message: expect.stringMatching(/No fix.*40 products.*32768/),
  })
  expect(diagnostics[0].fix).toBeUndefined()
})

test('a larger degree is not offered where it would change a rotation', async () => {
  const { diagnostics } = await run(
    `${BFV}secret x = random(4096, 0, 1)\nfor i in 1..4 {\n  x = relinearize(square(x))\n}\ny = rotateRows(x, -1)\noutput y`,
  )
  expect(diagnostics[0].message).toMatch(/would change which slots/)
})

test('fitting shrinks parameters that are too large, and keeps the security level', async () => {
  const program = `scheme bgv\nsecurity 192\ndegree 32768\ncoeff default\nplain 40 bits\n${X}y = relinearize(square(x))\noutput y`
  const result = await run(session.fit(source(program)).program)
  expect([result.ok, result.parameters.security, result.parameters.degree <= 8192]).toEqual([
    true,
    192,
    true,
  ])
})

test.each([BFV, BGV, BFV.replace('4096', '8192'), CKKS])(
  'the advised number of products holds under %s',
  async (settings) => {
    const { productsInARow } = session.analyze(source(settings)).advice
    const squarings = (count) =>
      run(`${settings}secret y = [1, -1]\nfor i in 1..${count} {\n  y = y * y\n}\noutput y`, {
        trace: false,
      })
    expect((await squarings(productsInARow)).ok).toBe(true)
    expect((await squarings(productsInARow + 2)).ok).toBe(false)
  },
)
