import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { compile } from '../../src/compiler/compile.ts'
import { CPP } from '../../src/emit/printers/cpp.ts'
import { createFileReader } from '../../src/formats/reader.ts'
import { OPERATIONS } from '../../src/model/operations.ts'
import { generateCode, generateProject } from '../../src/session/code.ts'
import { command, cppHttplib, cppSeal } from '../libraries.ts'
import { bundle } from './bundle.ts'
import { CKKS, count, integers, sourceOf, times } from './programs.ts'
import { savedFiles } from './saved.ts'

const folder = mkdtempSync(join(tmpdir(), 'sealpad-cpp-'))
afterAll(() => rmSync(folder, { recursive: true }))

const ODD_NAME = "it's ??= \\n größe %s.txt"
const files = await savedFiles()
files[ODD_NAME] = files['cipher.json']

const left = (row, by) => [...row.slice(by), ...row.slice(0, by)]
const z = (re, im) => ({ re, im })
const [top, bottom] = [count(512), count(512, (i) => i + 513)]
const matrix = count(64, (i) => count(64, (j) => ((7 * i + 3 * j * j + i * j) % 11) - 5))
const corner = (rows, columns) => matrix.slice(0, rows).map((row) => row.slice(0, columns))
const vector = count(64, (i) => (i % 7) - 3)
const risk = (x) => 1 / (1 + Math.exp(0.4 - (1.5 * x[0] - 2 * x[1] + 0.3 * x[2])))
const scattered = count(1500, (i) => ((i * i) % 101) - 50)

/** Runs the program on inputs that `change` has edited, and prints the outputs or the error. */
const attempt = (change, more = '') => `try {
  auto inputs = example_secret_inputs(); ${more ? 'auto weights = example_public_inputs();' : ''} ${change};
  print_outputs(std::cout, run(inputs${more}));
} catch (const std::exception &error) { std::cout << '"' << error.what() << "\\"\\n"; }`

const rawIntegers = (scheme) => {
  const [there, back] = scheme === 'bfv' ? ['toNtt', 'fromNtt'] : ['fromNtt', 'toNtt']
  return {
    program: `${integers(scheme)}secret a = [1, -2, 30]
secret b = [7, 8, 9]
secret m = 1..1024
secret k = 4
public w = [3, 0, -1]
s = sub(add(a, b), negate(a))
p = relinearize(multiply(a, b))
q = subPlain(addPlain(multiplyPlain(a, w), w), 1)
e = exponentiate(a, 3)
low = modSwitchToNext(square(b))
lower = modSwitchTo(a, modSwitchToNext(low))
form = ${back}(${there}(b))
ntt = ${scheme === 'bfv' ? 'fromNtt(multiplyPlain(toNtt(a), toNtt(encode(w))))' : 'multiplyPlain(modReduceTo(a, modReduceToNext(b)), modSwitchToNext(toNtt(encode(w))))'}
own = add(encryptSymmetric(encode([5, 6, 7])), encryptZero())
opened = decode(decrypt(own))
plain = decrypt(b)
again = add(encrypt(decode(decrypt(k))), a)
r = rotateRows(m, -4)
swapped = rotateColumns(m)
g = applyGalois(m, 9)
output s, p, q, e, low, lower, form, ntt, opened, plain, again, a, r, swapped, g`,
    outputs: {
      s: [9, 4, 69],
      p: [7, -16, 270],
      q: [5, -1, -32],
      e: [1, -8, 27000],
      low: [49, 64, 81],
      lower: [1, -2, 30],
      form: [7, 8, 9],
      ntt: [3, 0, -30],
      opened: [5, 6, 7],
      plain: [7, 8, 9],
      again: [5, 2, 34],
      a: [1, -2, 30],
      r: [...left(top, -4), ...left(bottom, -4)],
      swapped: [...bottom, ...top],
      g: [...left(top, 2), ...left(bottom, 2)],
    },
  }
}

const NAMES = `class int new errno linux stdin NULL EOF I M_PI assert major seal std tools evaluator
  encode decode release repeat slice keys results outputs Tools Outputs main run round sum x_2 class_
  _x __LINE__ größe 数据 x² 𝒙 é e\u0301 plain_modulus slot_count secret_key inputs y1`.split(/\s+/)

const LOADING = (key) => `parameters load("parameters.bin")\nsecurity none\n${key}
secret c = load("${ODD_NAME}")
public p = load("plain.bin")
y = addPlain(relinearize(square(c)), p)
output y`
const LOADED = { y: [6, 12, ...count(1022, () => 0)] }

const CASES = {
  'every BFV call': rawIntegers('bfv'),
  'every BGV call': rawIntegers('bgv'),
  'every CKKS call, and complex numbers': {
    program: `${CKKS}secret a = [0.5, -1.5, 2]
secret b = [1, 2, 3]
secret c = [1 + 2i, -3i, 4]
secret line = linspace(0, 1, 512)
s = subPlain(sub(add(a, b), negate(a)), 0.25)
p = rescaleToNext(relinearize(multiply(a, b)))
q = addPlain(p, [1, 2, 3])
t = rescaleTo(square(a), p)
u = add(setScale(rescaleToNext(multiplyPlain(a, 3)), 40), modSwitchToNext(b))
v = addPlain(modReduceTo(a, p), modSwitchTo(encode([1, 1, 1]), p))
w = addPlain(toNtt(fromNtt(modReduceToNext(a))), modSwitchToNext(encode(2)))
x = decode(decrypt(add(encryptSymmetric(encode([5, 6])), setScale(encryptZero(), 40))))
r = rotateVector(line, 5)
g = applyGalois(line, 3)
moved = addPlain(rescaleToNext(multiplyPlain(c, 1i)), [1i, 1 + 1i, 0])
mirrored = complexConjugate(c)
public clear = [1i, 2]
output s, q, t, u, v, w, x, r, g, moved, mirrored, clear`,
    outputs: {
      s: [1.75, -1.25, 6.75],
      q: [1.5, -1, 9],
      t: [0.25, 2.25, 4],
      u: [2.5, -2.5, 9],
      v: [1.5, -0.5, 3],
      w: [2.5, 0.5, 4],
      x: [5, 6],
      r: count(512, (i) => ((i + 5) % 512) / 511),
      g: count(512, (i) => ((i + 1) % 512) / 511),
      moved: [z(-2, 2), z(4, 1), z(0, 4)],
      mirrored: [z(1, -2), z(0, 3), z(4, 0), ...count(509, () => z(0, 0))],
      clear: [z(0, 1), z(2, 0)],
    },
  },
  'a scale that all but fills the last prime': {
    program: `${CKKS.replace('[60, 40, 40,', '[41, 40,')}secret a = [0.125, -0.125]
y = addPlain(modSwitchToNext(a), 0.0625)
output y`,
    outputs: { y: [0.1875, -0.0625] },
    shows: 'mod_switch_to_next_inplace(plain',
  },
  'polynomials without batching': {
    program: `${integers('bgv', '1024')}secret f = coefficients([1, -2, 3])
secret x = -6
g = addPlain(multiplyPlain(f, coefficients([0, 1, 1])), 5)
y = multiplyPlain(addPlain(x, 1), 4)
output g, y`,
    outputs: { g: [5, 1, -1, 1, 3], y: -20 },
  },
  'integers of 60 bits, wrapping, matrices and clear outputs': {
    program: `${integers('bfv', '60 bits').replace('[50, 50, 50, 51]', '[59, 59, 59, 59]')}wrap allow
secret a = 9007199254740995
secret m = [[1, 2, 3], [4, 5, 6]]
public w = [0.5, 2e20]
y = add(a, a)
n = multiplyPlain(m, 2)
big = [2 ^ 60, 1]
huge = 2 ^ 70
output y, n, w, big, huge`,
    outputs: {
      y: '18014398509481990',
      n: [
        [2, 4, 6],
        [8, 10, 12],
      ],
      w: [0.5, 2e20],
      big: ['1152921504606846976', 1],
      huge: '1180591620717411303424',
    },
  },
  'managed integers: several parts, a matrix, a loop, and other inputs': {
    program: `scheme bfv\nsecurity none\ndegree 1024
secret x = ${JSON.stringify(scattered)}
secret v = ${JSON.stringify(vector)} in -9..9
public m = ${JSON.stringify(matrix)}
y = x * x - 1
s = sum(x)
product = m @ v
grown = v
for i in 1..5 {
  grown = grown + grown + v
}
output y, s, product, grown`,
    outputs: {
      y: scattered.map((n) => n * n - 1),
      s: scattered.reduce((a, b) => a + b),
      product: times(matrix, vector),
      grown: vector.map((n) => 63 * n),
    },
    shows: /for \(\S+ index = 0;/,
    after: attempt('inputs.x.assign(1500, -3); inputs.v.assign(64, 9)'),
    further: [
      {
        y: count(1500, () => 8),
        s: -4500,
        product: times(
          matrix,
          count(64, () => 9),
        ),
        grown: count(64, () => 567),
      },
    ],
  },
  'managed reals: an approximation, and other inputs': {
    program: `scheme ckks\nsecurity none\ndegree 1024\nprecision 14 bits
secret x = [0.2, 0.7, 0.1] in 0..1
public w = [1.5, -2, 0.3]
risk = sigmoid(dot(x, w) - 0.4)
output risk`,
    outputs: { risk: risk([0.2, 0.7, 0.1]) },
    after: attempt('inputs.x = {1, 0, 1}') + attempt('inputs.x[1] = std::nan("")'),
    further: [{ risk: risk([1, 0, 1]) }, 'x[1] must be from 0 to 1'],
  },
  'chained products': {
    program: `scheme bfv
secret x = ${JSON.stringify(vector.slice(0, 24))}
h = ${JSON.stringify(corner(5, 24))} @ x
y = ${JSON.stringify(corner(12, 5))} @ h
output y`,
    outputs: { y: times(corner(12, 5), times(corner(5, 24), vector)) },
    shows: 'multiply_matrix(tools',
  },
  'a product whose diagonals have two scales': {
    program: `scheme ckks
secret x = ${JSON.stringify(vector.slice(0, 8))}
s = x * x
z = s * s * x
y = ${JSON.stringify(corner(8, 8))} @ s
output y, z`,
    outputs: {
      y: times(
        corner(8, 8),
        vector.map((n) => n * n),
      ),
      z: vector.slice(0, 8).map((n) => n ** 5),
    },
    shows: 'multiply_matrix(tools',
  },
  'inputs are refused by name': {
    program: `${integers()}secret a = [1, -2, 3] in -10..10
secret k = 2 in 0..5
public w = [4, 5, 6] in 0..9
y = add(multiplyPlain(a, w), k)
output y`,
    outputs: { y: [6, -8, 20] },
    after: [
      'inputs = {{10, -10, 0}, 5}; weights.w = {9, 9, 1}',
      'inputs.a[1] = 11',
      'inputs.a.pop_back()',
      'inputs.k = -1',
      'weights.w[2] = 10',
    ]
      .map((change) => attempt(change, ', weights'))
      .join('\n'),
    further: [
      { y: [95, -85, 5] },
      'a[1] must be from -10 to 10',
      'a must have 3 values',
      'k must be from 0 to 5',
      'w[2] must be from 0 to 9',
    ],
  },
  'several key sets': {
    program: `${integers()}keys bob
secret a = [1, 2]
secret bob_secret_key = [3, 4] using bob
b = relinearize(square(bob_secret_key))
output a, b`,
    outputs: { a: [1, 2], b: [9, 16] },
  },
  'names and comments stay in their place': {
    program: `${integers()}${NAMES.map(
      (name, i) =>
        `secret ${name} = ${i}\n${name} = addPlain(${name}, 100) # ${['\\', '\\ \t', '??/', '*/ \u202e\0\u2028 #error'][i % 4]}`,
    ).join('\n')}\noutput ${NAMES.join(', ')}`,
    outputs: Object.fromEntries(NAMES.map((name, i) => [name, i + 100])),
  },
  'files are read by path': { program: LOADING('secretKey load("secret.txt")'), outputs: LOADED },
  'no secret key': { program: LOADING('relinKeys load("relin.bin")'), outputs: { y: null } },
  'no steps': { program: `${CKKS}public w = [1, 2]\noutput w`, outputs: { w: [1, 2] } },
  'no outputs': { program: `${integers()}secret a = 1\nb = negate(a)`, outputs: {} },
}

function codeOf(program) {
  const generated = generateCode(sourceOf(program, files), 'cpp')
  expect(generated.diagnostic).toBeUndefined()
  return generated.code
}

function roughly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 3)
  if (Array.isArray(value)) return value.map(roughly)
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, roughly(item)]))
}

const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

describe('generated C++, compiled with every warning as an error', () => {
  let executable
  beforeAll(async () => {
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes)
    const units = Object.values(CASES).map(({ program, after }) => ({
      code: codeOf(program),
      after,
    }))
    executable = await bundle(folder, 'cases', units)
  })

  test.each(Object.keys(CASES).map((name, index) => [name, index]))('%s', async (name, index) => {
    const { program, outputs, further = [], shows } = CASES[name]
    if (shows) expect(codeOf(program)).toMatch(shows)
    const printed = await command(executable, [String(index)], { cwd: folder })
    expect(jsonLines(printed)).toEqual(roughly([outputs, ...further]))
  })

  test('a file that is missing is named', async () => {
    const index = String(Object.keys(CASES).indexOf('files are read by path'))
    const cwd = mkdtempSync(join(folder, 'empty-'))
    await expect(command(executable, [index], { cwd })).rejects.toThrow(
      /ended with 1:\nError: parameters.bin cannot be opened/,
    )
  })
})

test('the cases make every call under every scheme that has it', () => {
  const reader = createFileReader(sourceOf('', files).files)
  const made = Object.values(CASES).flatMap(({ program }) => {
    const { steps, parameters } = compile(program, reader).plan
    return steps.map(({ op }) => `${parameters.scheme} ${op}`)
  })
  const all = Object.entries(OPERATIONS).flatMap(([op, { schemes }]) =>
    schemes.map((scheme) => `${scheme} ${op}`),
  )
  // These two destroy a BFV value.
  expect(all.filter((pair) => !made.includes(pair))).toEqual([
    'bfv modReduceToNext',
    'bfv modReduceTo',
  ])
})

test("no name becomes one of the compiler's or the headers' macros", async () => {
  const program = sourceOf(CASES['inputs are refused by name'].program)
  const { files: made } = generateProject(program, { target: 'cpp', serverTarget: 'cpp' })
  const input = made
    .flatMap(({ content }) => String(content).match(/^#include <.*/gm) ?? [])
    .join('\n')
  await cppHttplib()
  const flags = [...(await cppSeal()).compileFlags, '-std=gnu++17', '-x', 'c++', '-dM', '-E', '-']
  const defined = execFileSync('g++', flags, { input, encoding: 'utf8' })
  const macros = new Set(defined.match(/(?<=^#define )\w+(?= |$)/gm))
  expect(macros).toContain('linux')
  const { identifier } = CPP
  const reserved = new Set(CPP.keywords)
  const clashes = [...macros].filter((name) => macros.has(identifier(name)) && !reserved.has(name))
  expect(clashes).toEqual([])
})

test("a project builds and runs with its README's command", async () => {
  const project = generateProject(sourceOf(LOADING('secretKey load("secret.txt")'), files), {
    target: 'cpp',
  })
  const cwd = join(folder, 'project')
  for (const { path, content } of project.files) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true })
    writeFileSync(join(cwd, path), content)
  }
  const [, lines] = /```sh\n([^`]*)/.exec(
    project.files.find(({ path }) => path === 'README.md').content,
  )
  const env = {
    CMAKE_PREFIX_PATH: (await cppSeal()).prefix,
    CXXFLAGS: '-Werror',
  }
  const printed = await command('sh', ['-ec', lines], { cwd, env })
  expect(JSON.parse(printed.trim().split('\n').at(-1))).toEqual(LOADED)
})
