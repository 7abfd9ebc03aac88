import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import {
  button,
  chooseFromMenu,
  choose,
  enter,
  expectValues,
  output,
  panel,
  startWith,
  visit,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

test('under 750 kB, gzipped, is fetched before the first result', async ({
  page,
  context,
  siteUrl,
}) => {
  // Holding back the wasm shows what the page asks for without having a result.
  // The page and its two workers share files, which a browser downloads once.
  const bodies = new Map()
  context.on('response', (response) => {
    if (!response.url().startsWith('blob:'))
      bodies.set(
        response.url(),
        readFileSync(`dist/${response.url().slice(siteUrl.length) || 'index.html'}`),
      )
  })
  const wasm = new Promise((resolve) => void context.route('**/*.wasm', resolve))
  await page.goto('./', { waitUntil: 'load' })
  const held = await wasm
  await expect(button(page, 'Cancel')).toBeVisible()
  bodies.set('wasm', await (await held.fetch()).body())
  const sizes = [...bodies.values()].map((body) => gzipSync(body).length)
  const listing = [...bodies.keys()].map((url, i) => `${sizes[i]} ${url}`).join('\n')
  expect(sizes.length).toBeGreaterThan(3)
  expect(
    sizes.reduce((a, b) => a + b),
    listing,
  ).toBeLessThan(750_000)
})

test('at degree 32768 the page shows progress, stays usable and cancels', async ({ page }) => {
  await startWith(page, 'scheme bfv\ndegree 4096\ncoeff default\nsecret x = [1, 2]\noutput x')
  await expectValues(page, 'x', [1, 2])
  const secretKey = page.getByRole('listitem', { name: 'secret key' }).locator('code')
  const print = await secretKey.textContent()

  await choose(page, 'Degree', '32768')
  await enter(page, 'Galois steps', '1, 2, 3, 4')
  await expect(panel(page, 'Parameters')).toContainText('slots32768')
  await chooseFromMenu(page, 'Actions for key set main', 'Generate all keys')
  await expect(page.getByRole('progressbar')).toBeVisible()
  await expect(page.getByRole('contentinfo')).toContainText(/(relinearization|Galois) key/i)

  // The other worker still answers.
  await choose(page, 'Degree', '4096')
  await expect(panel(page, 'Parameters')).toContainText('slots4096')
  await expect(output(page, 'x')).toContainText('stale')
  await button(page, 'Cancel').click()
  expect(await page.getByRole('progressbar').count()).toBe(0)

  await button(page, 'Run').click()
  await expectValues(page, 'x', [1, 2])
  await expect(secretKey).toHaveText(print)
})

test('a slow program waits for Run, and the old result loses its tick', async ({ page }) => {
  const program = (rounds) =>
    `scheme bfv\ndegree 8192\nsecret x = [1, 2]\nfor i in 1..${rounds} {\n  y = square(x)\n}\noutput y`
  await startWith(page, program(1))
  await expectValues(page, 'y', [1, 4])
  await page.getByText('for i in 1..1').dblclick()
  await page.getByRole('textbox', { name: 'Values' }).fill('1..500')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('status', { name: 'Status' })).toContainText('Not run yet')
  await expect(output(page, 'y')).toContainText('stale')
  await expect(page.getByText('matches', { exact: true })).toHaveCount(0)
})

test('a browser that cannot run SEAL is told so', async ({ page }) => {
  await page.addInitScript(() => (WebAssembly.validate = () => false))
  await page.goto('./')
  await expect(page.getByRole('heading')).toHaveText('This browser cannot run Sealpad')
})

test('a failed download of SEAL is reported, and Run tries again', async ({ page, context }) => {
  await context.route('**/*.wasm', (route) => route.abort())
  await page.goto('./')
  await expect(page.getByText('SEAL could not be downloaded').first()).toBeVisible()
  await context.unrouteAll()
  await button(page, 'Run').click()
  await expect(panel(page, 'Outputs')).toContainText('matches')
})

test('on a phone the columns are tabs, and nothing sticks out', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 })
  await visit(page)
  await expect(panel(page, 'Outputs')).toContainText('matches')
  await expect(panel(page, 'Parameters')).toHaveCount(0)
  await expect(button(page, 'Run')).toBeInViewport({ ratio: 1 })
  await page.getByRole('tab', { name: 'Setup' }).click()
  await button(page, 'Show all settings').click()
  await expect(button(page, 'Degree auto')).toBeInViewport({ ratio: 1 })
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
})
