import { readdirSync, readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import initialize from 'node-seal'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ensureBrowser } from '../scripts/browser.ts'
import { describeProtocol } from '../src/session/code.ts'
import { listen, prepare, record, startServer, writeProject } from './halves.ts'
import { command } from './libraries.ts'

const WEIGHTS = [
  [1.5, -2, 0.25, 0.75],
  [1, 2, -3, 0.5],
  [0.5, 0.125, 2, -1],
  [1, -1, 1, -1],
]
const PROGRAM = `scheme ckks
security none
degree 2048
features = [0.21875, 0.71875, 0.125, 0.90625]
secret x = features in 0..1
public w = ${JSON.stringify(WEIGHTS)}
h = w @ x
risk = sum(h * h)
output h, risk`
const OWN_DATA = [0.21875, 0.71875, 0.125, 0.90625]

function rightFor(x) {
  const h = WEIGHTS.map((row) => row.reduce((sum, weight, i) => sum + weight * x[i], 0))
  const risk = h.reduce((sum, value) => sum + value * value, 0)
  return { h: h.map((value) => expect.closeTo(value, 4)), risk: expect.closeTo(risk, 4) }
}

const lastJson = (text) => JSON.parse(text.trim().split('\n').at(-1))

/** Runs lines that have the client's exports at hand as `half`. */
async function withClient(cwd, file, lines) {
  const script = `import * as half from './${file}'\n${lines}`
  return lastJson(await command(process.execPath, ['--input-type=module', '-e', script], { cwd }))
}

async function runClient(project, target, url) {
  const cwd = join(project, 'client')
  const [program, ...args] = await prepare(cwd, target, 'client')
  return lastJson(await command(program, args, { cwd, env: { SERVER_URL: url } }))
}

let browser, client, pageUrl
beforeAll(async () => {
  client = join(writeProject(PROGRAM, { target: 'node-seal', serverTarget: 'node-seal' }), 'client')
  await prepare(client, 'node-seal', 'client')
  pageUrl = await listen([process.execPath, 'page.mjs'], client, { PAGE_PORT: '0' })
  browser = await chromium.launch({ executablePath: ensureBrowser() })
})
afterAll(() => browser?.close())

describe.each(['node-seal', 'seal-python', 'cpp'])('a %s server', (serverTarget) => {
  const OTHER_DATA = [1, 0, 0.5, 0.25]
  let server, project, outputs, keys, inputs, exchanges

  const post = (path, body, headers = {}) => fetch(server + path, { method: 'POST', body, headers })
  const statusOf = async (...given) => (await post(...given)).status
  const changed = (bytes, at, ...values) => {
    const copy = Buffer.from(bytes)
    copy.set(values, at)
    return copy
  }
  /** Sends only the head of a request. */
  const statusOfHead = (path, headers) =>
    new Promise((done, fail) => {
      const sending = request(server + path, { method: 'POST', headers }, ({ statusCode }) => {
        done(statusCode)
        sending.destroy()
      })
      sending.on('error', fail).flushHeaders()
    })

  beforeAll(async () => {
    project = writeProject(PROGRAM, { target: 'node-seal', serverTarget })
    server = await startServer(project, serverTarget, { ALLOW_ORIGIN: 'https://app.example' })
    const recorder = await record(server)
    outputs = await withClient(
      client,
      'client.mts',
      `const client = half.connect('${recorder.url}')
      const outputs = [await client.run(half.SECRET_INPUTS), await client.run({ x: ${JSON.stringify(OTHER_DATA)} })]
      outputs.push(await client.run({ x: [2, 0, 0, 0] }).catch(({ message }) => message))
      console.log(JSON.stringify(outputs))`,
    )
    exchanges = recorder.exchanges
    ;[keys, inputs] = exchanges
  })

  test("answers a client in Node, for the program's inputs and for others", () => {
    expect(server).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/)
    expect(outputs).toEqual([
      rightFor(OWN_DATA),
      rightFor(OTHER_DATA),
      'x[0] must be a number from 0 to 1',
    ])
  })

  test('gets keys once, and exactly the bytes that the protocol view states', () => {
    const { keys: once, passages } = describeProtocol(
      { program: PROGRAM, files: new Map() },
      { target: 'node-seal', serverTarget },
    ).protocol
    const [{ request: up, response: down }] = passages[0].exchanges
    expect(exchanges.map(({ sent, answer }) => [sent.length, answer.length])).toEqual([
      [once.bytes, 32],
      [up.bytes, down.bytes],
      [up.bytes, down.bytes],
    ])
    for (const { bytes, unreducedBytes } of [...once.items, ...up.items]) {
      expect(bytes).toBeLessThan(0.55 * unreducedBytes)
    }
  })

  test('answers a client in a browser page', async () => {
    const page = await browser.newPage()
    await page.goto(pageUrl)
    await page.locator('button:enabled').waitFor()
    await page.getByLabel('Server').fill(server)
    await page.getByLabel('Secret inputs').fill(JSON.stringify({ x: OTHER_DATA }))
    await page.getByRole('button').click()
    await page.locator('button:enabled').waitFor()
    const shown = await page.getByRole('status').textContent()
    expect(shown).toMatch(/^\{/)
    expect(JSON.parse(shown)).toEqual(rightFor(OTHER_DATA))
    await page.close()
  })

  test('has no secret data in its folder, and the client none of its public values', () => {
    const textIn = (folder) =>
      readdirSync(join(project, folder))
        .filter((name) => name.includes('.'))
        .map((name) => readFileSync(join(project, folder, name), 'utf8'))
        .join()
    expect(textIn('client')).toContain('0.71875')
    expect(textIn('server')).not.toMatch(/21875|71875|90625/)
    expect(textIn('server')).toContain('0.75')
    expect(textIn('client')).not.toContain('0.75')
  })

  test('refuses malformed and oversized requests, and goes on serving', async () => {
    const [good, huge] = [inputs.sent, { 'Content-Length': 2 ** 33 }]
    const statuses = {
      empty: await statusOf(inputs.path, ''),
      text: await statusOf(inputs.path, 'no ciphertext, but longer than a header'),
      cutShort: await statusOf(inputs.path, good.subarray(0, -1)),
      trailing: await statusOf(inputs.path, Buffer.concat([good, Buffer.of(0)])),
      compressed: await statusOf(inputs.path, changed(good, 5, 2)),
      otherParameters: await statusOf(inputs.path, changed(good, 16, good[16] ^ 1)),
      otherScale: await statusOf(inputs.path, changed(good, 80, good[80] ^ 1)),
      beyondModulus: await statusOf(inputs.path, changed(good, 120, 0xff)),
      noKeys: await statusOf(keys.path, good),
      manyPlaces: await statusOf(keys.path, changed(keys.sent, 51, 0x7f)),
      manyParts: await statusOf(keys.path, changed(keys.sent, 59, 0x7f)),
    }
    expect(Object.entries(statuses).filter(([, status]) => status !== 400)).toEqual([])
    expect(await statusOfHead(inputs.path, huge)).toBe(413)
    expect(await statusOfHead(keys.path, huge)).toBe(413)
    expect(await statusOfHead(inputs.path, { 'Transfer-Encoding': 'chunked' })).toBe(411)
    expect(await statusOf(inputs.path.replace(/\w+$/, '0'.repeat(32)), good)).toBe(410)
    expect(await statusOf(keys.path.replace('/v1/', '/v2/'), '')).toBe(404)
    expect((await fetch(server + keys.path)).status).toBe(405)
    expect(await statusOf(keys.path, '', { Origin: 'http://127.0.0.1.example' })).toBe(403)

    const answer = await post(inputs.path, good, { Origin: 'https://app.example' })
    expect(answer.headers.get('access-control-allow-origin')).toBe('https://app.example')
    expect(Buffer.from(await answer.arrayBuffer()).equals(inputs.answer)).toBe(true)
  })
})

describe('with a secret key from a file', () => {
  const program = `scheme bfv
parameters load("../keys/parameters.bin")
secretKey load("../keys/secret key.bin")
secret a = [3, -4, 5] in -10..10
public offsets = load("C:\\\\offsets.bin")
y = addPlain(rotateRows(relinearize(square(a)), 1), offsets)
output y`
  let secretKey, project, server, recorder, outputs

  beforeAll(async () => {
    const seal = await initialize()
    const parameters = new seal.EncryptionParameters(seal.SchemeType.bfv)
    parameters.setPolyModulusDegree(4096)
    parameters.setCoeffModulus(seal.CoeffModulus.BFVDefault(4096, seal.SecLevelType.tc128))
    parameters.setPlainModulus(seal.PlainModulus.Batching(4096, 16))
    const context = new seal.SEALContext(parameters, true, seal.SecLevelType.tc128)
    const offsets = new seal.Plaintext()
    new seal.BatchEncoder(context).encode(BigUint64Array.of(100n, 200n), offsets)
    const key = new seal.KeyGenerator(context).secretKey()
    secretKey = Buffer.from(key.saveToArray(seal.ComprModeType.none))
    const [parametersFile, keyFile, offsetsFile] = [...program.matchAll(/"(.*)"/g)].map(
      ([, name]) => name,
    )
    const saved = (object) => object.saveToArray(seal.ComprModeType.zstd).slice()
    const files = {
      [parametersFile]: saved(parameters),
      [keyFile]: saved(key),
      [offsetsFile]: saved(offsets),
    }
    project = writeProject(program, { target: 'node-seal-5', serverTarget: 'node-seal-js' }, files)
    server = await startServer(project, 'node-seal-js')
    recorder = await record(server)
    outputs = await runClient(project, 'node-seal-5', recorder.url)
  })

  test('each half has its own files', () => {
    expect(outputs.y.slice(0, 3)).toEqual([116, 225, 0])
    expect(readdirSync(join(project, 'client/data'))).toEqual(['parameters.bin', 'secret-key.bin'])
    expect(readdirSync(join(project, 'server/data'))).toEqual(['offsets.bin', 'parameters.bin'])
  })

  test('no run of 16 bytes of the secret key reaches the server', () => {
    // A coefficient has 36 bits in 8 bytes, so a shorter run would match by chance.
    const coefficients = secretKey.subarray(88)
    const runsIn = (bytes) =>
      Array.from({ length: bytes.length - 15 }, (_, at) => bytes.toString('latin1', at, at + 16))
    const runs = new Set(runsIn(coefficients))
    const leaks = (bytes) => runsIn(bytes).some((run) => runs.has(run))
    expect(leaks(Buffer.concat([Buffer.alloc(3), coefficients.subarray(1001, 1017)]))).toBe(true)

    expect(recorder.exchanges).toHaveLength(2)
    const received = recorder.exchanges.flatMap(({ path, headers, sent }) => [
      Buffer.from(path + headers),
      sent,
    ])
    const held = ['server.mjs', 'data/parameters.bin', 'data/offsets.bin'].map((name) =>
      readFileSync(join(project, 'server', name)),
    )
    expect([...received, ...held].filter(leaks)).toEqual([])
  })

  test('the node-seal server outlasts hundreds of objects that SEAL refuses', async () => {
    const [keys, inputs] = recorder.exchanges
    const post = (path, body) => fetch(server + path, { method: 'POST', body })
    const damaged = Buffer.from(inputs.sent).fill(0xff, 113, 121)
    let path = inputs.path
    for (let refused = 0; refused < 400;) {
      const { status } = await post(path, damaged)
      expect([400, 410]).toContain(status)
      if (status === 400) refused++
      else path = path.replace(/\w+$/, await (await post(keys.path, keys.sent)).text())
    }
    path = path.replace(/\w+$/, await (await post(keys.path, keys.sent)).text())
    const answer = await (await post(path, inputs.sent)).arrayBuffer()
    expect(Buffer.from(answer).equals(inputs.answer)).toBe(true)
  })
})

test('results come back on the lowest level, and forgotten keys are sent again', async () => {
  const program =
    'scheme bgv\nsecurity none\ndegree 1024\ncoeff [50, 50, 50, 50]\nsecret a = [1, 2] in 0..9\npublic k = [5, 6] in 0..9\nb = addPlain(a, k)\noutput a, b, k'
  const project = writeProject(program, { target: 'node-seal-js', serverTarget: 'node-seal-5' })
  const { url, exchanges } = await record(await startServer(project, 'node-seal-5'))
  await prepare(join(project, 'client'), 'node-seal-js', 'client')
  const outputs = await withClient(
    join(project, 'client'),
    'client.mjs',
    `const client = half.connect('${url}')
    await client.run({ a: [0, 0] })
    for (let other = 0; other < 16; other++) await half.connect('${url}').run({ a: [0, 0] })
    console.log(JSON.stringify(await client.run({ a: [3, 9] }), (_, x) => (typeof x === 'bigint' ? Number(x) : x)))`,
  )
  expect(outputs).toEqual({ a: [3, 9], b: [8, 15], k: [5, 6] })
  const primesOf = (ciphertext) => ciphertext.readBigUInt64LE(65)
  expect([exchanges[1].sent, exchanges[1].answer].map(primesOf)).toEqual([3n, 1n])
  expect(exchanges.slice(-3).map(({ path }) => path.split('/')[3])).toEqual([
    'evaluate',
    'keys',
    'evaluate',
  ])
})
