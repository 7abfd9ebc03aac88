import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { compile } from '../compiler/compile.ts'
import { createFileReader } from '../formats/reader.ts'
import { plaintextBytes } from '../formats/seal/coefficients.ts'
import { emitProject } from './project.ts'
import { sealSubject } from './targets/seal/subject.ts'

// Inside the project, so that generated files find stock node-seal.
mkdirSync('build', { recursive: true })
const folder = mkdtempSync(resolve('build/projects-'))
afterAll(() => rmSync(folder, { recursive: true }))

const SPLIT = { target: 'node-seal', serverTarget: 'node-seal' }

function projectOf(program, deployment = SPLIT, given = {}) {
  const files = new Map(Object.entries(given))
  const compiled = compile(program, createFileReader(files))
  expect(compiled.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
  return emitProject(sealSubject(compiled, files), deployment)
}

const BFV = 'scheme bfv\nsecurity none\ndegree 1024\ncoeff [50, 50, 50]\nplain 20 bits\n'
const CKKS = 'scheme ckks\nsecurity none\ndegree 1024\ncoeff [50, 40, 40, 50]\nscale 40 bits\n'
const near = (value) => expect.closeTo(value, 3)

// A program, its outputs, and other secret inputs than its own.
const CASES = {
  'a plaintext that both halves need': [
    `${BFV}p = encode([1, 2])\nc = encrypt(p)\nd = addPlain(c, p)\noutput d, p`,
    { d: [2, 4], p: [1, 2] },
  ],
  'raw decryption, and one result under two names': [
    `${BFV}secret a = [1, -2]\nb = negate(a)\nc = b\nv = decode(decrypt(negate(b)))\noutput a, b, c, v`,
    { a: [1, -2], b: [-1, 2], c: [-1, 2], v: [1, -2] },
  ],
  'a decryption in the middle': [
    `${BFV}secret a = [1, -2]\nb = negate(encrypt(decrypt(square(a))))\noutput b`,
    { b: [-1, -4] },
  ],
  'a product that is not relinearized, and a zero': [
    `${BFV}secret a = 3\nsecret unused = 1\ny = add(square(a), encryptZero())\noutput y`,
    { y: 9 },
  ],
  'a value in several ciphertexts': [
    `${BFV}secret a = 1..1500\ny = a * 2\noutput y`,
    { y: Array.from({ length: 1500 }, (_, i) => 2 * i + 2) },
  ],
  'no outputs': [`${BFV}secret a = 1\nb = negate(a)`, {}],
  'two key sets': [
    `${BFV}keys bob\nsecret a = [2, 3]\nsecret b = [4, 5] using bob\nx = a * a\ny = b * b\noutput x, y`,
    { x: [4, 9], y: [16, 25] },
  ],
  'names that the halves use themselves': [
    `${BFV}secret objects = 2\nsecret fetch = 3\nanswer = objects * fetch\nPATH = answer + 1\npack = PATH + 1\noutput answer, PATH, pack`,
    { answer: 6, PATH: 7, pack: 8 },
  ],
  'public values as arguments': [
    `${CKKS}secret x = [1, 2]\npublic w = [3, 4] in 0..9\ny = rescaleToNext(multiplyPlain(x, w))\noutput y`,
    { y: [near(3), near(8)] },
  ],
  'complex numbers': [
    `${CKKS}secret z = [1 + 2i]\ny = conj(z)\noutput y`,
    { y: [{ re: near(1), im: near(-2) }] },
  ],
  'results go down only as far as the whole range allows': [
    `${CKKS}secret x = [0.5] in 0..1000\ny = rescaleToNext(relinearize(square(x)))\noutput y`,
    { y: [near(1e6)] },
    { x: [1000] },
  ],
}

test('both halves run, and are clean under tsc --strict', () => {
  const sources = []
  const runs = Object.entries(CASES).map(([name, [program, , inputs]], index) => {
    for (const { path, content } of projectOf(program).files) {
      const file = join(folder, String(index), path)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, content)
      if (path.endsWith('.mts')) sources.push(file)
    }
    return `outputs[${JSON.stringify(name)}] = await run(${index}, ${JSON.stringify(inputs)})`
  })
  const script = `async function run(index, inputs) {
      const [near, far] = [await import(\`./\${index}/client/client.mts\`), await import(\`./\${index}/server/server.mts\`)]
      const server = far.createService(far.PUBLIC_INPUTS)
      await new Promise((done) => server.listen(0, '127.0.0.1', done))
      const client = near.connect(\`http://127.0.0.1:\${server.address().port}\`)
      return client.run(inputs ?? near.loadSecretInputs()).finally(() => server.close())
    }
    const outputs = {}
    ${runs.join('\n')}
    console.log(JSON.stringify(outputs, (_, x) => (typeof x === 'bigint' ? Number(x) : x)))`
  const node = (...args) => execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })
  const right = Object.entries(CASES).map(([name, [, outputs]]) => [name, outputs])
  expect(JSON.parse(node('--input-type=module', '-e', script))).toEqual(Object.fromEntries(right))

  const manifest = projectOf(CASES['no outputs'][0]).files.find(
    ({ path }) => path === 'client/tsconfig.json',
  )
  const compilerOptions = { ...JSON.parse(manifest.content).compilerOptions, noUnusedLocals: true }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: sources }))
  const complaints = () => {
    try {
      return node(resolve('node_modules/typescript/bin/tsc'))
    } catch (failure) {
      return failure.stdout || failure.message
    }
  }
  expect(complaints()).toBe('')
})

test.each([
  ['secret a = 1\nb = addPlain(a, decrypt(a))\noutput b', 'in the clear'],
  ['secret a = 1\noutput a', 'no work for a server'],
])('a program that cannot be split is refused: %j', (lines, reason) => {
  expect(projectOf(BFV + lines).diagnostic).toMatchObject({
    code: 'unsupported',
    span: { line: 7 },
    message: expect.stringContaining(reason),
  })
})

test('no line of secret data is quoted in the server', () => {
  const program = `${BFV}# 7771 is the salary\nd = [7771,\n 7772]\nsecret a = d # 7773\ny = add(a, encrypt([7774]))\nz = negate(y)\noutput z`
  const texts = projectOf(program).files.filter(({ path }) => !path.startsWith('client/'))
  expect(texts.map(({ content }) => content).join()).toContain('| z = negate(y)')
  expect(texts.filter(({ content }) => /\b777\d\b/.test(content))).toEqual([])
})

test('the names of files cannot lead out of the project, nor clash', () => {
  const names = ['../../up.bin', '/up.txt', 'UP', '..', 'con.bin', "it's * é.bin"]
  const plaintext = plaintextBytes({ coefficients: BigUint64Array.of(1n) })
  const lines = names.map((name) => `public p = load("${name}")\na = addPlain(a, p)\n`)
  const given = Object.fromEntries(names.map((name) => [name, plaintext]))
  const { files } = projectOf(
    `${BFV}secret a = 1\n${lines.join('')}output a`,
    { target: 'node-seal-js' },
    given,
  )
  expect(files.map(({ path }) => path).filter((path) => /data|\.\./.test(path))).toEqual(
    ['up', 'up-2', 'up-3', 'file', 'file-con', 'it-s'].map((stem) => `data/${stem}.bin`),
  )
})

test('keys and parameters from one bundle are named by what they are', () => {
  const sample = (name) => readFileSync(`src/formats/samples/tenseal/${name}`)
  const given = { 'secret.ctx': sample('secret-context.bin'), 'x.ct': sample('x.bin') }
  const { files } = projectOf(
    'parameters load("secret.ctx")\nsecretKey load("secret.ctx")\nsecret x = load("x.ct")\ny = negate(x)\noutput y',
    SPLIT,
    given,
  )
  expect(files.map(({ path }) => path).filter((path) => path.includes('data/'))).toEqual([
    'client/data/parameters.bin',
    'client/data/secret-key.bin',
    'client/data/x.bin',
    'server/data/parameters.bin',
  ])
})

test('the code says that it cannot check a loaded ciphertext, and nothing else', () => {
  const sample = (name) => readFileSync(`src/formats/samples/tenseal/${name}`)
  const given = { 'secret.ctx': sample('secret-context.bin'), 'x.ct': sample('x.bin') }
  const warning = (...project) =>
    projectOf(...project)
      .files.filter(({ content }) => content.includes('The code cannot check'))
      .map(({ path }) => path)
  const loading = `parameters load("secret.ctx")\nsecret x = load("x.ct") in 0..9\ny = negate(x)\noutput y`
  expect(warning(loading, { target: 'node-seal' }, given)).toEqual(['README.md', 'main.mts'])
  expect(warning('scheme ckks\nsecret x = [10, 90] in 0..128\ny = x > 55\noutput y')).toEqual([])
})
