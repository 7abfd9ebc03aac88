import { readdirSync, readFileSync } from 'node:fs'
import { expectAccessible } from './accessibility.ts'
import { button, chooseFromMenu, expectValues, startWith } from './actions.ts'
import { expect, offlineUrl, test } from './fixtures.ts'
import { expectWorkspaces, switchTo } from './storage.ts'

const contents = (page) => page.getByRole('navigation', { name: 'Contents' })
const article = (page) => page.getByRole('article')
const heading = (page, name) => article(page).getByRole('heading', { name, exact: true })
const link = (scope, name) => scope.getByRole('link', { name, exact: true })

for (const [where, url] of Object.entries({ hosted: './', offline: offlineUrl })) {
  test(`${where}: a deep link, links in place, search, and a program to open`, async ({ page }) => {
    await page.goto(`${url}#/docs/cli#the-report`)
    await expect(heading(page, 'The report')).toBeInViewport()
    await expect(heading(page, 'The command line')).not.toBeInViewport()
    await link(article(page), 'benchmarks').click()
    await expect(heading(page, 'Benchmarks')).toBeFocused()
    await page.goBack()
    await expect(heading(page, 'The report')).toBeInViewport()

    await page.getByRole('searchbox').fill('result ciphertext is transparent')
    await expect(page.locator('mark').first()).toBeVisible()
    await page.keyboard.press('Enter')
    await expect(page).toHaveURL(/#\/docs\/diagnostics\/transparent/)

    await link(contents(page), 'Getting started').click()
    await button(page, 'Open in the sandbox').click()
    await expectValues(page, 'bill', [310 * 21 + 120 * 14 + 45 * 9])
  })
}

test('every file of docs/ shows, and no link leaves the app for a file', async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize({ width: 375, height: 667 })
  await page.goto('./#/docs/nonesuch')
  await link(page, 'all its pages').click()
  for (const file of readdirSync('docs').filter((name) => /^[a-z-]+\.md$/.test(name))) {
    const title = /^# (.*)/.exec(readFileSync(`docs/${file}`, 'utf8'))[1]
    await page.evaluate((name) => (location.hash = `/docs/${name}`), file)
    await expect(article(page)).toHaveAccessibleName(title)
    const faults = await page.locator('.manual-reader').evaluate((reader) => ({
      overflow: reader.scrollWidth - reader.clientWidth,
      links: [...reader.querySelectorAll('a')]
        .map((a) => a.getAttribute('href'))
        .filter((href) => !/^(#\/|https:)/.test(href)),
    }))
    expect(faults, file).toEqual({ overflow: 0, links: [] })
  }
  await button(page, 'Contents').click()
  await link(contents(page), "SEAL's WebAssembly").click()
  await expect(article(page)).toContainText('scripts/wasm/division.wat')
  await expect(contents(page)).toBeHidden()
  await page.setViewportSize({ width: 1440, height: 900 })
  await link(contents(page), 'Getting started').click()
  await expectAccessible(page, '.manual')
  await link(contents(page), 'Examples').click()
  await button(article(page), 'order-total').click()
  await expectValues(page, 'total', [12 * 3 + 5, 30 + 5])
})

test("a diagnostic's page opens in place, and the manual keeps the user's program", async ({
  page,
}) => {
  await startWith(page, 'scheme bfv\nsecret x = 1..9999999\noutput x')
  await page.getByRole('button', { name: 'Explain limit' }).first().click()
  await link(page.getByRole('article', { name: 'About limit' }), 'limits').click()
  await expect(heading(page, 'Limits')).toBeVisible()
  await button(page, 'Back to the program').click()

  await chooseFromMenu(page, 'Help', /^Manual/)
  await link(contents(page), 'The language').click()
  await button(page, 'Open in the sandbox').first().click()
  await expectValues(page, 'total', [120 * 3 + 80 * 5 + 45 * 2])
  await expectWorkspaces(page, ['language', 'test'])
  await switchTo(page, 'test')
  await expect(page.getByText('1..9999999').first()).toBeVisible()
})
