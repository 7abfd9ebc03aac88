import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { writeServiceWorker } from '../scripts/build/installable.ts'
import { staticFiles } from '../src/cli/static-files.ts'
import { chooseFromMenu, downloaded, expectValues, openFile, visit } from './actions.ts'
import { expect, test } from './fixtures.ts'

/** A copy of the site on a server of its own, which a test can change and stop. */
async function host(folder) {
  cpSync('dist', folder, { recursive: true })
  const server = createServer(staticFiles(folder, '/a/b/'))
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening))
  const stop = () => {
    server.closeAllConnections()
    server.close()
  }
  return { url: `http://127.0.0.1:${server.address().port}/a/b/`, stop }
}

const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller !== null)

test('after one visit it can be installed, and all of it works with the host gone', async ({
  playwright,
  launchOptions,
}, info) => {
  const site = await host(info.outputPath('site'))
  // Chromium installs nothing from the private profiles that tests usually get.
  const context = await playwright.chromium.launchPersistentContext(info.outputPath('profile'), {
    ...launchOptions,
    serviceWorkers: 'allow',
  })
  try {
    const page = await context.newPage()
    await visit(page, site.url)
    await controlled(page)
    const devtools = await context.newCDPSession(page)
    expect((await devtools.send('Page.getAppManifest')).errors).toEqual([])
    expect((await devtools.send('Page.getInstallabilityErrors')).installabilityErrors).toEqual([])

    site.stop()
    await devtools.send('Network.clearBrowserCache')
    await visit(page, `${site.url}index.html?from=a-link`)
    await openFile(
      page,
      'zero.he',
      'scheme bfv\ntransparent allow\nsecret a = [1, 2]\nz = sub(a, a)\noutput z',
    )
    await expectValues(page, 'z', [0, 0])
    await page.getByRole('tab', { name: 'Text' }).click()
    await expect(page.locator('.monaco-editor .view-lines')).toContainText('transparent')
  } finally {
    site.stop()
    await context.close()
  }
})

test('an update is taken whole, and only once the open tabs are closed', async ({
  browser,
}, info) => {
  const folder = info.outputPath('site')
  const site = await host(folder)
  const context = await browser.newContext({ serviceWorkers: 'allow' })
  const update = (page) =>
    page.evaluate(async () => {
      const registration = await (await navigator.serviceWorker.ready).update()
      const worker = registration.installing
      while (worker?.state === 'installing') await new Promise((next) => setTimeout(next, 50))
      return registration.waiting !== null
    })
  try {
    const page = await context.newPage()
    await visit(page, site.url)
    await controlled(page)
    await openFile(page, 'mine.he', 'scheme bfv\nsecret mine = 7\noutput mine')

    const index = join(folder, 'index.html')
    writeFileSync(index, readFileSync(index, 'utf8').replace('<head>', '<head data-new>'))
    writeServiceWorker(folder)
    // A file of yet another version, as in the middle of a deployment.
    appendFileSync(join(folder, 'icon.svg'), '\n')
    expect(await update(page)).toBe(false)

    writeServiceWorker(folder)
    expect(await update(page)).toBe(true)
    await expect(page.getByText('A new version is ready')).toBeVisible()
    await expectValues(page, 'mine', [7])
    const isNew = async () => {
      const tab = await context.newPage()
      await tab.goto(site.url)
      const found = await tab.locator('head[data-new]').count()
      await tab.close()
      return found === 1
    }
    expect(await isNew()).toBe(false)
    await page.close()
    await expect.poll(isNew, { intervals: [1000] }).toBe(true)
  } finally {
    site.stop()
    await context.close()
  }
})

test('the site offers the offline file', async ({ page }) => {
  await visit(page)
  const file = await downloaded(page, () => chooseFromMenu(page, 'File', 'offline'))
  expect(file.name).toBe('sealpad.html')
  expect(file.buffer.equals(readFileSync('dist/sealpad.html'))).toBe(true)
  expect(file.buffer.length).toBeLessThan(12e6)
})
