// Programs of each kind as halves, and the functions that the manual says to import from them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { count, times } from '../cpp/programs.ts'
import { savedFiles } from '../cpp/saved.ts'
import { command, cppHttplib, cppSeal, python } from '../libraries.ts'
import { ask, cleanUp, jsonFile, lastJson, prepare, serve, writeProject } from './projects.ts'
import { relay } from './relay.ts'

afterAll(cleanUp)

const files = await savedFiles()
const matrix = count(16, (i) => count(16, (j) => (((5 * i + j * j + i * j) % 9) - 4) / 4 + 0.0137))
const x = count(16, (i) => 0.123 + i / 32)
const near = (values) => values.map((value) => expect.closeTo(value, 3))

const REALS = `scheme ckks\nsecurity none\ndegree 1024\nprecision 12 bits
secret x = ${JSON.stringify(x)} in 0..1
public m = ${JSON.stringify(matrix)} in -2..2
z = m @ x
client h = relu(z)
y = h * x
output y`

const LOADED = `parameters load("parameters.bin")\nsecurity none
secretKey load("secret.bin")
relinKeys load("relin.bin")
secret c = load("cipher.json")
public p = load("plain.bin")
y = addPlain(relinearize(square(c)), p)
output y`

// With one level, `a` comes back as it was sent.
const KEYLESS = 'scheme bgv\ndegree 2048\ncoeff [54]\nsecret a = [1, 2]\ny = a + a\noutput y, a'

const REFRESHED = `scheme bfv\nsecurity none\ndegree 1024\ncoeff [50, 50, 51]\nplain 20 bits
secret a = [2, 3]
fresh = encrypt(decrypt(relinearize(square(a))))
y = add(relinearize(square(fresh)), a)
output y`

// The client encrypts c for the parts that the server takes of it, and reads those itself.
const ECHOED = `scheme bfv\nsecret a = [2, 3] in 0..9\nz = a * a\nclient c = z + 1
first = c[0]\nclient d = first * 2\ny = c * d\nclient e = y\nlast = e\noutput last`

const SQUARE = `scheme bfv\nsecurity none\ndegree 1024\nsecret a = [1, 2, 3] in -10..10\ny = a * a\noutput y`

async function started(program, target, serverTarget) {
  const project = writeProject(program, { target, serverTarget }, files)
  const [client, server] = await Promise.all([
    prepare(project, target, 'client'),
    prepare(project, serverTarget, 'server'),
  ])
  const running = await serve(server)
  return { project, client, server, ...(await relay([running.url])) }
}

/** By path, without what is installed or compiled. */
const textsIn = (folder) =>
  Object.fromEntries(
    ['.', 'data', 'runtime']
      .filter((inner) => inner === '.' || readdirSync(folder).includes(inner))
      .flatMap((inner) => readdirSync(join(folder, inner)).map((name) => join(inner, name)))
      .filter((path) => path.includes('.'))
      .map((path) => [path, readFileSync(join(folder, path), 'latin1')]),
  )
const holders = (folder, text) =>
  Object.entries(textsIn(folder)).flatMap(([path, content]) =>
    content.includes(text) ? [path] : [],
  )

/** Each target is a client once, and a server once. */
const RING = ['node-seal', 'seal-python', 'node-seal-5', 'tenseal', 'cpp', 'pyfhel']
const PAIRS = RING.map((target, i) => [target, RING[(i + 1) % RING.length]])

describe.each(PAIRS)('a %s client and a %s server', (target, serverTarget) => {
  test('compute on reals in rounds, and each holds only its own data', async () => {
    const { client, server, url } = await started(REALS, target, serverTarget)
    const rightFor = (data) => ({
      y: near(times(matrix, data).map((z, i) => Math.max(0, z) * data[i])),
    })
    const other = x.toReversed()
    expect(await ask(client, url)).toEqual(rightFor(x))
    expect(await ask(client, url, { INPUTS: jsonFile({ x: other }) })).toEqual(rightFor(other))
    expect(await ask({ ...client, start: [...client.start, '--test'] }, url)).toEqual(rightFor(x))

    expect([holders(client.cwd, '0.15425'), holders(server.cwd, '0.15425')]).toEqual([
      ['example-inputs.json'],
      [],
    ])
    expect([holders(client.cwd, '0.7637'), holders(server.cwd, '0.7637')]).toEqual([
      [],
      expect.arrayContaining(['data/public-inputs.json']),
    ])
  })

  test('work with loaded files, and no run of the secret key reaches the server', async () => {
    const { client, server, url, crossings } = await started(LOADED, target, serverTarget)
    expect(await ask(client, url)).toEqual({ y: count(1024, (i) => [6, 12][i] ?? 0) })

    const secret = Buffer.from(files['secret.bin']).subarray(88)
    const runs = count(secret.length / 8, (i) => secret.subarray(8 * i, 8 * i + 8))
    const leaks = (bytes) => runs.some((run) => bytes.includes(run))
    const held = (folder) =>
      Object.values(textsIn(folder)).map((text) => Buffer.from(text, 'latin1'))
    expect(held(client.cwd).filter(leaks)).toHaveLength(1)
    expect([...crossings.map(({ sent }) => sent), ...held(server.cwd)].filter(leaks)).toEqual([])
  })

  if (target === 'cpp' || serverTarget === 'cpp') return

  test.each([
    ['no evaluation keys', KEYLESS, { y: [2, 4], a: [1, 2] }],
    ['a raw decryption in the middle', REFRESHED, { y: [18, 84] }],
    ['a value that the client encrypts and then reads', ECHOED, { last: [50, 100] }],
  ])('work with %s', async (_, program, outputs) => {
    const { client, url } = await started(program, target, serverTarget)
    expect(await ask(client, url)).toEqual(outputs)
  })
})

test('every Python half is clean under ruff, and pins what it imports', async () => {
  for (const target of ['seal-python', 'tenseal', 'pyfhel']) {
    for (const program of [REALS, LOADED, KEYLESS]) {
      const cwd = writeProject(program, { target, serverTarget: target }, files)
      const pins = (side) =>
        readFileSync(join(cwd, side, 'requirements.txt'), 'utf8').match(/^[\w-]+(?===)/gm)
      for (const side of ['client', 'server']) {
        const linting = ['-m', 'ruff', 'check', '--no-cache', '.']
        expect(await command(await python('ruff'), linting, { cwd: join(cwd, side) })).toContain(
          'passed',
        )
        const imports = (name) => holders(join(cwd, side), `import ${name}`).length > 0
        expect(['zstandard', 'uvicorn'].filter(imports)).toEqual(
          pins(side).filter((name) => /zstandard|uvicorn/.test(name)),
        )
      }
    }
  }
})

describe('with the keys and the request of a real client,', async () => {
  const { client, url, crossings } = await started(SQUARE, 'node-seal', 'node-seal')
  const KEY_FILE = join(client.cwd, 'client.keys')
  await ask(client, url, { KEY_FILE })
  const [keys, request] = crossings

  async function answerOf(target, file, code) {
    const { cwd, start } = await prepare(
      writeProject(SQUARE, { target, serverTarget: target }),
      target,
      'server',
    )
    writeFileSync(join(cwd, 'keys.bin'), keys.sent)
    writeFileSync(join(cwd, 'request.bin'), request.sent)
    writeFileSync(join(cwd, file), code)
    await command(start[0], [file], { cwd })
    return readFileSync(join(cwd, 'answer.bin'))
  }

  async function outputsFor(answer) {
    const replay = await relay([url], () => ({ status: 200, bytes: answer }))
    return ask(client, replay.url, { KEY_FILE })
  }

  test('JavaScript answers without HTTP', async () => {
    const code = `import fs from 'node:fs'
import { answer, loadKeys, setUp } from './server.mts'
const tools = setUp()
const blob = answer(tools, loadKeys(tools, fs.readFileSync('keys.bin')), new Uint8Array(fs.readFileSync('request.bin')).buffer)
fs.writeFileSync('answer.bin', await blob.bytes())`
    expect(await outputsFor(await answerOf('node-seal', 'use.mjs', code))).toEqual({ y: [1, 4, 9] })
  })

  test('Python answers without HTTP', async () => {
    const code = `from pathlib import Path
from server import Session
session = Session(Path("keys.bin").read_bytes())
Path("answer.bin").write_bytes(session.answer(Path("request.bin").read_bytes()))`
    expect(await outputsFor(await answerOf('tenseal', 'use.py', code))).toEqual({ y: [1, 4, 9] })
  })

  test('a C++ client builds with CMake, and still has the Remote of 0.1.0', async () => {
    const cwd = join(writeProject(SQUARE, { target: 'cpp', serverTarget: 'node-seal' }), 'client')
    const source = readFileSync(join(cwd, 'client.cpp'), 'utf8')
    writeFileSync(
      join(cwd, 'client.cpp'),
      `${source.slice(0, source.indexOf('int main('))}int main()
{
    const std::string url = "${url}";
    const Tools tools = set_up();
    const Keys keys = generate_keys(tools);
    SecretInputs inputs;
    inputs.a = {10, -10, 0};
    Remote server(url, keys.relin_keys);
    const Results results = server.evaluate(tools, encrypt_inputs(tools, keys.secret_key, inputs));
    print_outputs(std::cout, decrypt_outputs(tools, keys.secret_key, results));
}`,
    )
    const env = { CMAKE_PREFIX_PATH: (await cppSeal()).prefix }
    await cppHttplib()
    await command('cmake', ['-B', 'build', '-DCMAKE_BUILD_TYPE=None'], { cwd, env })
    await command('cmake', ['--build', 'build'], { cwd })
    expect(lastJson(await command('build/client', [], { cwd }))).toEqual({ y: [100, 100, 0] })
  })
})
