import { expect, test } from 'vitest'
import { session, source } from '../../testing/programs.ts'
import { disguiseSecrets } from '../language/secret-data.ts'

const analyzed = (program) => session.analyze(source(program))
const disguised = (program, published?) =>
  disguiseSecrets(program, analyzed(program).variables, published)
const outline = ({ diagnostics, parameters, variables }) => ({
  problems: diagnostics.map(({ code }) => code),
  parameters,
  variables: variables.map(({ name, shape, keySet }) => [name, shape, keySet]),
})

test.each([
  ['a scalar', 'bfv', 'secret x = 777'],
  ['a vector with a range', 'bgv', 'secret x = [777, -3] in -5..1000 # ages'],
  ['a matrix', 'ckks', 'secret x = [[0.777, 2],\n  [3, -4], [5, 6]]'],
  ['tiny numbers', 'ckks', 'secret x = [7.777e-9, 1e-9]'],
  ['complex numbers', 'ckks', 'secret x = [1 + 0.777i, 2]'],
  ['a complex scalar', 'ckks', 'secret x = 0.777i'],
  ['a polynomial', 'bfv', 'secret x = coefficients([777, 1])'],
  ['another key set', 'bfv', 'keys bob\nsecret x = fill(777, 3) using bob'],
  ['a range with a name in it', 'bfv', 'top = 1000\nsecret x = [777, 1] in 0..top'],
  ['a loop', 'bfv', 'for i in 1..2 {\n  secret x = [777, 1]\n}'],
])('%s gives way to random data that makes the same plan', (_, scheme, lines) => {
  const program = `scheme ${scheme}\n${lines}\ny = x + x\noutput y\n`
  const { text, lines: replaced } = disguised(program)
  expect(analyzed(program).parameters).not.toBeNull()
  expect(text).not.toContain('777')
  expect(replaced).toHaveLength(1)
  expect(outline(analyzed(text))).toEqual(outline(analyzed(program)))
})

test('public data, files and random data stay as they are', () => {
  const program =
    'scheme bfv\npublic w = [1, 2]\nsecret a = random(2, 0, 9)\nsecret b = csv("f", 1)\nsecret c = load("g")'
  expect(disguised(program)).toEqual({ text: program, lines: [] })
})

test.each([
  ['another line', 'd = [777, 1]\nsecret x = d * 2'],
  ['a chain of names', 'a = 777\nb = fill(a, 3)\nc = concat(b, b)\nx = encrypt(c)'],
  ['a function', 'fn f(a) = [777, a]\nsecret x = f(777)'],
  [
    'the operand of a function that encrypts',
    'fn hide(n, v) = encrypt(fill(v, n))\nx = hide(2, 777)',
  ],
  ['a name that a function reads', 'fn hide(v) = encrypt(d * v)\nd = [777, 1]\nx = hide(2)'],
  ['a call of encrypt', 'x = encrypt([777, -1])'],
  ['a call of encryptSymmetric', 'x = encryptSymmetric(encode(linspace(777, 779, 3)))'],
  ['a call of encode', 'p = encode(reshape(777..780, [2, 2]))\nx = encrypt(p)'],
  ['a plaintext that is never encrypted', 'x = encode([777, 1])'],
  ['a public line that is encrypted', 'public d = [777, 1]\nx = encrypt(d)'],
  ['a public line with a range', 'public d = [777, 1] in 1..1000\nx = encrypt(d)'],
  ['the list of a loop', 'for v in [777, 1] {\n  x = encrypt(v)\n}'],
  ['the round before', 'd = 1\nfor i in 1..2 {\n  x = encrypt(d)\n  d = 777\n}'],
  ['the ends of its own range', 'd = [777, 1]\nsecret x = d in d[1] - 9..d[0] + 9'],
  ['a disabled line', 'secret x = 1\n#off secret x = [777,\n#off 777]'],
  ['a line that a disabled one reads', 'secret x = 1\nd = [777]\n#off y = encrypt(d)'],
  [
    'a line that is commented out',
    'secret x = 1\n# secret x = [[777, 1],\n#   [777, 2]] in 0..1000',
  ],
])('data from %s is replaced, and the program still compiles', (_, lines) => {
  const { text } = disguised(`scheme bfv\n${lines}\noutput x\n`)
  expect(text).not.toContain('777')
  expect(analyzed(text).diagnostics).toEqual([])
})

test.each([
  ['has a syntax error', 'secret x = [777,\n  1 777,\n  777]'],
  ['is out of its range', 'secret x = [777, 1] in 0..5'],
  ['is text', 'secret x = ["Ann 777", "Bob"]'],
  ['lies past the errors that are read', `${'?\n'.repeat(500)}secret x = 777`],
])('data that %s is replaced too', (_, lines) => {
  expect(disguised(`scheme bfv\n${lines}\n`).text).not.toContain('777')
})

test('a vote cannot be told from its range', () => {
  const [yes, no] = [1, 0].map((vote) => disguised(`scheme bfv\nsecret x = ${vote}\n`).text)
  expect(yes).toBe(no)
})

test('the constants of the computation stay', () => {
  const steps = 'x = x * 31\ny = multiplyPlain(x, encode([32]))\nz = encrypt(decrypt(y))\noutput z'
  expect(disguised(`scheme bfv\nx = [777]\nx = encrypt(x)\n${steps}`).text).toContain(steps)
})

test("an example's own data stays, until it is changed", () => {
  const example = 'scheme bfv\nsecret a = [1, 2] in 0..999\nsecret b = [3, 4] in 0..999\n'
  expect(disguised(example.replace('999', '5'), example).lines).toEqual([])
  expect(disguised(example.replace('4', '777'), example).lines).toEqual([3])
})

test('Paillier data is replaced too', () => {
  const { text } = disguised(
    'scheme paillier\nsecret x = [0.777, 2]\nsecret n = 777\ny = x + n\noutput y',
  )
  expect([text.includes('777'), analyzed(text).diagnostics]).toEqual([false, []])
})
