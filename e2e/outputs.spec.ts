import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { expect, offlineUrl, test } from './fixtures.ts'

const firstResult = (page) =>
  page.waitForFunction(() => performance.getEntriesByName('sealpad:first-result').length > 0)

/** The directive that stops an image from loading. */
function refusalOf(url) {
  return new Promise((resolve) => {
    document.addEventListener('securitypolicyviolation', (event) =>
      resolve(event.effectiveDirective),
    )
    const image = Object.assign(new Image(), { src: url })
    image.addEventListener('load', () => resolve('loaded'))
  })
}

test('from a sub-path, on a host that does not know its type, one wasm file gives the first result', async ({
  page,
}) => {
  const wasm = []
  await page.context().route('**/*.wasm', async (route) => {
    wasm.push(route.request().url())
    await route.fulfill({ response: await route.fetch(), contentType: 'application/octet-stream' })
  })
  await page.goto('./')
  await firstResult(page)
  expect(wasm).toEqual([expect.stringContaining('/some/sub-path/assets/seal_throws')])
})

test('the offline file works alone in a folder, with no network', async ({ browser }, info) => {
  const copy = info.outputPath('my sealpad (1).html')
  copyFileSync(new URL(offlineUrl), copy)
  const page = await browser.newPage({ offline: true })
  const requests = []
  page.context().on('request', (request) => requests.push(request.url()))
  await page.goto(pathToFileURL(copy).href)
  await firstResult(page)
  expect(requests.filter((url) => !/^(blob|data):/.test(url))).toEqual([page.url().split('#')[0]])
  await page.close()
})

for (const name of ['the site', 'the offline file']) {
  test(`${name} may reach no other origin, from its page or its workers`, async ({
    browser,
    siteUrl,
  }) => {
    // The tests' own server under another name is another origin.
    const elsewhere = `${siteUrl.replace('127.0.0.1', 'localhost')}icon.svg`
    const reaches = (url) =>
      fetch(url, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      )
    const page = await browser.newPage()
    await page.goto(`${siteUrl}icon.svg`)
    expect(await page.evaluate(reaches, elsewhere)).toBe(true)

    const started = page.waitForEvent('worker')
    await page.goto(name === 'the site' ? siteUrl : offlineUrl)
    await firstResult(page)
    expect(await page.evaluate(refusalOf, elsewhere)).toBe('img-src')
    expect(await page.evaluate(reaches, elsewhere)).toBe(false)
    expect(await (await started).evaluate(reaches, elsewhere)).toBe(false)
    await page.close()
  })
}

test('both carry the notices of what is bundled', async ({ page }) => {
  await page.goto(offlineUrl)
  const offline = await page.locator('#third-party-notices').textContent()
  const hosted = readFileSync('dist/third-party-notices.txt', 'utf8')
  for (const notices of [offline, hosted]) {
    for (const name of ['node-seal 7.0.0', 'Microsoft SEAL', 'react-dom', 'monaco-editor']) {
      expect(notices).toContain(name)
    }
    expect(notices).not.toMatch(/^(vitest|binaryen) \d/m)
  }
})

test('the command serves the app, started by the Node that runs npm', async ({ browser }) => {
  const node = process.env.npm_node_execpath ?? process.execPath
  const command = spawn(node, ['bin/sealpad.js', '--port', '0'])
  try {
    const [address] = /http:\S+/.exec(await once(command.stdout, 'data'))
    const page = await browser.newPage()
    await page.goto(address)
    await firstResult(page)
    await expect(page).toHaveTitle(/Sealpad/)
    await page.close()
  } finally {
    command.kill()
  }
})
