import { readFileSync } from 'node:fs'
import { CANCELLED, SealpadClient } from '../client/sealpad-client.ts'
import { expect, offlineUrl, test } from './fixtures.ts'

const slimHtml = () => readFileSync(new URL('../dist/sealpad-bridge.html', import.meta.url), 'utf8')

/** The real client, here in Node, talking to a bridge through `post` and the page's `toApp`. */
async function clientOf(page, post) {
  const received = []
  const client = new SealpadClient((text) => void post(text))
  await page.exposeFunction('toApp', (text) => {
    received.push(JSON.parse(text))
    client.receive(text)
  })
  return { client, received, post }
}

/** A blank page with the slim file as its HTML, as a WebView gets it: no origin and no storage. */
async function webView(page, target) {
  const post = (data) =>
    page.evaluate(
      ([on, text]) => globalThis[on].dispatchEvent(new MessageEvent('message', { data: text })),
      [target, data],
    )
  const bridge = await clientOf(page, post)
  await page.evaluate(
    () => (window.ReactNativeWebView = { postMessage: (text) => void window.toApp(text) }),
  )
  await page.setContent(slimHtml())
  expect(await page.evaluate(() => location.origin)).toBe('null')
  return bridge
}

async function framed(page, siteUrl, attributes) {
  const bridge = await clientOf(page, (data) =>
    page.evaluate((text) => frames[0].postMessage(text, '*'), data),
  )
  await page.route(`${siteUrl}host`, (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,"><body>' }),
  )
  await page.goto(`${siteUrl}host`)
  await page.evaluate((given) => {
    addEventListener(
      'message',
      ({ source, data }) => source === frames[0] && void window.toApp(data),
    )
    document.body.append(Object.assign(document.createElement('iframe'), given))
  }, attributes)
  return bridge
}

const SUM = 'scheme bfv\nsecret a = [1, 2, 3]\ny = a * a + 1\noutput y'
const SCORE =
  'scheme bfv\nsecret x = fill(0, 3) in -100..100\npublic w = [3, -1, 2]\nscore = dot(x, w) * x\noutput score'
const failure = (call) =>
  call.then(
    () => null,
    ({ code, diagnostic }) => diagnostic?.code ?? code,
  )

for (const [platform, target] of [
  ['iOS', 'window'],
  ['Android', 'document'],
]) {
  test(`the slim file runs a program in a WebView, as under ${platform}`, async ({ page }) => {
    const { client, received } = await webView(page, target)
    expect((await client.call('run', { program: SUM })).outputs.y.values).toEqual([2, 5, 10])
    expect(received[0]).toMatchObject({ method: 'ready', params: { protocol: 1, supported: true } })
    expect(received.filter(({ id }) => id === 1)).toHaveLength(1)
  })
}

test('a device encrypts, another evaluates without the secret key, and the first decrypts', async ({
  page,
  newProfile,
  siteUrl,
}) => {
  const device = (await webView(page, 'document')).client
  const server = (
    await framed(await newProfile(), siteUrl, { sandbox: 'allow-scripts', srcdoc: slimHtml() })
  ).client
  const own = await device.call('generateKeys', { program: SCORE })
  const keys = own.handle
  const sent = {}
  for (const kind of own.kinds.filter((it) => it !== 'secretKey'))
    sent[kind] = (await device.call('save', { handle: keys, kind })).data
  const x = await device.call('encrypt', { keys, name: 'x', values: [10, -20, 100] })

  const theirs = (await server.call('loadKeys', { program: SCORE, keys: sent })).handle
  const input = await server.call('load', {
    keys: theirs,
    name: 'x',
    ...(await device.call('save', x)),
  })
  const { outputs } = await server.call('evaluate', { keys: theirs, inputs: { x: input.handle } })
  expect(await failure(server.call('decrypt', { keys: theirs, handle: outputs.score }))).toBe(
    'missing-key',
  )

  const result = await device.call('load', {
    keys,
    name: 'score',
    ...(await server.call('save', { handle: outputs.score })),
  })
  expect((await device.call('decrypt', { keys, ...result })).values).toEqual([2500, -5000, 25000])

  const stranger = (await device.call('generateKeys', { program: SCORE })).handle
  expect(await failure(device.call('decrypt', { keys: stranger, ...result }))).toBe('wrong-key')
  expect(await failure(device.call('encrypt', { keys, name: 'x', values: [0, 0, 101] }))).toBe(
    'out-of-range',
  )
  expect(await failure(device.call('evaluate', { keys, inputs: { x: result.handle } }))).toBe(
    'type',
  )
  expect(await failure(device.call('load', { keys, data: sent.relinKeys }))).toBe('bad-file')
  await device.call('free', result)
  expect(await failure(device.call('decrypt', { keys, ...result }))).toBe(-32602)
})

test('a long call reports progress and can be cancelled, and handles survive', async ({ page }) => {
  const { client } = await webView(page, 'window')
  const { handle: keys } = await client.call('generateKeys', {
    program: 'scheme ckks\ndegree 4096\ncoeff [60, 40]\nscale 40 bits',
  })
  const cipher = await client.call('encrypt', { keys, values: [0.25, { re: 1, im: -2 }] })

  const controller = new AbortController()
  const onProgress = ({ label }) => /Galois key 1 of 8/.test(label) && controller.abort()
  const program =
    'scheme bfv\ndegree 32768\ncoeff [60, 60, 60, 60, 60, 60]\ngalois [1, 2, 3, 4, 5, 6, 7, 8]'
  const long = failure(
    client.call('generateKeys', { program }, { onProgress, signal: controller.signal }),
  )
  const next = client.call('decrypt', { keys, ...cipher })
  expect(await long).toBe(CANCELLED)
  const near = (re, im) => ({ re: expect.closeTo(re, 5), im: expect.closeTo(im, 5) })
  expect((await next).values).toEqual([near(0.25, 0), near(1, -2)])
})

test('bad requests get JSON-RPC errors', async ({ page }) => {
  const { client, received, post } = await webView(page, 'window')
  expect(await client.call('emit', { program: SUM, target: 'node-seal-js' })).toContain('node-seal')
  const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params })
  const cases = [
    ['{', null, -32700],
    ['[]', null, -32600],
    ['{"id": "a", "method": "run"}', 'a', -32600],
    [request('b', 'constructor', {}), 'b', -32601],
    [request('c', 'run', { program: 1 }), 'c', -32602],
    [request('d', 'run', { program: '', files: { f: '%' } }), 'd', -32602],
    [request('e', 'emit', { program: 'scheme bfv\ny = x', target: 'node-seal' }), 'e', -32000],
  ]
  received.length = 0
  await post(request(undefined, 'nothing'))
  for (const [text] of cases) await post(text)
  await expect
    .poll(() => received.flatMap(({ id, error }) => (error ? [[id, error.code]] : [])))
    .toEqual(cases.map(([, id, code]) => [id, code]))
  expect(received.at(-1).error.data).toMatchObject({ code: 'unknown-name', line: 2 })
})

test('in the whole file it answers its parent alone, and leaves storage alone', async ({
  page,
  siteUrl,
}) => {
  await page.addInitScript(() => {
    if (window === top) return
    for (const name of ['indexedDB', 'localStorage', 'sessionStorage', 'caches']) {
      Object.defineProperty(window, name, { get: () => (top.touched = name) })
    }
  })
  const { client, received } = await framed(page, siteUrl, { src: 'sealpad.html#bridge' })
  expect((await client.call('run', { program: SUM })).ok).toBe(true)
  await page.evaluate(
    (text) => {
      const sibling = document.body.appendChild(document.createElement('iframe')).contentWindow
      sibling.eval(`parent.frames[0].postMessage(${JSON.stringify(text)}, '*')`)
    },
    JSON.stringify({ jsonrpc: '2.0', id: 'sibling', method: 'run', params: { program: SUM } }),
  )
  await client.call('run', { program: SUM })
  expect(received.map(({ id }) => id).filter(Boolean)).toEqual([1, 2])
  expect(await page.evaluate(() => window.touched)).toBeUndefined()
})

test('the whole file is a bridge from disk too', async ({ page }) => {
  const { client } = await clientOf(page, (data) =>
    page.evaluate((text) => dispatchEvent(new MessageEvent('message', { data: text })), data),
  )
  await page.addInitScript(
    () => (window.ReactNativeWebView = { postMessage: (text) => void window.toApp(text) }),
  )
  await page.goto(`${offlineUrl}#bridge`)
  expect((await client.call('run', { program: SUM })).outputs.y.values).toEqual([2, 5, 10])
})
