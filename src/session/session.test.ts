import { describe, expect, test } from 'vitest'
import {
  BFV,
  BGV,
  CKKS,
  errorOf,
  firstError,
  run,
  source,
  valuesOf,
} from '../../testing/programs.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { Session } from './session.ts'

const SMALL = 'scheme bfv\nsecurity none\ndegree 1024\ncoeff [40, 40, 40]\nplain 16 bits\n'
const plain = { compression: 'none' }

describe('raw calls', () => {
  test.each([
    [
      'polynomials',
      'scheme bgv\ndegree 4096\ncoeff default\nplain 1000\nsecret p = coefficients([1, 2, 3])\ny = addPlain(square(p), 5)',
      [6n, 4n, 10n, 12n, 9n],
    ],
    [
      'a substitution',
      `${BFV}secret p = coefficients([1, 2])\ny = applyGalois(p, 3)`,
      [1n, 0n, 0n, 2n],
    ],
    [
      'a composed rotation',
      `${BGV}galois [-1, 4]\nsecret x = 1..5\ny = rotateRows(x, 3)`,
      [4n, 5n, 0n],
    ],
    [
      'a scalar through decode',
      `${BFV}secret x = 7\ny = addPlain(encrypt(decode(decrypt(x))), [1, 2])`,
      [8n, 9n],
    ],
    [
      'two key sets',
      `${BFV}keys bob\nsecret a = [1, 2] using bob\ny = square(encrypt(decrypt(a)) )`,
      [1n, 4n],
    ],
  ])('%s', async (_, program, expected) => {
    const result = await run(`${program}\noutput y`)
    expect(result.diagnostics).toEqual([])
    expect(valuesOf(result, 'y').slice(0, expected.length)).toEqual(expected)
  })

  test('complex slots', async () => {
    const result = await run(
      `${CKKS}secret z = [1 + 2i, 3i, -1]\ny = multiplyPlain(complexConjugate(z), [1i, 1i, 1i])\noutput y`,
    )
    expect(
      errorOf(valuesOf(result, 'y'), [{ re: 2, im: 1 }, 3, { re: 0, im: -1 }, 0]),
    ).toBeLessThan(2 ** -16)
  })

  test('a zero that is given a scale raises no alarm', async () => {
    expect(
      (await run(`${CKKS}secret x = 2\ny = add(x, setScale(encryptZero(), x))\noutput y`))
        .diagnostics,
    ).toEqual([])
  })
})

describe('the trace', () => {
  test('has the state, the budget and the saved size of each step', async () => {
    const session = new Session(nodeWasm)
    const text = source(
      `${BFV}secret x = [2, 3]\ny = modSwitchToNext(relinearize(square(x)))\noutput y`,
    )
    const { trace } = await session.run(text)
    expect(trace.slice(1).map(({ state }) => [state.level, state.size])).toEqual([
      [1, 2],
      [1, 3],
      [1, 2],
      [0, 2],
    ])
    // A product costs about the bits of the plain modulus and of the degree together.
    expect(Math.abs(trace[1].noiseBudget - trace[2].noiseBudget - 32)).toBeLessThanOrEqual(3)
    for (const [step, { bytes }] of trace.entries())
      expect(await session.save(text, { kind: 'step', step }, plain)).toHaveLength(bytes)
  })

  test('a wrong value that harms no output is a warning', async () => {
    const result = await run(`${BFV}secret x = [2, 3]\nlost = square(square(square(x)))\noutput x`)
    expect([
      result.ok,
      result.diagnostics.map(({ code, severity }) => `${severity} ${code}`),
    ]).toEqual([true, ['warning noise-exhausted']])
  })

  test('without it, a wrong output is still traced to its line', async () => {
    const program = `${BFV}secret x = [2, 3]\na = square(x)\nb = square(a)\ny = negate(b)\noutput y`
    expect(
      firstError(program, (await run(program, { trace: false, fresh: true })).diagnostics),
    ).toEqual(['noise-exhausted', 'b = square(a)'])
  })

  test('can stop at a line, and shows the true values of one that wrapped', async () => {
    const session = new Session(nodeWasm)
    const result = await session.run(
      source(`${BFV}secret x = [-2000, 3]\na = square(x)\ny = negate(a)\noutput y`),
      { untilLine: 6 },
    )
    expect(result.trace.map(({ status, verdict }) => `${status} ${verdict}`).slice(2)).toEqual([
      'done wrong',
      'skipped unchecked',
    ])
    const { expected, decrypted } = await session.inspect(2)
    expect([expected[0], decrypted[0], decrypted.length]).toEqual([
      4000000n,
      4000000n % 1032193n,
      4096,
    ])
  })
})

describe('keys', () => {
  const text = source(
    `${SMALL}secret x = [1, 2]\ny = rotateRows(relinearize(square(x)), 1)\noutput y`,
  )
  const kinds = ['secretKey', 'publicKey', 'relinKeys', 'galoisKeys']
  const saved = async (session, from = text) => {
    const files = {}
    for (const kind of kinds)
      files[kind] = await session.save(from, { kind, keySet: 'main' }, plain)
    return files
  }

  test('stay through other parameters and a new session, until they are forgotten', async () => {
    const stored = []
    const session = new Session(nodeWasm, { onKey: (key) => stored.push(key) })
    const { parameters } = await session.run(text)
    const first = await saved(session)
    for (const bits of [17, 18, 19])
      await session.run(source(text.program.replace('16 bits', `${bits} bits`)))
    expect(await saved(session)).toEqual(first)
    const next = new Session(nodeWasm)
    next.restoreKeys(stored)
    expect(await saved(next)).toEqual(first)
    next.forgetKeys('main', parameters)
    expect((await saved(next)).secretKey).not.toEqual(first.secretKey)
  })

  describe('from files', async () => {
    const [alice, bob] = [new Session(nodeWasm), new Session(nodeWasm)]
    await alice.run(text)
    const files = {
      ...(await saved(alice)),
      x: await alice.save(text, { kind: 'step', step: 1 }, plain),
    }
    for (const [kind, bytes] of Object.entries(await saved(bob))) files[`bob's ${kind}`] = bytes
    const loading = (lines) => bob.run(source(SMALL + lines, files))

    test('evaluate without the secret key, and earn no tick', async () => {
      const result = await loading(
        'publicKey load("publicKey")\nsecret x = [1, 2]\ny = add(x, x)\noutput y',
      )
      expect([result.ok, result.outputs[0].values, result.outputs[0].verdict]).toEqual([
        true,
        null,
        'unchecked',
      ])
      const y = await bob.save(text, { kind: 'step', step: 2 }, { compression: 'zstd' })
      const opened = await bob.run(
        source(`${SMALL}secretKey load("secretKey")\nsecret y = load("y")\noutput y`, {
          ...files,
          y,
        }),
      )
      expect(opened.outputs[0]).toMatchObject({
        expected: null,
        maxError: null,
        verdict: 'unchecked',
      })
      expect(valuesOf(opened, 'y').slice(0, 3)).toEqual([2n, 4n, 0n])
    })

    test.each([
      ['wrong-key', 'secret y = load("x")'],
      ['wrong-key', 'secretKey load("bob\'s secretKey")\nsecret y = load("x")'],
      [
        'wrong-key',
        'secretKey load("secretKey")\npublicKey load("bob\'s publicKey")\nsecret y = [1, 2]',
      ],
      [
        'wrong-key',
        'secretKey load("secretKey")\nrelinKeys load("bob\'s relinKeys")\nsecret x = load("x")\ny = relinearize(square(x))',
      ],
      ['missing-key', 'publicKey load("publicKey")\nsecret x = 1\ny = relinearize(square(x))'],
      ['missing-key', 'galoisKeys load("galoisKeys")\nsecret x = load("x")\ny = rotateRows(x, 2)'],
      [
        'noise-exhausted',
        'secretKey load("secretKey")\nsecret x = load("x")\ny = square(square(square(x)))',
      ],
      [
        'overflow',
        'secretKey load("secretKey")\nsecret x = load("x")\ny = multiplyPlain(x, -20000)',
      ],
    ])('%s: %s', async (code, lines) => {
      const result = await loading(`${lines}\noutput y`)
      expect(firstError(SMALL + lines, result.diagnostics)).toEqual([
        code,
        lines.split('\n').at(-1),
      ])
      expect(result.outputs[0].verdict).not.toBe('right')
    })
  })
})

test('an edit repeats only the steps that it changes', async () => {
  const made = []
  const session = new Session(nodeWasm, {
    onProgress: ({ phase, label }) => /encrypt|evaluate/.test(phase) && made.push(label),
  })
  const program = (last) =>
    source(`${SMALL}secret a = [1, 2]\nsecret b = [1, 2]\nd = sub(a, b)\ny = ${last}\noutput y`)
  await session.run(program('add(d, a)'))
  made.length = 0
  expect(valuesOf(await session.run(program('sub(d, a)')), 'y')).toEqual([-1n, -2n])
  expect(made).toEqual(['Line 9, y: sub'])
})

test('the inside of a line is freed, and made again as the very same ciphertext', async () => {
  const made = []
  const session = new Session(nodeWasm, { onProgress: ({ label }) => made.push(label) })
  const program = (data, last) =>
    source(
      `scheme bfv\nsecret x = ${data} in 0..9\ny = sum(x * [5, 6, 7, 8])\nz = ${last}\noutput z`,
    )
  const first = program('[1, 2, 3, 4]', 'y + 1')
  const { steps, trace } = await session.run(first)
  const step = steps.findIndex(({ op }) => op === 'rotateRows')
  const calls = () => made.splice(0).filter((label) => label.startsWith('Line'))
  const saved = () => session.save(first, { kind: 'step', step }, plain)
  calls()
  const bytes = await saved()
  expect(calls()).toEqual(['Line 3, y: multiplyPlain', 'Line 3, y: rotateRows'])
  expect((await session.inspect(step)).decrypted.slice(0, 4)).toEqual([12n, 21n, 32n, 5n])

  const edited = await session.run(program('[1, 2, 3, 4]', 'y - 1'))
  expect(calls().filter((label) => !label.startsWith('Line 4'))).toEqual([])
  expect(edited.trace[step]).toEqual(trace[step])
  expect(Buffer.compare(await saved(), bytes)).toBe(0)

  made.length = 0
  expect(valuesOf(await session.run(program('[9, 0, 0, 1]', 'y - 1')), 'z')).toEqual([52n])
  expect(made.filter((label) => label.endsWith('encode'))).toEqual(['Line 2, x: encode'])
})

test('a run that no edit follows needs no more memory for ten times the steps', async () => {
  const heaps = []
  for (const count of [100, 1000]) {
    const program = `${SMALL}secret x = [1, 2]\ny = x\nfor i in 1..${count} {\n y = add(y, x)\n}\noutput y`
    const result = await new Session(nodeWasm).run(source(program), { trace: false, once: true })
    expect(valuesOf(result, 'y')).toEqual([BigInt(count + 1), BigInt(2 * count + 2)])
    heaps.push(result.heapBytes)
  }
  expect(heaps[1]).toBe(heaps[0])
})

test('parameters that come and go leave no memory behind, and keep their keys', async () => {
  const session = new Session(nodeWasm)
  const program = (bits) =>
    source(
      `scheme ckks\ndegree 8192\ncoeff [60, ${bits}, 60]\nsecret x = [1, 2] in 0..2\ny = sum(x * x)\noutput y`,
    )
  const secretKey = () => session.save(program(30), { kind: 'secretKey', keySet: 'main' }, plain)
  const [before, heaps] = [await secretKey(), []]
  for (let bits = 30; bits < 50; bits++) {
    const result = await session.run(program(bits))
    expect(valuesOf(result, 'y')).toEqual([expect.closeTo(5, 3)])
    heaps.push(result.heapBytes)
  }
  expect(Math.max(...heaps.slice(8))).toBe(Math.max(...heaps.slice(0, 8)))
  expect(Buffer.compare(await secretKey(), before)).toBe(0)
  await session.save(program(31), { kind: 'publicKey', keySet: 'main' }, plain)
  expect(await session.inspect(1)).toEqual({ failure: 'Run the program again to see this value.' })
})

test('a thousand runs, each with a SEAL error, leave the heap as it was', async () => {
  const session = new Session(nodeWasm)
  const heaps = []
  for (let i = 0; i < 1000; i++) {
    const program = `${SMALL}publicKey load("key")\nsecret x = [${i}, 1]\ny = relinearize(square(x))\noutput y`
    const key = (heaps.key ??= await session.save(
      source(SMALL),
      { kind: 'publicKey', keySet: 'main' },
      plain,
    ))
    const { diagnostics, heapBytes } = await session.run(source(program, { key }))
    expect(diagnostics.find(({ code }) => code === 'missing-key').sealMessage).toMatch(/relin_keys/)
    heaps.push(heapBytes)
  }
  expect(heaps.at(-1)).toBe(heaps[10])
  expect(
    valuesOf(await session.run(source(`${SMALL}secret x = 4\ny = square(x)\noutput y`)), 'y'),
  ).toEqual([16n])
})
