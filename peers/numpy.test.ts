import { spawnSync } from 'node:child_process'
import { afterAll, expect, test } from 'vitest'
import { arrayProgram, NUMPY_PRELUDE } from '../testing/array-programs.ts'
import { runInTheClear } from '../testing/plans.ts'
import { compiled, errorOf, run } from '../testing/programs.ts'
import { ask, cleanUp, prepare, serve, writeProject } from './halves/projects.ts'
import { python } from './libraries.ts'

// SEALPAD_PROGRAMS=1000 makes it a long run, and SEALPAD_SEED another one.
const COUNT = Number(process.env.SEALPAD_PROGRAMS ?? 100)
const SEED = Number(process.env.SEALPAD_SEED ?? 2)
const SCHEMES = ['bfv', 'ckks', 'bgv', 'ckks', 'paillier\nmodulus 1024 bits']

/** For each program and each of its outputs: the shape, and the values by rows. */
async function numpyAnswers(programs) {
  const script = programs.map(({ python: lines, outputs }) => {
    const shown = outputs.map((name) => `[list(np.shape(${name})), np.ravel(${name}).tolist()]`)
    return `${lines}\nprint([${shown.join(', ')}])`
  })
  const numpy = spawnSync(await python('tenseal'), ['-'], {
    input: [NUMPY_PRELUDE, ...script].join('\n'),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  expect(numpy.stderr).toBe('')
  return numpy.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

afterAll(cleanUp)

test(`${COUNT} chains of array operations agree with NumPy: in the clear, compiled and encrypted`, async () => {
  const programs = Array.from({ length: COUNT }, (_, i) => arrayProgram(SEED * 1e6 + i, SCHEMES))
  const answers = await numpyAnswers(programs)

  for (const [i, { scheme, program, outputs }] of programs.entries()) {
    const told = `seed ${SEED * 1e6 + i}\n${program.replace(/\[[^[\]]{60,}\]/g, '[…]')}\n`
    const result = await run(program, { trace: false, once: true })
    expect
      .soft(
        result.diagnostics.filter(({ code }) => code !== 'insecure-parameters'),
        told,
      )
      .toEqual([])
    if (!result.ok) continue
    // Paillier's plan has no slots, so its compiled form is judged by the run alone.
    const unencrypted = result.paillier ? null : runInTheClear(compiled(program).plan).outputs
    outputs.forEach((name, position) => {
      const [shape, right] = answers[i][position]
      const output = result.outputs.find((it) => it.name === name)
      // Across a round, each stretch keeps its own 20 bits.
      const allowed = scheme !== 'ckks' ? 0 : program.includes('client') ? 2 ** -10 : 2 ** -20
      expect.soft(output.shape, `${name}, ${told}`).toEqual(shape)
      expect
        .soft(errorOf(output.expected, right), `${name} in the clear, ${told}`)
        .toBeLessThan(1e-8)
      if (unencrypted)
        expect
          .soft(errorOf(unencrypted.get(name), right), `${name} compiled, ${told}`)
          .toBeLessThan(1e-8)
      expect
        .soft(errorOf(output.values, right), `${name} encrypted, ${told}`)
        .toBeLessThanOrEqual(allowed)
    })
  }
})

test('eight chains with client lines agree with NumPy as generated halves', async () => {
  const programs = Array.from({ length: 120 }, (_, i) =>
    arrayProgram(SEED * 1e6 + i, ['bfv', 'ckks', 'bgv']),
  )
    .filter(({ program }) => /^client /m.test(program) && compiled(program).plan.rounds > 0)
    .slice(0, 8)
  expect(programs).toHaveLength(8)
  const answers = await numpyAnswers(programs)
  for (const [i, { scheme, program, outputs }] of programs.entries()) {
    const [target, serverTarget] =
      i % 2 ? ['node-seal', 'seal-python'] : ['seal-python', 'node-seal']
    const project = writeProject(program, { target, serverTarget })
    const server = await serve(await prepare(project, serverTarget, 'server'))
    const given = await ask(await prepare(project, target, 'client'), server.url)
    await server.stop()
    outputs.forEach((name, position) => {
      const error = errorOf([given[name]].flat(Infinity), answers[i][position][1])
      expect(error, `${name} of\n${program}`).toBeLessThanOrEqual(scheme === 'ckks' ? 2 ** -10 : 0)
    })
  }
})
