import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { CommandError } from './errors.ts'
import { listen } from './serve.ts'

const root = mkdtempSync(join(tmpdir(), 'sealpad-'))
const site = join(root, 'site')
mkdirSync(join(site, 'assets'), { recursive: true })
writeFileSync(join(site, 'index.html'), 'the page')
writeFileSync(join(site, 'assets', 'a b.wasm'), 'the wasm')
writeFileSync(join(root, 'site-private.txt'), 'not to be served')

const server = await listen(site, 0)
const { address, port } = server.address()
const origin = `http://127.0.0.1:${port}`

afterAll(() => {
  server.close()
  rmSync(root, { recursive: true })
})

test('listens on this machine alone', () => {
  expect(address).toBe('127.0.0.1')
})

test('serves the page, which browsers must check for a newer one', async () => {
  const response = await fetch(`${origin}/?from=link`)
  expect(await response.text()).toBe('the page')
  expect(response.headers.get('content-type')).toBe('text/html; charset=utf-8')
  expect(response.headers.get('cache-control')).toBe('no-cache')
})

test('serves an asset with its type, to be kept', async () => {
  const response = await fetch(`${origin}/assets/a b.wasm`)
  expect(await response.text()).toBe('the wasm')
  expect(response.headers.get('content-type')).toBe('application/wasm')
  expect(response.headers.get('cache-control')).toContain('immutable')
})

test.each([
  '/missing',
  '/assets',
  '/../site-private.txt',
  '/%2e%2e%2fsite-private.txt',
  '/%',
  '/%00',
])('has nothing at %s', async (path) => {
  // Unlike fetch, this sends the path as it is written.
  const response = await new Promise((resolve) => get({ host: address, port, path }, resolve))
  expect(response.resume().statusCode).toBe(404)
})

test('takes no uploads', async () => {
  expect((await fetch(origin, { method: 'POST', body: 'data' })).status).toBe(405)
})

test('says what to do when the port is taken', async () => {
  const failure = await listen(site, port).catch((error) => error)
  expect(failure).toBeInstanceOf(CommandError)
  expect(failure.message).toMatch(new RegExp(`^Port ${port} is in use.*--port`))
})

test('says so when the app is not built', async () => {
  await expect(listen(root, 0)).rejects.toThrow('npm run build')
})
