import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { compile } from '../compiler/compile.ts'
import { createFileReader } from '../formats/reader.ts'
import { emit } from './emit.ts'
import { sealSubject } from './targets/seal/subject.ts'

// Inside the project, so that generated files find stock node-seal.
mkdirSync('build', { recursive: true })
const folder = mkdtempSync(resolve('build/loops-'))
afterAll(() => rmSync(folder, { recursive: true }))
const files = []

function generate(program) {
  const compiled = compile(program, createFileReader(new Map()))
  expect(compiled.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
  const { code, stepLines } = emit(sealSubject(compiled), 'node-seal')
  expect(stepLines.filter((lines) => lines.length === 0)).toEqual([])
  const file = join(folder, `${files.length}.mts`)
  files.push(file)
  writeFileSync(file, code)
  return { code, file, evaluation: code.match(/^export function evaluate[^]*?^}$/m)[0] }
}

/** The outputs of each file, from one process. */
function outputsOf(...paths) {
  const imports = paths.map(
    (path) => `{ const m = await import(${JSON.stringify(pathToFileURL(path))})
console.log(JSON.stringify(m.run(m.SECRET_INPUTS), (_, x) => (typeof x === 'bigint' ? Number(x) : x))) }`,
  )
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', imports.join('\n')])
  return String(printed)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

const range = (length, at) => Array.from({ length }, (_, i) => at(i))
const matrix = (rows, columns) =>
  range(rows, (i) => range(columns, (j) => ((i * i + 3 * j + i * j) % 11) - 5))
const times = (m, x) => m.map((row) => row.reduce((sum, weight, j) => sum + weight * x[j], 0))
const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits))
const json = JSON.stringify

describe.each(['bfv', 'ckks'])('%s', (scheme) => {
  test('a 64 × 64 matrix product is one call over a table', () => {
    const [m, x] = [matrix(64, 64), range(64, (i) => (i % 7) - 3)]
    const { file, evaluation } = generate(
      `scheme ${scheme}\nsecret x = ${json(x)}\npublic m = ${json(m)}\nh = m @ x\ny = m @ h\noutput y`,
    )
    expect(outputsOf(file)).toEqual([{ y: near(times(m, times(m, x)), 2) }])
    // The client lays x out for the first product, so only the second takes diagonals.
    expect(evaluation.match(/multiplyMatrix/g)).toHaveLength(1)
    expect(evaluation.split('\n').length).toBeLessThan(40)
  })

  test('wide, tall and chained products, and a sum', () => {
    const [wide, tall, x] = [matrix(5, 24), matrix(12, 5), range(24, (i) => (i % 5) - 2)]
    const { file, evaluation } = generate(
      `scheme ${scheme}\nsecret x = ${json(x)}\nh = ${json(wide)} @ x\ny = ${json(tall)} @ h\ns = sum(x)\noutput h, y, s`,
    )
    const h = times(wide, x)
    expect(outputsOf(file)).toEqual([
      { h: near(h), y: near(times(tall, h)), s: expect.closeTo(-2, 3) },
    ])
    expect(evaluation).toContain('multiplyMatrix')
    expect(evaluation).toContain('rotateAndAdd')
  })

  test('a weighted sum', () => {
    const { file, evaluation } = generate(
      `scheme ${scheme}\nsecret a = 1\nsecret b = -2\nsecret c = 3\ny = 5 * a + 7 * b + 11 * c\noutput y`,
    )
    expect(outputsOf(file)).toEqual([{ y: expect.closeTo(24, 3) }])
    expect(evaluation).toContain('weightedSum')
  })
})

test('a product beside a deeper computation, whose diagonals have two scales', () => {
  const [m, x] = [matrix(8, 8), range(8, (i) => i / 8)]
  const { file, evaluation } = generate(
    `scheme ckks\nsecret x = ${json(x)}\ns = x ^ 2\nz = s ^ 4\ny = ${json(m)} @ s\noutput y, z`,
  )
  const power = (exponent) => x.map((v) => v ** exponent)
  expect(outputsOf(file)).toEqual([{ y: near(times(m, power(2))), z: near(power(8)) }])
  expect(evaluation).toContain('multiplyMatrix')
})

const T = 12289
const SMALL = `scheme bfv\nsecurity none\ndegree 1024\ncoeff [60, 60, 60, 60]\nplain ${T}\nwrap allow\ntransparent allow\n`

test('a long loop stays a loop', () => {
  const { file, evaluation } = generate(
    `${SMALL}secret a = 1\nsecret b = 2\nfor i in 1..500 {\n  a = addPlain(add(a, b), 3)\n}\noutput a`,
  )
  expect(outputsOf(file)).toEqual([{ a: 2501 }])
  expect(evaluation).toContain('index < 500')
  expect(evaluation.split('\n').length).toBeLessThan(25)
})

test('any loop of raw calls gives what plain arithmetic gives', async () => {
  const name = fc.constantFrom('a', 'b', 'c')
  const CALLS = {
    'add(X, Y)': (x, y) => x + y,
    'negate(X)': (x) => -x,
    'sub(negate(X), Y)': (x, y) => -x - y,
    'add(Y, multiplyPlain(X, 3))': (x, y) => y + 3 * x,
    'addPlain(addPlain(X, 2), 5)': (x) => x + 7,
    'addPlain(X, i)': (x, _, i) => x + i,
  }
  const line = fc.tuple(
    fc.constantFrom('a', 'a', 'c'),
    fc.constantFrom(...Object.keys(CALLS)),
    name,
    name,
  )
  const body = fc.array(line, { minLength: 1, maxLength: 3 })
  const programs = fc.tuple(
    body,
    fc.integer({ min: 3, max: 7 }),
    body,
    fc.subarray(['a', 'b', 'c'], { minLength: 1 }),
  )
  const cases = (await fc.sample(programs, { seed: 6, numRuns: 60 })).map(
    ([inner, rounds, after, shown]) => {
      const values = { a: 2, b: 3, c: 5 }
      const perform = (lines, i) => {
        for (const [to, call, x, y] of lines)
          values[to] = ((CALLS[call](values[x], values[y], i) % T) + T) % T
      }
      for (let i = 1; i <= rounds; i++) perform(inner, i)
      perform(after, 9)
      const text = (lines) =>
        lines
          .map(([to, call, x, y]) => `${to} = ${call.replace('X', x).replace('Y', y)}\n`)
          .join('')
      const program = `${SMALL}secret a = 2\nsecret b = 3\nsecret c = 5\nfor i in 1..${rounds} {\n${text(inner)}}\ni = 9\n${text(after)}output ${shown.join(', ')}`
      return {
        ...generate(program),
        right: Object.fromEntries(shown.map((one) => [one, values[one]])),
      }
    },
  )
  const looping = cases.filter(({ evaluation }) => evaluation.includes('for (let index'))
  expect(looping.length).toBeGreaterThan(8)
  expect(outputsOf(...looping.map(({ file }) => file))).toEqual(looping.map(({ right }) => right))
})

test('all of it is clean under tsc --strict', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: 'ES2022',
    module: 'nodenext',
    types: ['node'],
  }
  writeFileSync(join(folder, 'tsconfig.json'), json({ compilerOptions, files }))
  const tsc = resolve('node_modules/typescript/bin/tsc')
  expect(String(execFileSync(process.execPath, [tsc, '-p', folder]))).toBe('')
})
