import { beforeAll, describe, expect, test } from 'vitest'
import { OPERATIONS } from '../../src/model/operations.ts'
import { generateCode } from '../../src/session/code.ts'
import { CKKS, count, integers, sourceOf, times } from '../cpp/programs.ts'
import { savedFiles } from '../cpp/saved.ts'
import { BINDINGS, codeFor, lint, refusalOf, runAll, scratch, within, write } from './harness.ts'

const saved = await savedFiles()
const ODD_FILE = "a'\\ {b} #.bin"
const files = { ...saved, [ODD_FILE]: saved['plain.bin'] }

const SMALL = 'security none\ndegree 1024\n'
const LOADED = 'parameters load("parameters.bin")\nsecurity none\n'
const padded = (values, length = 1024) => count(length, (i) => values[i] ?? 0)
const left = (row, by) => [...row.slice(by), ...row.slice(0, by)]
const [top, bottom] = [count(512), count(512, (i) => i + 513)]
const matrix = count(64, (i) => count(64, (j) => ((7 * i + j * j + i * j) % 11) - 5))
const vector = count(64, (i) => (i % 9) - 4)
const sigmoid = (x) => 1 / (1 + Math.exp(-x))
const bothSchemes = (name, make) =>
  Object.fromEntries(['bfv', 'bgv'].map((scheme) => [`${name} under ${scheme}`, make(scheme)]))

// `pyfhel` is why that library refuses the case.
const CASES = {
  ...bothSchemes('arithmetic', (scheme) => ({
    program: `${integers(scheme)}secret a = [1, -2, 30]
secret b = [7, 8, 10]
public w = [3, 0, -1]
s = add(add(a, b), encryptZero())
d = negate(sub(a, b))
p = relinearize(multiply(a, b))
q = subPlain(addPlain(multiplyPlain(a, w), w), 1)
e = exponentiate(a, 3)
low = modSwitchToNext(modSwitchToNext(a))
m = add(modSwitchTo(square(b), low), low)
unused = encode([5])
output s, d, p, q, e, m`,
    outputs: {
      s: [8, 6, 40],
      d: [6, 10, -20],
      p: [7, -16, 300],
      q: [5, -1, -32],
      e: [1, -8, 27000],
      m: [50, 62, 130],
    },
  })),
  ...bothSchemes('rotations', (scheme) => ({
    program: `${integers(scheme)}secret a = 1..1024
r = rotateRows(a, 3)
back = rotateRows(a, -5)
g = applyGalois(a, 9)
c = rotateColumns(a)
h = applyGalois(a, 2047)
output r, back, g, c, h`,
    outputs: {
      r: [...left(top, 3), ...left(bottom, 3)],
      back: [...left(top, -5), ...left(bottom, -5)],
      g: [...left(top, 2), ...left(bottom, 2)],
      c: [...bottom, ...top],
      h: [...bottom, ...top],
    },
    pyfhel: scheme === 'bgv' && /rotateColumns.*cannot swap the two rows/,
  })),
  'positive rotation steps, which sealapi could take for elements': {
    program: `${integers('bgv')}secret a = [1, 2, 3, 4]\nr = rotateRows(rotateRows(a, 1), 3)\noutput r`,
    outputs: { r: count(1024, (i) => (i >= 508 && i < 512 ? i - 507 : 0)) },
  },
  'NTT form': {
    program: `${integers()}secret a = [1, 2, 3]
y = fromNtt(multiplyPlain(toNtt(a), toNtt(encode([4, 5, 6]))))
output y`,
    outputs: { y: [4, 10, 18] },
    pyfhel: /NTT form/,
  },
  'decrypting on the way': {
    program: `${integers()}secret a = [1, -2, 3]
seen = decode(decrypt(square(a)))
ignored = decode(decrypt(a))
y = add(encrypt(seen), a)
p = encode([7, 8])
output y, seen, p`,
    outputs: { y: [2, 2, 12], seen: [1, 4, 9], p: [7, 8] },
  },
  'encrypting with both keys': {
    program: `${integers()}y = add(encryptSymmetric([1, 2]), encrypt([10, 20]))\noutput y`,
    outputs: { y: [11, 22] },
    pyfhel: /public key only/,
  },
  'polynomials beside batching': {
    program: `${integers()}secret a = coefficients([1, -2, 0])
y = multiplyPlain(a, coefficients([0, 3]))
output y`,
    outputs: { y: [0, 3, -6] },
  },
  'no batching, and wrapping': {
    program: `${integers('bfv', '1024')}wrap allow\nsecret x = 30\ny = addPlain(square(x), 100)\noutput y`,
    outputs: { y: 1000 },
    pyfhel: /plain 1024.*allows batching/,
  },
  'wrapping in slots': {
    program: `${integers('bfv', '12289')}wrap allow\nsecret x = [100, 200]\ny = square(x)\noutput y`,
    outputs: { y: [10000, 40000 % 12289] },
  },
  'integers beyond 2^53': {
    program: `scheme bfv\n${SMALL}secret a = [288230376151711001, -9007199254740993, 5]
y = a + 1
huge = 10 ^ 5000
output y, huge`,
    outputs: { y: ['288230376151711002', '-9007199254740992', 6], huge: `1${'0'.repeat(5000)}` },
  },
  'two key sets': {
    program: `${integers()}keys bob
secret a = [1, 2]
secret b = [3, 4] using bob
x = relinearize(square(a))
y = rotate(b * b, 1) using bob
output x
output y using bob`,
    outputs: { x: [1, 4], y: [16, 9] },
  },
  'outputs of several parts, matrices and clear values': {
    program: `scheme bfv\n${SMALL}secret a = 1..2500
secret m = [[1, 2, 3], [4, 5, 6]]
y = a * 2 - 1
n = m * m
half = [0.5, 2]
output y, n, half`,
    outputs: {
      y: count(2500, (i) => 2 * i + 1),
      n: [
        [1, 4, 9],
        [16, 25, 36],
      ],
      half: [0.5, 2],
    },
  },
  'no encryption at all': { program: 'scheme bfv\nx = 6 * 7\noutput x', outputs: { x: 42 } },
  ...bothSchemes('sums and comparisons', (scheme) => ({
    program: `scheme ${scheme}\n${SMALL}secret a = [3, 1, 2, 0, 3, 3, 1, 2] in 0..3
s = sum(a)
big = a > 1
p = poly(a, [1, 2, 3, 4, 5, 6, 7])
output s, big, p`,
    outputs: {
      s: 15,
      big: [1, 0, 1, 0, 1, 1, 0, 1],
      p: [3, 1, 2, 0, 3, 3, 1, 2].map((x) =>
        count(7).reduce((sum, c) => sum + c * x ** (c - 1), 0),
      ),
    },
  })),
  'a 64 × 64 matrix product': {
    program: `scheme bfv\n${SMALL}public m = ${JSON.stringify(matrix)}\nsecret v = ${JSON.stringify(vector)}\ny = m @ v\noutput y`,
    outputs: { y: times(matrix, vector) },
  },
  'a loop': {
    program: `${integers()}secret a = [1, 2]
y = add(a, a)
for i in 1..40 {
  y = addPlain(add(y, a), 1)
}
output y, a`,
    outputs: { y: [82, 124], a: [1, 2] },
  },
  'levels and scales by hand': {
    program: `${CKKS}secret x = [0.5, -1.5, 2]
x2 = rescaleToNext(relinearize(square(x)))
x4 = rescaleToNext(relinearize(square(x2)))
even = setScale(x2, 40)
s = add(even, modSwitchTo(x, x2))
r = add(modReduceTo(even, x4), modReduceToNext(modReduceToNext(x)))
t = rescaleTo(multiplyPlain(x, 3), x2)
u = multiplyPlain(x2, modSwitchToNext(encode([2, 2, 2], 20)))
v = rotateVector(x, -1)
output s, r, t, u, v, x4`,
    outputs: {
      s: [0.75, 0.75, 6],
      r: [0.75, 0.75, 6],
      t: [1.5, -4.5, 6],
      u: [0.5, 4.5, 8],
      v: padded([0, 0.5, -1.5, 2], 512),
      x4: [0.0625, 5.0625, 16],
    },
    bits: 12,
  },
  'complex data': {
    program: `scheme ckks\n${SMALL}secret z = [1 + 2i, -0.5i] in -2..2\ny = z * z + 1i\nc = [1i, 2]\noutput y, c`,
    outputs: {
      y: [
        { re: -3, im: 5 },
        { re: -0.25, im: 1 },
      ],
      c: [
        { re: 0, im: 1 },
        { re: 2, im: 0 },
      ],
    },
    bits: 20,
  },
  conjugates: {
    program: `${CKKS}secret z = [1 + 2i]\ny = complexConjugate(z)\noutput y`,
    outputs: { y: count(512, (i) => (i === 0 ? { re: 1, im: -2 } : { re: 0, im: 0 })) },
    bits: 20,
    pyfhel: /cannot conjugate/,
  },
  'a layer with a sigmoid': {
    program: `scheme ckks\n${SMALL}public m = ${JSON.stringify(matrix.slice(0, 6))}
secret v = ${JSON.stringify(vector)} in -4..4
y = sigmoid(m @ v / 100)
average = mean(v)
output y, average`,
    outputs: {
      y: times(matrix.slice(0, 6), vector).map((x) => sigmoid(x / 100)),
      average: vector.reduce((a, b) => a + b) / 64,
    },
    bits: 10,
  },
  'secure parameters that Sealpad chose': {
    program: 'scheme ckks\nsecurity 192\nsecret x = [0.5, -1]\ny = x * x\noutput y',
    outputs: { y: [0.25, 1] },
    bits: 20,
  },
  'files, however they are compressed and encoded': {
    program: `${LOADED}secretKey load("secret.txt")
relinKeys load("relin.bin")
secret c = load("cipher.json")
public p = load("${ODD_FILE}")
y = addPlain(relinearize(square(c)), p)
output y`,
    outputs: { y: padded([6, 12]) },
  },
  'keys made from a loaded secret key': {
    program: `${LOADED}secretKey load("secret.bin")
secret c = load("cipher.json")
y = add(rotateRows(c, 1), encrypt([10]))
output y`,
    outputs: { y: count(1024, (i) => ({ 0: 13, 511: 2 })[i] ?? 0) },
    pyfhel: /cannot make the .* from a loaded secret key/,
  },
  'no secret key': {
    program: `${LOADED}relinKeys load("relin.bin")\nsecret c = load("cipher.json")\ny = relinearize(square(c))\noutput y`,
    outputs: { y: null },
  },
  'names and comments that mean something in Python': {
    program: `${integers()}# """ \\ # noqa: E501 \u2028 raise SystemExit \u202e \0
secret lambda = [1] # ruff: noqa
secret __debug__ = [2]
secret ﬁ = [3]
secret fi = [4]
secret größe = [5]
encode = add(lambda, __debug__) # type: ignore
tools = add(ﬁ, größe)
he = add(encode, fi)
np = add(he, tools)
sum = add(np, np)
_ = negate(sum)
output lambda, ﬁ, fi, encode, tools, np, sum, _`,
    outputs: {
      lambda: [1],
      ﬁ: [3],
      fi: [4],
      encode: [3],
      tools: [8],
      np: [15],
      sum: [30],
      _: [-30],
    },
  },
}

const WITH_ARGUMENTS = `${integers()}secret a = [1, 2, 3] in -10..10
secret m = [[1, 2], [3, 4]] in 0..9
secret k = 2 in 0..5
public w = [1, 1, 2] in 0..9
y = multiplyPlain(a, w)
n = m * k
output y, n`
const SECRET = {
  a: [10, -10, 0],
  m: [
    [9, 0],
    [1, 2],
  ],
  k: 5,
}
const PUBLIC = { w: [9, 2, 1] }
const REALS = `scheme ckks\n${SMALL}secret x = [0.5, 1] in -2..2\ny = x * x\noutput y`
const WRONG_INPUTS: [program: string, inputs: object[], message: string][] = [
  [
    WITH_ARGUMENTS,
    [{ ...SECRET, a: [11, 0, 0] }, PUBLIC],
    'a[0] must be an integer from -10 to 10',
  ],
  [WITH_ARGUMENTS, [{ ...SECRET, a: [0, 0.5, 0] }, PUBLIC], 'a[1] must be an integer'],
  [WITH_ARGUMENTS, [{ ...SECRET, m: [[1, 2], [3]] }, PUBLIC], 'm[1] must be a list of length 2'],
  [WITH_ARGUMENTS, [{ ...SECRET, k: undefined }, PUBLIC], 'k must be an integer from 0 to 5'],
  [WITH_ARGUMENTS, [SECRET, { w: [0, 0, -1] }], 'w[2] must be an integer from 0 to 9'],
  [REALS, [{ x: [0, 'one'] }], 'x[1] must be a number from -2 to 2'],
]
const NOISY = `${integers()}secret a = [1, 1]\ny = exponentiate(a, 1024)\noutput y`

test('the cases make every call', () => {
  const programs = Object.values(CASES).map(({ program }) => program)
  const missing = Object.keys(OPERATIONS).filter((op) => !programs.join().includes(`${op}(`))
  expect(missing).toEqual([])
})

describe.each(BINDINGS)('%s', (target) => {
  const folder = scratch()
  const cases = Object.entries(CASES).map(([name, one]) => ({ name, ...one }))
  const able = cases.filter((one) => !one[target])
  const code = (program) => codeFor(program, target, files)
  let outcomes

  beforeAll(async () => {
    write(folder, files)
    outcomes = await runAll(target, folder, {
      ...Object.fromEntries(able.map(({ name, program }) => [name, { code: code(program) }])),
      ...Object.fromEntries(
        WRONG_INPUTS.map(([program, inputs, message]) => [
          message,
          { code: code(program), inputs },
        ]),
      ),
      integers: { code: code(WITH_ARGUMENTS), inputs: [SECRET, PUBLIC] },
      noisy: { code: code(NOISY) },
      reals: { code: code(REALS), inputs: [{ x: [-2, 1.5] }] },
    })
  })

  test.each(able)('$name', ({ name, outputs, bits }) => {
    expect(outcomes[name]).toEqual({ outputs: within(bits, outputs), warnings: [] })
  })

  test('takes other inputs', () => {
    expect(outcomes.integers.outputs).toEqual({
      y: [90, -20, 0],
      n: [
        [45, 0],
        [5, 10],
      ],
    })
    expect(outcomes.reals.outputs).toEqual(within(20, { y: [4, 2.25] }))
  })

  test.each(WRONG_INPUTS.map(([, , message]) => message))('says that %s', (message) => {
    expect(outcomes[message].error).toContain(`ValueError: ${message}`)
  })

  test('refuses a result without noise budget', () => {
    expect(outcomes.noisy.error).toMatch(/noise/)
  })

  test('is clean under ruff', async () => {
    expect(await lint(folder)).toBe('All checks passed!')
  })

  test('writes loops for what repeats', () => {
    const lengthOfEvaluate = (name) =>
      /^def evaluate[^]*?^ {4}return/m.exec(code(CASES[name].program))[0].split('\n').length
    expect(lengthOfEvaluate('a 64 × 64 matrix product')).toBeLessThan(35)
    expect(lengthOfEvaluate('a loop')).toBeLessThan(25)
  })

  test('refuses what the library cannot do, and names targets that can', () => {
    const refusals = [
      [
        `${integers()}transparent allow\nsecret a = [1]\ny = sub(a, a)\noutput y`,
        /transparent allow.*no switch/,
      ],
      [
        `${integers('bgv')}secret a = [1]\ny = modReduceToNext(a)\noutput y`,
        /has no modReduceToNext/,
      ],
      ...cases.filter((one) => one[target]).map((one) => [one.program, one[target]]),
    ]
    for (const [program, reason] of refusals) {
      expect(refusalOf(program, target, files)).toMatch(reason)
      expect(refusalOf(program, target, files)).toMatch(
        /^unsupported.*These targets can: node-seal/,
      )
    }
  })
})

test("Pyfhel's parameters allow for encrypting with the public key", () => {
  const program = 'scheme ckks\nsecret x = [0.5, 1]\ny = x * 1000\noutput y'
  const scaleBits = (target) => Number(/2\.0\*\*(\d+)/.exec(codeFor(program, target))[1])
  expect(scaleBits('pyfhel')).toBeGreaterThan(scaleBits('seal-python'))
})

test.each([
  [`${integers()}secret a = symmetric([1])\ny = negate(a)\noutput y`, /more noise than symmetric/],
  [`${integers()}secret a = [1]\ny = rotateRows(a, 0)\noutput y`, /rotate by 0/],
  [`${integers()}secret a = [1] in 0..1\ny = a ^ 1024\noutput y`, /may not hold that/],
])('Pyfhel refuses %j', (program, reason) => {
  expect(refusalOf(program, 'pyfhel')).toMatch(reason)
})

test("Pyfhel's code is linked to the steps of a run, also where its own steps differ", () => {
  const source = sourceOf('scheme bgv\nsecret x = [1, 2] in 0..3000\ny = x ^ 4\noutput y')
  const [pyfhel, other] = ['pyfhel', 'seal-python'].map((target) => generateCode(source, target))
  expect(pyfhel.sourceLines).toEqual(other.sourceLines)
  const lines = pyfhel.stepLines.at(-1).map((line) => pyfhel.code.split('\n')[line - 1])
  expect(lines.join()).toContain('relinearize')
})
