import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { PAILLIER_TARGETS } from '../../src/emit/targets.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { generateCode, generateProject } from '../../src/session/code.ts'
import { Session } from '../../src/session/session.ts'
import { command, python } from '../libraries.ts'

const root = mkdtempSync(join(tmpdir(), 'sealpad-phe-'))
symlinkSync(resolve('node_modules'), join(root, 'node_modules'))
let interpreter: string
beforeAll(async () => void (interpreter = await python('phe')))
afterAll(() => rmSync(root, { recursive: true }))

function folderWith(files: { path: string; content: string | Uint8Array }[]) {
  const folder = mkdtempSync(join(root, 'case-'))
  for (const { path, content } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}

const start = (target: string, stem: string): [string, string[]] =>
  target === 'phe' ? [interpreter, [`${stem}.py`]] : [process.execPath, [`${stem}.mjs`]]
const printed = async (target: string, stem: string, cwd: string, env = {}) =>
  JSON.parse(await command(...start(target, stem), { cwd, env: { ...process.env, ...env } }))

function project(
  source: Parameters<typeof generateProject>[0],
  deployment: Parameters<typeof generateProject>[1],
) {
  const made = generateProject(source, deployment)
  if (!made.ok) throw new Error(made.diagnostic.message)
  return folderWith(made.files)
}

const SOURCE = {
  files: new Map(),
  program: `scheme paillier
    modulus 1024 bits
    secret key = [31337, -4] in -40000..40000
    secret r = [0.5, -1.25]
    secret __proto__ = 10^40
    public m = [[1, 0], [4, -90125]]
    total = sum(key) - 5 # """ */ \\
    class = concat(m @ key, 7, 1 - key[1])
    big = -3 * __proto__ + 1
    real = r * 0.37 - key / 8 + 1.25
    grid = m * r[0]
    row = r @ [[1, 2, 3], [4, 5, 6]] + mean(r)
    part = grid @ [[0, 1], [1, 0]]
    clear = 2 * 21
    output total, class, big, real, row, part, clear, __proto__`,
}
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5))
const RIGHT = {
  total: 31328,
  class: [31337, 4 * 31337 + 4 * 90125, 7, 5],
  big: String(1n - 3n * 10n ** 40n),
  real: near([0.5 * 0.37 - 31337 / 8 + 1.25, -1.25 * 0.37 + 0.5 + 1.25]),
  row: near([-4.875, -5.625, -6.375]),
  part: [near([0, 0.5]), near([-45062.5, 2])],
  clear: 42,
  ['__proto__']: String(10n ** 40n),
}

test.each(PAILLIER_TARGETS)('%s runs every kind of step, under awkward names', async (target) => {
  const outputs = await printed(target, 'main', project(SOURCE, { target }))
  expect(Object.entries(outputs)).toEqual(Object.entries(RIGHT))
})

test.each([PAILLIER_TARGETS, PAILLIER_TARGETS.toReversed()])(
  'a client in %s works with a server in %s, which refuses what is malformed',
  async (target, serverTarget) => {
    const folder = project(SOURCE, { target, serverTarget })
    const [client, server] = [
      start(target, 'client/client'),
      start(serverTarget, 'server/server'),
    ].map(([, [file]]) => readFileSync(join(folder, file), 'utf8'))
    expect(
      [client, server].map((text) => [text.includes('31337'), text.includes('90125')]),
    ).toEqual([
      [false, false],
      [false, true],
    ])

    const service = spawn(...start(serverTarget, 'server'), {
      cwd: join(folder, 'server'),
      env: { ...process.env, HOST: '127.0.0.1', PORT: '0' },
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    onTestFinished(() => void service.kill())
    const [url] = /http:\S+/.exec(String(await once(service.stdout, 'data')))!
    const [path] = /\/paillier\/v1\/\w+/.exec(server)!
    const post = async (body: unknown, at = path, headers = {}) => {
      const answer = await fetch(url + at, {
        method: 'POST',
        headers,
        body: typeof body === 'string' ? body : JSON.stringify(body),
      })
      return `${answer.status} ${await answer.text()}`
    }
    const n = String(2n ** 1023n + 1n)
    expect(await post('{')).toMatch(/^400/)
    expect(await post({ n: '15' })).toMatch(/^400 n must be a modulus of 1024 bits/)
    expect(await post({ n, inputs: { key: [] } })).toMatch(/^400 key must be a list of 2/)
    for (const number of [{ v: '0', e: 0 }, { v: '2', e: -1 }, null]) {
      expect(await post({ n, inputs: { key: [number, number] } })).toMatch(
        /^400 key needs ciphertexts/,
      )
    }
    expect(await post('1'.repeat(9000))).toMatch(/^413/)
    expect(await post({}, '/other')).toMatch(/^404/)
    expect(await post({}, path, { origin: 'https://other.example' })).toMatch(/^403/)
    const outputs = await printed(target, 'client', join(folder, 'client'), { SERVER_URL: url })
    expect(Object.entries(outputs)).toEqual(Object.entries(RIGHT))
  },
)

describe('files', () => {
  const session = new Session(nodeWasm)
  const phe = (script: string, cwd: string) =>
    command(interpreter, ['-c', `import json, phe\nfrom phe.util import *\n${script}`], { cwd })

  test('python-paillier reads our keys and ciphertexts', async () => {
    const source = {
      files: new Map(),
      program:
        'scheme paillier\nmodulus 1024 bits\nsecret x = [1.5, -2]\nsecret k = -10^30\ny = x * 0.25\noutput y, k',
    }
    const [y, k] = (await session.run(source)).outputs.map(
      ({ steps: [step] }) => ({ kind: 'step', step }) as const,
    )
    const files = []
    for (const [path, target] of Object.entries({
      y,
      k,
      key: { kind: 'secretKey', keySet: 'main' } as const,
    })) {
      files.push({
        path,
        content: (await session.save(source, target, { compression: 'none' })) as Uint8Array,
      })
    }
    const script = `y, k, key = (json.load(open(name)) for name in ("y", "k", "key"))
public = phe.PaillierPublicKey(base64_to_int(key["pub"]["n"]))
private = phe.PaillierPrivateKey(public, base64_to_int(key["p"]), base64_to_int(key["q"]))
print([private.decrypt(phe.EncryptedNumber(public, int(c["v"]), c["e"])) for c in y + [k]])`
    expect((await phe(script, folderWith(files))).trim()).toBe(`[0.375, -0.5, ${-(10n ** 30n)}]`)
  })

  test("we read python-paillier's, with mixed exponents, and so does generated code", async () => {
    const folder = folderWith([])
    const script = `public, private = phe.generate_paillier_keypair(n_length=1024)
pub = {"kty": "DAJ", "alg": "PAI-GN1", "n": int_to_base64(public.n)}
json.dump({"kty": "DAJ", "p": int_to_base64(private.p), "q": int_to_base64(private.q), "pub": pub}, open("key", "w"))
values = [(str(c.ciphertext()), c.exponent) for c in map(public.encrypt, [3.141592653, -300, 4.6e20])]
json.dump({"public_key": {"n": public.n}, "values": values}, open("x", "w"))`
    await phe(script, folder)
    const source = {
      files: new Map(
        ['key', 'x'].map((name) => [name, new Uint8Array(readFileSync(join(folder, name)))]),
      ),
      program: 'secretKey load("key")\nsecret x = load("x")\ny = x * -0.1\noutput y',
    }
    const y = [3.141592653, -300, 4.6e20].map((value) => value * -0.1)
    expect((await session.run(source)).outputs[0].values).toEqual(y)
    for (const target of PAILLIER_TARGETS) {
      expect(generateCode(source, target)).toMatchObject({ ok: false, needsProject: true })
      expect(await printed(target, 'main', project(source, { target }))).toEqual({ y })
    }
  })
})

test('each kind of program names the targets that are for it', () => {
  expect(generateCode(SOURCE, 'cpp')).toMatchObject({ ok: false, able: PAILLIER_TARGETS })
  const refused = generateCode(
    { files: new Map(), program: 'scheme bfv\nsecret x = 1\noutput x' },
    'phe',
  )
  expect(refused).toMatchObject({ ok: false, able: expect.arrayContaining(['node-seal']) })
})
