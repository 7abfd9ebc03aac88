import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import initialize from 'node-seal'
import { afterAll, describe, expect, test } from 'vitest'
import { compile } from '../compiler/compile.ts'
import { createFileReader } from '../formats/reader.ts'
import { OPERATIONS } from '../model/operations.ts'
import { firstSlotsFrom } from '../model/placement.ts'
import { emit } from './emit.ts'
import { sealSubject } from './targets/seal/subject.ts'

// Inside the project, so that generated files find stock node-seal as a user's would.
mkdirSync('build', { recursive: true })
const folder = mkdtempSync(resolve('build/generated-'))
afterAll(() => rmSync(folder, { recursive: true }))

const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder })

/** Becomes part of a generated file: counts the SEAL objects that are alive. */
function watch(seal) {
  const alive = new Set()
  const counts = { made: 0, mostCiphertexts: 0 }
  const note = (object) => {
    if (typeof object?.isDeleted !== 'function') return object
    for (const other of alive) if (other.isDeleted()) alive.delete(other)
    alive.add(object)
    const ciphertexts = [...alive].filter((other) => other instanceof seal.Ciphertext).length
    counts.made++
    counts.mostCiphertexts = Math.max(counts.mostCiphertexts, ciphertexts)
    return object
  }
  const traps = {
    apply: (target, self, args) => note(Reflect.apply(target, self, args)),
    construct: (target, args) => note(new target(...args)),
  }
  const watched = { ...seal }
  for (const [name, type] of Object.entries(seal)) {
    if (!type?.prototype?.isDeleted) continue
    watched[name] = new Proxy(type, traps)
    for (const method of Object.keys(type.prototype)) {
      const { value } = Object.getOwnPropertyDescriptor(type.prototype, method)
      if (typeof value === 'function') type.prototype[method] = new Proxy(value, traps)
    }
  }
  process.on('exit', () => {
    const leaked = [...alive].filter((other) => !other.isDeleted()).map((o) => o.constructor.name)
    console.error(JSON.stringify({ ...counts, leaked }))
  })
  return watched
}

const lastJson = (text) => JSON.parse(text.trim().split('\n').at(-1))
const exercised = new Set()
const methods = new Set()
let fileCount = 0

function compiledOf(program, files = {}) {
  const compiled = compile(program, createFileReader(new Map(Object.entries(files))))
  expect(compiled.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
  return compiled
}

/** Runs the TypeScript as it is and the JavaScript under watch; `more` goes after the latter. */
async function run(program, { files = {}, more = '', edit = () => {} } = {}) {
  const compiled = compiledOf(program, files)
  const { plan } = compiled
  edit(plan)
  for (const { op } of plan.steps) exercised.add(`${plan.parameters.scheme} ${op}`)
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes)
  const [typed, untyped] = ['node-seal', 'node-seal-js'].map(
    (t) => emit(sealSubject(compiled), t).code,
  )
  for (const [, method] of typed.matchAll(/evaluator\.(\w+)\(/g)) methods.add(method)
  const stem = join(folder, String(fileCount++))
  writeFileSync(`${stem}.mts`, typed)
  writeFileSync(
    `${stem}-js.mjs`,
    untyped.replace('await initialize()', `(${String(watch)})($&)`) + more,
  )
  const [first, second] = [await node(`${stem}.mts`), await node(`${stem}-js.mjs`)]
  const objects = lastJson(second.stderr)
  expect(objects.leaked).toEqual([])
  expect(objects.made).toBeGreaterThan(2)
  const lines = second.stdout.trim().split('\n')
  const printed = [lastJson(first.stdout), JSON.parse(lines[0])]
  return { printed, further: lines.slice(1), code: typed, objects, warnings: first.stderr, plan }
}

function roughly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 3)
  if (Array.isArray(value)) return value.map(roughly)
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, roughly(item)]))
}

async function gives(program, outputs, options) {
  const result = await run(program, options)
  for (const printed of result.printed) expect(printed).toEqual(roughly(outputs))
  return result
}

// Small and insecure, because stock node-seal takes long to make a context.
const integers = (scheme = 'bfv', plain = '20 bits') =>
  `scheme ${scheme}\nsecurity none\ndegree 1024\ncoeff [50, 50, 50, 51]\nplain ${plain}\n`
const ckks = 'scheme ckks\nsecurity none\ndegree 1024\ncoeff [60, 40, 40, 60]\nscale 40 bits\n'

const count = (length, at = (i) => i + 1) => Array.from({ length }, (_, i) => at(i))
const left = (row, by) => [...row.slice(by), ...row.slice(0, by)]

describe.each(['bfv', 'bgv'])('%s', (scheme) => {
  test('arithmetic, coding, levels and forms', async () => {
    const [there, back] = scheme === 'bfv' ? ['toNtt', 'fromNtt'] : ['fromNtt', 'toNtt']
    await gives(
      `${integers(scheme)}secret a = [1, -2, 30]
secret b = [7, 8, 9]
public w = [3, 0, -1]
s = sub(add(a, b), negate(a))
p = relinearize(multiply(a, b))
q = subPlain(addPlain(multiplyPlain(a, w), w), 1)
e = exponentiate(a, 3)
low = modSwitchToNext(square(b))
lower = modSwitchTo(a, modSwitchToNext(low))
form = ${back}(${there}(b))
ntt = ${scheme === 'bfv' ? 'fromNtt(multiplyPlain(toNtt(a), toNtt(encode(w))))' : 'multiplyPlain(a, toNtt(encode(w)))'}
own = add(encryptSymmetric(encode([5, 6, 7])), encryptZero())
opened = decode(decrypt(own))
plain = decrypt(b)
again = add(encrypt(decode(decrypt(p))), a)
output s, p, q, e, low, lower, form, ntt, opened, plain, again, a`,
      {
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
        again: [8, -18, 300],
        a: [1, -2, 30],
      },
    )
  })

  test('rotations', async () => {
    const [top, bottom] = [count(512), count(512, (i) => i + 513)]
    await gives(
      `${integers(scheme)}secret m = 1..1024
r = rotateRows(m, -4)
swapped = rotateColumns(m)
g = applyGalois(m, 9)
output r, swapped, g`,
      {
        r: [...left(top, -4), ...left(bottom, -4)],
        swapped: [...bottom, ...top],
        g: [...left(top, 2), ...left(bottom, 2)],
      },
    )
  })

  test('polynomials and constants without batching', async () => {
    await gives(
      `${integers(scheme, '1024')}secret f = coefficients([1, -2, 3])
secret x = -6
g = addPlain(multiplyPlain(f, coefficients([0, 1, 1])), 5)
y = multiplyPlain(addPlain(x, 1), 4)
output g, y`,
      { g: [5, 1, -1, 1, 3], y: -20 },
    )
  })
})

test('dropping primes keeps a BGV value', async () => {
  const lines = 'secret a = [1, 2]\nb = modReduceToNext(a)\nc = modReduceTo(a, b)\noutput b, c'
  await gives(integers('bgv') + lines, { b: [1, 2], c: [1, 2] })
})

test('a result with no noise budget left is an error that names its line', async () => {
  const program = `${integers()}secret a = 1\nb = exponentiate(a, 2)\noutput b`
  expect((await gives(program, { b: 1 })).warnings).toBe('')
  const edit = ({ steps }) => Object.assign(steps.at(-1), { integer: 128 })
  await expect(run(program, { edit })).rejects.toThrow(/line 7 has no noise budget left/)
})

describe('ckks', () => {
  test('arithmetic, coding, levels, scales and forms', async () => {
    const { code, plan } = await gives(
      `${ckks}secret a = [0.5, -1.5, 2]
secret b = [1, 2, 3]
s = subPlain(sub(add(a, b), negate(a)), 0.25)
p = rescaleToNext(relinearize(multiply(a, b)))
q = addPlain(p, [1, 2, 3])
t = rescaleTo(square(a), p)
u = add(setScale(rescaleToNext(multiplyPlain(a, 3)), 40), modSwitchToNext(b))
v = addPlain(modReduceTo(a, p), modSwitchTo(encode([1, 1, 1]), p))
w = addPlain(toNtt(fromNtt(modReduceToNext(a))), modSwitchToNext(encode(2)))
x = decode(decrypt(add(encryptSymmetric(encode([5, 6])), encryptSymmetric([1, 1]))))
zero = encryptZero()
output s, q, t, u, v, w, x`,
      {
        s: [1.75, -1.25, 6.75],
        q: [1.5, -1, 9],
        t: [0.25, 2.25, 4],
        u: [2.5, -2.5, 9],
        v: [1.5, -0.5, 3],
        w: [2.5, 0.5, 4],
        x: [6, 7],
      },
    )
    expect(code).toContain(`${2 ** 80 / Number(plan.parameters.primes[2])}, 1)`)
  })

  test('rotations', async () => {
    const x = count(512, (i) => i / 511)
    await gives(
      `${ckks}secret x = linspace(0, 1, 512)\nr = rotateVector(x, 5)\ng = applyGalois(x, 3)\noutput r, g`,
      { r: left(x, 5), g: left(x, 1) },
    )
  })

  test('complex numbers in and out, on any level', async () => {
    const z = (re, im) => ({ re, im })
    await gives(
      `${ckks}secret z = [1 + 2i, -3i, 4]
turned = rescaleToNext(multiplyPlain(z, 1i))
moved = addPlain(turned, [1i, 1 + 1i, 0])
c = complexConjugate(z)
output moved, c`,
      {
        moved: [z(-2, 2), z(4, 1), z(0, 4)],
        c: [z(1, -2), z(0, 3), z(4, 0), ...count(509, () => z(0, 0))],
      },
    )
  })
})

describe('calls on a value with no other use are made in place', () => {
  // Each call takes the one before it as its first operand.
  const chain = (first, calls) =>
    calls.split(/\s+/).reduce((inner, call) => call.replace(/(?<=\()_/, inner), first)

  test('bgv', async () => {
    const calls = `negate(_) add(_,b) sub(_,a) square(_) relinearize(_) multiply(_,b) relinearize(_)
      exponentiate(_,2) multiplyPlain(_,-1) addPlain(_,5) subPlain(_,1) fromNtt(_) toNtt(_)
      rotateRows(_,1) rotateColumns(_) applyGalois(_,2047) modSwitchToNext(_) modSwitchTo(_,l3)
      modReduceToNext(_) modReduceTo(_,l1)`
    const value = (a, b) => -(((b - 2 * a) ** 2 * b) ** 2) + 4
    await gives(
      `${integers('bgv').replace('[50,', '[60, 60, 60, 60, 60, 50,')}secret a = [1, 2]
secret b = [5, 3]
l3 = modSwitchToNext(modSwitchToNext(b))
l1 = modSwitchToNext(modSwitchToNext(l3))
y = ${chain('add(a, encryptZero())', calls)}
p2 = encode(3)
p = toNtt(encode(2))
m = multiplyPlain(a, p)
n = multiplyPlain(l3, modSwitchTo(toNtt(p2), l3))
output y, m, n`,
      {
        y: count(1024, (i) => (i === 0 ? value(2, 3) : i === 511 ? value(1, 5) : 4)),
        m: [2, 4],
        n: [15, 9],
      },
    )
  })

  test('ckks', async () => {
    const calls =
      'multiply(_,a) relinearize(_) rescaleTo(_,low) rotateVector(_,1) complexConjugate(_)'
    await gives(
      `${ckks}secret a = [1, 2]
low = modSwitchToNext(a)
y = ${chain('negate(a)', calls)}
p = encode([3, 4])
s = square(a)
r = rescaleToNext(s)
t = setScale(r, 40)
z = addPlain(addPlain(t, modSwitchToNext(p)), modSwitchTo(p, low))
k = subPlain(s, 1)
j = relinearize(s)
l = rescaleTo(s, low)
output y, z, k, j, l`,
      {
        y: count(512, (i) => (i === 0 ? -4 : i === 511 ? -1 : 0)),
        z: [7, 12],
        k: [0, 3],
        j: [1, 4],
        l: [1, 4],
      },
    )
  })
})

test('secure parameters, and integers beyond 2^53', async () => {
  await gives(
    'scheme bfv\ndegree 4096\ncoeff [54, 55, 55]\nplain 576460752303423488\nsecurity none\nsecret a = -9007199254740995\ny = add(a, a)\noutput y',
    { y: '-18014398509481990' },
  )
  const secure = 'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits\nsecret a = 3\noutput a'
  expect((await gives(secure, { a: 3 })).code).toContain('SecLevelType.tc128')
})

test('matrices, clear outputs, wrapping and transparent results', async () => {
  await gives(
    `${integers('bfv', '12289')}transparent allow
wrap allow
secret m = [[1, 2, 3], [4, 5, 6]]
public w = [0.5, 2]
big = 2 ^ 60
n = multiplyPlain(m, -1)
zero = sub(m, m)
output n, zero, w, big`,
    {
      n: [
        [12288, 12287, 12286],
        [12285, 12284, 12283],
      ],
      zero: [
        [0, 0, 0],
        [0, 0, 0],
      ],
      w: [0.5, 2],
      big: '1152921504606846976',
    },
  )
})

describe('managed programs', () => {
  test('integers, with a vector longer than the slots', async () => {
    const x = count(2500)
    const { further } = await gives(
      `${integers('bfv', '30 bits')}secret x = 1..2500
secret a = [1, -2, 3] in -9..9
public m = [[1, 2, 3], [4, 5, 6]]
y = x * x - 1
s = sum(x)
v = m @ rotate(a, 1)
output y, s, v`,
      { y: x.map((n) => n * n - 1), s: (2500 * 2501) / 2, v: [7, 13] },
      { more: 'console.log(toJson(run({ x: SECRET_INPUTS.x.toReversed(), a: [9, 0, -9] })))' },
    )
    const y = x.map((n) => (2501 - n) ** 2 - 1)
    expect(JSON.parse(further[0])).toEqual({ y, s: (2500 * 2501) / 2, v: [9, 9] })
  })

  test('reals, with an approximation', async () => {
    const risk = (x) => 1 / (1 + Math.exp(0.4 - (1.5 * x[0] - 2 * x[1] + 0.3 * x[2])))
    const { further } = await gives(
      `scheme ckks\nsecurity none\ndegree 1024\nprecision 14 bits
secret x = [0.2, 0.7, 0.1] in 0..1
public w = [1.5, -2, 0.3]
risk = sigmoid(dot(x, w) - 0.4)
output risk`,
      { risk: risk([0.2, 0.7, 0.1]) },
      { more: `console.log(JSON.stringify(run({ x: [1, 0, 1] })))` },
    )
    expect(JSON.parse(further[0])).toEqual(roughly({ risk: risk([1, 0, 1]) }))
  })
})

test.each([
  ['bfv', integers()],
  ['ckks', ckks],
])('%s: a blinding plaintext is drawn anew in every run', async (_, settings) => {
  const edit = ({ steps }) => Object.assign(steps.findLast(({ data }) => data).data, { blind: 500 })
  const program = `${settings}secret a = [7, 8, 9]\ny = addPlain(a, [0, 1, 1])\noutput y`
  const [first, second] = (await run(program, { edit })).printed.map(({ y }) => y)
  expect([first[0], second[0]]).toEqual(roughly([7, 7]))
  expect(Math.hypot(first[1] - second[1], first[2] - second[2])).toBeGreaterThan(0.1)
})

test('data that repeats, and an output in several parts', async () => {
  const edit = ({ steps, outputs }) => {
    steps.find(({ data }) => data).data.period = 3
    outputs[0] = {
      ...outputs[0],
      shape: [2, 515],
      signed: true,
      placements: [firstSlotsFrom(0, 1024), firstSlotsFrom(1024, 6)],
      parts: [outputs[0].parts[0], outputs.pop().parts[0]],
    }
  }
  const all = [...count(1024, (i) => [7, 8, 0][i % 3]), -7, -8, 0, -7, -8, 0]
  const program = `${integers()}secret a = [7, 8]\nb = negate(a)\noutput a, b`
  await gives(program, { a: [all.slice(0, 515), all.slice(515)] }, { edit })
})

test('other inputs give their own results, and bad ones are refused by name', async () => {
  const attempts = [
    '{ a: [10, -10n, 0], k: 5 }, { w: [9, 9, 1] }',
    '{ a: [1, 11, 0], k: 5 }, PUBLIC_INPUTS',
    '{ a: [1, 2], k: 5 }, PUBLIC_INPUTS',
    '{ a: [1, 2, 3], k: 0.5 }, PUBLIC_INPUTS',
    '{ a: [1, 2, 3] }, PUBLIC_INPUTS',
    'SECRET_INPUTS, { w: [1, 2, 10] }',
  ]
  const { further } = await gives(
    `${integers()}secret a = [1, -2, 3] in -10..10
secret k = 2 in 0..5
public w = [4, 5, 6] in 0..9
y = add(multiplyPlain(a, w), k)
output y`,
    { y: [6, -8, 20] },
    {
      more: attempts
        .map((a) => `try { console.log(toJson(run(${a}))) } catch (e) { console.log(e.message) }\n`)
        .join(''),
    },
  )
  expect(further).toEqual([
    '{"y":[95,-85,5]}',
    'a[1] must be an integer from -10 to 10',
    'a must be an array of length 3',
    'k must be an integer from 0 to 5',
    'k must be an integer from 0 to 5',
    'w[2] must be an integer from 0 to 9',
  ])
})

test('a public value that is also used in the clear is no argument', async () => {
  const { code } = await gives(
    `${integers()}secret a = [1, 2]\npublic w = [3, 4]\ny = addPlain(multiplyPlain(a, w), w * 2)\noutput y`,
    { y: [9, 16] },
  )
  expect(code).toContain('const PUBLIC_RULES: Rules = {}')
})

test('evaluation leaves its arguments as they were, and needs no secret key', async () => {
  const { further } = await gives(
    `${integers()}secret a = [2, 3] in 0..9\na = relinearize(square(a))\noutput a`,
    { a: [4, 9] },
    {
      more: `scoped((scope) => {
  const tools = scope.adopt(setUp())
  const keys = scope.adopt(generateKeys(tools))
  const encrypted = scope.adopt(encryptInputs(tools, { publicKey: keys.publicKey }, { a: [1, 4] }))
  const serve = () => scope.adopt(evaluate(tools, { relinKeys: keys.relinKeys }, encrypted))
  for (const results of [serve(), serve()]) console.log(toJson(decryptOutputs(tools, keys, results)))
})`,
    },
  )
  expect(further).toEqual(['{"a":[1,16]}', '{"a":[1,16]}'])
})

test('a long run holds few ciphertexts at a time', async () => {
  const { objects } = await gives(
    `${integers()}secret a = [1, 2]\nx = a\nfor i in 1..200 {\n  y = negate(x)\n  x = sub(a, y)\n}\noutput x`,
    { x: [201, 402] },
  )
  expect(objects.mostCiphertexts).toBeLessThanOrEqual(4)
})

test('several key sets', async () => {
  const { code } = await gives(
    `${integers()}keys bob
secret a = [1, 2]
secret bobSecretKey = [3, 4] using bob
b = relinearize(square(bobSecretKey))
output a, b`,
    { a: [1, 2], b: [9, 16] },
  )
  expect(code.match(/new seal\.KeyGenerator/g)).toHaveLength(2)
})

describe("the user's words stay words", () => {
  test('names', async () => {
    const names = `class await seal scope tools evaluator encode decode rows signed check Array run
      console __proto__ constructor DEGREE Ciphertext publicKey sum x_2 class_ größe 数据 x² 𝒙 undefined
      Object BigInt JSON type of results toJson residue`.split(/\s+/)
    const lines = names.map((name, i) => `secret ${name} = ${i}\n${name} = addPlain(${name}, 100)`)
    await gives(
      `${integers()}${lines.join('\n')}\noutput ${names.join(', ')}`,
      Object.fromEntries(names.map((name, i) => [name, i + 100])),
    )
  })

  test('comments', async () => {
    const { code } = await gives(
      `${integers()}# Doubles it. */ \` ⟦ \${x}
secret a = [41, 42]
# @ts-expect-error\u2028process.exit(3)\u202e
b = add( # ⟧ \\
  a, a)
output b`,
      { b: [82, 84] },
    )
    expect(code).toContain('// 9 | b = add(')
    expect(code).toContain('// 10 | a, a)')
    expect(code).toContain('// 6 | # Doubles it.')
    expect(code).not.toMatch(/[\u2028\u202e]/)
    expect(code.slice(0, code.indexOf('SECRET_INPUTS'))).not.toContain('41, 42')
  })
})

describe('files', async () => {
  const seal = await initialize()
  const parameters = new seal.EncryptionParameters(seal.SchemeType.bfv)
  parameters.setPolyModulusDegree(1024)
  parameters.setCoeffModulus(seal.CoeffModulus.Create(1024, Int32Array.of(50, 50, 51)))
  parameters.setPlainModulus(seal.PlainModulus.Batching(1024, 20))
  const context = new seal.SEALContext(parameters, true, seal.SecLevelType.none)
  const generator = new seal.KeyGenerator(context)
  const [plain, cipher] = [new seal.Plaintext(), new seal.Ciphertext()]
  new seal.BatchEncoder(context).encode(BigInt64Array.of(2n, 3n), plain)
  new seal.Encryptor(context, generator.createPublicKey()).encrypt(plain, cipher)
  const { zstd, zlib } = seal.ComprModeType
  const oddName = "it's ⟦ ${c}.txt"
  const files = {
    'parameters.bin': parameters.saveToArray(zstd),
    'secret.txt': Buffer.from(`\ufeff${generator.secretKey().saveToBase64(zlib)}\r\n`, 'utf16le'),
    'relin.bin': generator.createRelinKeysSerializable().saveToArray(zstd),
    'plain.bin': plain.saveToArray(zstd),
    [oddName]: Buffer.from(JSON.stringify(cipher.saveToBase64(zstd))),
  }
  const program = (key) => `parameters load("parameters.bin")\nsecurity none\n${key}
secret c = load("${oddName}")
public p = load("plain.bin")
y = addPlain(relinearize(square(c)), p)
output y`

  test('are read by path, and other keys are made from the secret key', async () => {
    const y = [6, 12, ...count(1022, () => 0)]
    const { code } = await gives(program('secretKey load("secret.txt")'), { y }, { files })
    expect(code.length).toBeLessThan(12_000)
  })

  test('without a secret key, outputs are null', async () => {
    const { code } = await gives(program('relinKeys load("relin.bin")'), { y: null }, { files })
    expect(code).not.toContain('KeyGenerator')
  })
})

test('a program with no steps or no outputs', async () => {
  await gives(`${ckks}public w = [1, 2]\noutput w`, { w: [1, 2] })
  await gives(`${integers()}secret a = 1\nb = negate(a)`, {})
})

test('each step knows its lines, and only the helpers in use are there', () => {
  const program = `${integers()}secret a = [1, 2]\nb = relinearize(square(a))\noutput b`
  const compiled = compiledOf(program)
  const { code, stepLines, sourceLines } = emit(sealSubject(compiled), 'node-seal-js')
  const lines = code.split('\n')
  const calls = stepLines.map((numbers) => lines[numbers.at(-1) - 1].trim())
  expect(calls).toEqual([
    'const aPlain = encode(tools, scope, laidOut(aValues, [[0, 0, 2, 1, 1]]))',
    'encryptor.encrypt(aPlain, a)',
    'evaluator.square(a, b)',
    'evaluator.relinearizeInplace(b, relinKeys)',
  ])
  expect(sourceLines).toEqual([6, 6, 7, 7])
  expect(code).not.toMatch(/readSealFile|wordsOf|galoisKeys|repeat|import type/)
})

// These look back on the tests above.

test('every operation has run under every scheme that has it', () => {
  const all = Object.entries(OPERATIONS).flatMap(([op, { schemes }]) =>
    schemes.map((s) => `${s} ${op}`),
  )
  // These two destroy a BFV value, so the compiler lets no program with them through.
  const refused = ['bfv modReduceToNext', 'bfv modReduceTo']
  expect(all.filter((pair) => !exercised.has(pair))).toEqual(refused)
})

test("each of the evaluator's methods has run both in place and not", () => {
  const twin = (method) => (method.endsWith('Inplace') ? method.slice(0, -7) : `${method}Inplace`)
  expect([...methods].map(twin).filter((method) => !methods.has(method))).toEqual([])
})

test('all the TypeScript is clean under tsc --strict', async () => {
  const typed = readdirSync(folder).filter((name) => name.endsWith('.mts'))
  expect(typed.length).toBeGreaterThan(15)
  const compilerOptions = {
    strict: true,
    noEmit: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    erasableSyntaxOnly: true,
    verbatimModuleSyntax: true,
    target: 'ES2022',
    module: 'nodenext',
    types: ['node'],
  }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: typed }))
  const { stdout } = await node(resolve('node_modules/typescript/bin/tsc')).catch((failure) => ({
    stdout: failure.stdout || failure.message,
  }))
  expect(stdout).toBe('')
})
