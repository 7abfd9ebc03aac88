import {
  button,
  choose,
  expectValues,
  programText,
  startWith,
  stepRow,
  stepTexts,
  visit,
} from './actions.ts'
import { expect, offlineUrl, test } from './fixtures.ts'

const PROGRAM = `scheme bfv
degree 4096
coeff default
plain 20 bits
secret a = [1, 2, 3] # ages
b = add(a, a)
output b
`

const tab = (page, name) => page.getByRole('tab', { name, exact: true })
// Monaco draws spaces as no-break spaces, which Playwright reads as spaces in a string.
const line = (page, text) => page.locator('.view-line', { hasText: text })

async function goToEndOf(page, text) {
  await line(page, text).click({ position: { x: 2, y: 8 } })
  await page.keyboard.press('End')
}

async function startTyping(page, program = PROGRAM) {
  await startWith(page, program)
  await tab(page, 'Text').click()
  await goToEndOf(page, 'b = add')
}

test('text and forms edit one program, with one undo stack', async ({ page }) => {
  await startTyping(page, `\ufeff${PROGRAM.replaceAll('\n', '\r\n')}`)
  await page.keyboard.insertText(' + 10')
  await expectValues(page, 'b', [12, 14, 16])
  await choose(page, 'Degree', '8192')
  await expect(line(page, 'degree 8192')).toBeVisible()

  await goToEndOf(page, 'output b')
  await page.keyboard.press('ControlOrMeta+z')
  await expect(line(page, 'degree 4096')).toBeVisible()
  await expect(line(page, '+ 10')).toBeVisible()
  await button(page, 'Undo').click()
  await expectValues(page, 'b', [2, 4, 6])
  await goToEndOf(page, 'output b')
  await page.keyboard.press('ControlOrMeta+Shift+z')
  await tab(page, 'Steps').click()
  await expect(stepTexts(page).nth(1)).toHaveText('b = add(a, a) + 10')
  expect(await programText(page)).toContain('# ages\r\nb = add(a, a) + 10\r\n')
})

test('completion and hover help come from the tables', async ({ page }) => {
  await startTyping(page)
  await page.keyboard.type('\nb = rotate', { delay: 20 })
  const suggestions = page.locator('.suggest-widget')
  await expect(suggestions.getByText('rotateRows', { exact: true })).toBeVisible()
  await expect(suggestions.getByText('rotateVector')).toHaveCount(0)
  await page.keyboard.type('Ro')
  await page.keyboard.press('Tab')
  await expect(page.locator('.parameter-hints-widget')).toContainText('rotateRows(c, k)')
  await page.keyboard.type('b, 1')
  await page.keyboard.press('Escape')
  await expectValues(page, 'b', [4, 6, 0])

  await line(page, 'b = add').getByText('add', { exact: true }).hover()
  await expect(page.locator('.monaco-hover:visible')).toContainText('Adds two ciphertexts')
})

test('lines carry their trace, and lose the tick when edited', async ({ page }) => {
  await startTyping(page)
  await expect(line(page, 'b = add')).toContainText(
    /\d+\sbits\s·\slevel\s1\s·\ssize\s2\s·\s131\skB/,
  )
  await expect(line(page, 'output b')).toContainText('✓ matches · [2, 4, 6]')
  await page.keyboard.type(' +')
  await expect(page.locator('.squiggly-error')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('Line 6')
  await expect(line(page, 'output b')).not.toContainText('✓')
})

test('a fix is offered as a quick fix, and the cursor and the step list share a selection', async ({
  page,
}) => {
  await startTyping(page, PROGRAM.replace('output b', 'c = sqare(b)\noutput c'))
  await expect(page.locator('.squiggly-error')).toBeVisible()
  await goToEndOf(page, 'sqare')
  await page.keyboard.press('ControlOrMeta+.')
  await expect(page.locator('.action-widget', { hasText: 'square' })).toBeVisible()
  await page.keyboard.press('Enter')
  await expectValues(page, 'c', [4, 16, 36])

  await goToEndOf(page, 'b = add')
  const title = page
    .getByRole('complementary', { name: 'Details' })
    .getByRole('heading', { level: 2 })
  await expect(title).toContainText('b = add(a, a)')
  await tab(page, 'Steps').click()
  await stepRow(page, 'secret a').locator('[data-line]').click()
  await tab(page, 'Text').click()
  await expect(page.locator('.active-line-number')).toHaveText('5')
})

test('Monaco is not fetched for the first result or for the code', async ({ page }) => {
  await visit(page)
  await tab(page, 'Code').click()
  await expect(page.getByLabel('Generated code')).toContainText('node-seal')
  const largestScript = () =>
    page.evaluate(() =>
      Math.max(
        ...performance
          .getEntriesByType('resource')
          .filter(({ name }) => name.endsWith('.js'))
          .map((entry) => (entry as PerformanceResourceTiming).decodedBodySize),
      ),
    )
  expect(await largestScript()).toBeLessThan(2e6)
  await tab(page, 'Text').click()
  await expect(line(page, 'scheme')).toBeVisible()
  expect(await largestScript()).toBeGreaterThan(2e6)
})

test('the editor and the help pages work in the offline file', async ({ page }) => {
  await visit(page, offlineUrl)
  await tab(page, 'Text').click()
  await goToEndOf(page, 'scheme')
  await page.keyboard.insertText(' ?')
  await button(page, 'Explain syntax').last().click()
  await expect(page.getByRole('article', { name: 'About syntax' })).toContainText('What to do')
})
