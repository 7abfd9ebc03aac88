import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { generateCode } from '../src/session/code.ts'
import { writeProject } from './halves/projects.ts'
import { command, npmPackage } from './libraries.ts'

const SMALL = 'security none\ndegree 1024\n'
const integers = (scheme) => `scheme ${scheme}\n${SMALL}coeff [55, 55, 55, 55]\nplain 20 bits\n`
const CKKS = `scheme ckks\n${SMALL}coeff [60, 40, 40, 40, 60]\nscale 40 bits\n`
const near = (...values) => values.map((value) => expect.closeTo(value, 3))
const MATRIX = '[[1, 2, 3, 4], [5, -6, 7, 8], [9, 1, -2, 3], [4, 5, 6, -7]]'

// Nested calls are made in place, and those on a value that is read again are not.
const integerCalls = (scheme) => [
  `${integers(scheme)}secret a = [1, -2, 3]
b = encryptSymmetric([4, 5, 6])
sums = subPlain(addPlain(sub(add(negate(a), b), encryptZero()), [1, 1, 1]), 2)
products = relinearize(multiply(relinearize(square(multiplyPlain(a, 2))), b))
cubes = exponentiate(negate(a), 3)
low = modSwitchToNext(a)
lowered = modSwitchTo(negate(b), low)
turned = rotateColumns(rotateColumns(rotateRows(applyGalois(rotateRows(a, -2), 3), 2)))[0:2]
read = decode(decrypt(b))
output sums, products, cubes, low, lowered, turned, read`,
  {
    sums: [2, 6, 2],
    products: [16, 80, 216],
    cubes: [-1, 8, -27],
    low: [1, -2, 3],
    lowered: [-4, -5, -6],
    turned: [-2, 3],
    read: [4, 5, 6],
  },
]

const CASES = [
  integerCalls('bfv'),
  integerCalls('bgv'),
  [
    `${integers('bfv')}secret a = [1, 2]\ny = fromNtt(multiplyPlain(toNtt(a), toNtt(encode([3, 4]))))\noutput y`,
    { y: [3, 8] },
  ],
  [
    `scheme bfv\n${SMALL}coeff [55]\nplain 12289\ntransparent allow\nsecret p = coefficients([1, 2, 0])\ny = square(p)\nz = sub(p, p)\noutput y, z`,
    { y: [1, 4, 4], z: [0, 0, 0] },
  ],
  [
    `${CKKS}secret x = [0.5, -2]
secret z = [1 + 2i]
sq = rescaleToNext(relinearize(square(x)))
y = add(setScale(sq, 40), modReduceTo(x, sq))
w = addPlain(modReduceToNext(negate(x)), modSwitchToNext(encode([1, 1])))
v = rescaleTo(multiplyPlain(x, 3), sq)
c = conj(z)
output y, w, v, c`,
    {
      y: near(0.75, 2),
      w: near(0.5, 3),
      v: near(1.5, -6),
      c: [{ re: near(1)[0], im: near(-2)[0] }],
    },
  ],
  [
    `${CKKS}secret x = [1, 0, -1, 2]\ny = ${MATRIX} @ x\ns = sum(y)\np = poly(x, [1, 2, 3, 4])\noutput y, s, p`,
    { y: near(6, 14, 17, -16), s: near(21)[0], p: near(10, 1, -2, 49) },
  ],
  [
    `${integers('bgv')}secret a = 1\nsecret b = 2\nfor i in 1..5 {\n  a = add(b, multiplyPlain(a, 2))\n}\noutput a`,
    { a: 94 },
  ],
]

test('node-seal 5 makes every kind of call, and takes other inputs', async () => {
  const program = 'scheme bfv\nsecret a = [1, 2] in -100000000..100000000\ny = a * a\noutput y'
  const cwd = writeProject(program, { target: 'node-seal-5' })
  symlinkSync(join(await npmPackage('node-seal@5.1.7'), 'node_modules'), join(cwd, 'node_modules'))
  const imports = CASES.map(([text], index) => {
    const { code, diagnostic } = generateCode({ program: text, files: new Map() }, 'node-seal-5')
    expect(diagnostic).toBeUndefined()
    writeFileSync(join(cwd, `${index}.mjs`), code)
    return `await show('./${index}.mjs')`
  })
  const script = `async function show(path) {
      const { run, loadSecretInputs } = await import(path)
      console.log(JSON.stringify(run(loadSecretInputs()), (_, x) => (typeof x === 'bigint' ? Number(x) : x)))
    }
    ${imports.join('\n')}
    const { run } = await import('./main.mjs')
    console.log(JSON.stringify(run({ a: [-99999999, 7] }).y.map(String)))`
  const printed = await command(process.execPath, ['--input-type=module', '-e', script], { cwd })
  expect(
    printed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([...CASES.map(([, outputs]) => outputs), ['9999999800000001', '49']])
})

test('a plain modulus on which node-seal 5 would fail is refused', () => {
  const program = 'scheme bfv\nplain 1024\nsecret a = 3\ny = square(a)\noutput y'
  expect(generateCode({ program, files: new Map() }, 'node-seal-5')).toMatchObject({
    diagnostic: { code: 'unsupported', span: { line: 2 } },
    able: expect.arrayContaining(['node-seal']),
  })
})

test.each(['node-seal', 'node-seal-5'])(
  "the commands of a %s project's README run it",
  async (target) => {
    const cwd = writeProject(`${integers('bfv')}secret a = [2, -3]\ny = a * a\noutput y`, {
      target,
    })
    const [, lines] = /```sh\n([^`]*)/.exec(readFileSync(join(cwd, 'README.md'), 'utf8'))
    expect((await command('sh', ['-ec', lines], { cwd })).trim()).toMatch(/\n\{"y":\[4,9\]\}$/)
  },
)
