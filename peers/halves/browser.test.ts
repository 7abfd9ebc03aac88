// The generated page, as its README says to serve and to build it.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { ensureBrowser } from '../../scripts/browser.ts'
import { command, npmPackage } from '../libraries.ts'
import { cleanUp, prepare, serve, writeProject } from './projects.ts'

const linesFor = (settings) => `${settings}
secret a = [731905, -2] in -1000000..1000000
public k = 2 in 1..9
b = 3 * a
client c = b + k
y = c + a
output y`

const VITE = join('node_modules', 'vite', 'bin', 'vite.js')
const SERVER_TOKEN = 'a-token-for-this-test'

let browser
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: ensureBrowser() })
})
afterAll(async () => {
  await browser?.close()
  await cleanUp()
})

test.each([
  ['node-seal', 'tenseal', 'scheme bfv'],
  ['paillier-bigint', 'phe', 'scheme paillier\nmodulus 1024 bits'],
])(
  'a %s page works with a %s server, and can keep its keys',
  async (target, serverTarget, settings) => {
    const project = writeProject(linesFor(settings), { target, serverTarget })
    const server = await serve(await prepare(project, serverTarget, 'server'), { SERVER_TOKEN })
    const cwd = join(project, 'client')
    const { dependencies, devDependencies } = JSON.parse(
      readFileSync(join(cwd, 'package.json'), 'utf8'),
    )
    const pins = Object.entries({ ...dependencies, ...devDependencies }).map((pin) => pin.join('@'))
    cpSync(join(await npmPackage(...pins), 'node_modules'), join(cwd, 'node_modules'), {
      recursive: true,
      verbatimSymlinks: true,
    })
    const vite = (...args) => serve({ cwd, start: [process.execPath, VITE, ...args, '--port=0'] })

    const page = await browser.newPage()
    const sent = []
    page.context().on('request', (request) => request.method() === 'POST' && sent.push(request))
    async function run(inputs?) {
      await page.locator('button:enabled').waitFor()
      await page.getByLabel('Server').fill(server.url)
      await page.getByLabel('Token').fill(SERVER_TOKEN)
      if (inputs) await page.getByLabel('Secret inputs').fill(JSON.stringify(inputs))
      await page.getByRole('button').click()
      await page.locator('button:enabled').waitFor()
      return page.getByRole('status').textContent()
    }

    const development = await vite()
    await page.goto(development.url)
    await expect
      .poll(() => page.getByLabel('Secret inputs').inputValue(), { timeout: 60_000 })
      .toContain('731905')
    expect(await run()).toBe(`{"y":[${4 * 731905 + 2},-6]}`)
    writeFileSync(join(cwd, 'client.keys'), 'a secret key')
    expect((await fetch(`${development.url}/client.keys`)).status).toBe(403)

    await command(process.execPath, [VITE, 'build'], { cwd })
    const built = readdirSync(join(cwd, 'dist'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    expect(built.filter((text) => text.includes('731905'))).toEqual([])

    await page.goto((await vite('preview')).url)
    expect(await run({ a: [2e6, 0] })).toMatch(/a\[0\].*1000000/)
    /** What tells one set of keys from another: their id on the server, or Paillier's modulus. */
    async function keysAfterReload() {
      await page.reload()
      expect(await run({ a: [1, 5] })).toBe('{"y":[6,22]}')
      const last = sent.at(-1)
      return /evaluate\/(\w+)/.exec(last.url())?.[1] ?? last.postDataJSON().n
    }
    const first = await keysAfterReload()
    await page.getByLabel('Keep my keys').check()
    await run()
    expect(await keysAfterReload()).toBe(first)
    await page.getByLabel('Keep my keys').uncheck()
    await run()
    expect(await keysAfterReload()).not.toBe(first)
    await page.close()
  },
)
