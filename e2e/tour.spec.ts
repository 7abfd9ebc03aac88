import { expectAccessible } from './accessibility.ts'
import {
  button,
  chooseFromMenu,
  dialog,
  downloaded,
  expectValues,
  output,
  panel,
  startWith,
  visit,
} from './actions.ts'
import { expect, offlineUrl, test } from './fixtures.ts'

const tour = (page) => panel(page, 'Tour')
const expectStage = (page, title) => expect(tour(page).getByRole('heading')).toContainText(title)

/** Asks where the next thing is done, and presses Enter on the control that gets the focus. */
async function doWhereShown(page, control) {
  await button(tour(page), 'Show me where').press('Enter')
  await expect(control).toBeFocused()
  await expect(control).toBeInViewport({ ratio: 1 })
  await page.keyboard.press('Enter')
}

async function editLine(page, line, field, text) {
  await doWhereShown(page, button(page, `Edit line ${line}`))
  await dialog(page).getByRole('textbox', { name: field }).fill(text)
  await button(dialog(page), 'Save').press('Enter')
}

const setNumbers = (page, text) => editLine(page, 8, 'Values', text)
const setFormula = (page, text) => editLine(page, 11, 'Formula', text)

test('offline at 375 px, the keyboard does each thing and the tour notices', async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 667 })
  await visit(page, offlineUrl)
  await button(page, 'Take the tour').press('Enter')
  await expectValues(page, 'y', [4, 9, 16])
  await expectStage(page, 'Step 1 of 4')
  await expect(tour(page)).toBeFocused()

  await setNumbers(page, '5, 20, 9')
  await expectStage(page, 'Step 2 of 4')
  await expectValues(page, 'y', [25, 400, 81])
  await expect(tour(page)).toContainText(/fell from \d+ bits to \d+/)

  await setFormula(page, 'x ^ 4')
  await expectStage(page, 'Step 3 of 4')
  await expect(output(page, 'y')).toContainText('wrong')
  await expectAccessible(page, '.tour')

  await doWhereShown(page, page.getByRole('button', { name: /^Fix:/ }))
  await expectStage(page, 'Step 4 of 4')
  await expectValues(page, 'y', [625, 160000, 6561])
  await button(page, 'Undo').press('Enter')
  await expectStage(page, 'Step 3 of 4')
  await page.keyboard.press('ControlOrMeta+Shift+z')
  await expectStage(page, 'Step 4 of 4')

  const code = await downloaded(page, () => doWhereShown(page, page.locator('.code-download')))
  expect(code.buffer.toString()).toContain('y = x ^ 4')
  await expectStage(page, 'Done')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375)
  await button(page, 'Keep this program').press('Enter')
  await expect(tour(page)).toBeHidden()
})

test('it survives detours and a reload, and leaves the work and keys alone', async ({ page }) => {
  await startWith(page, 'scheme bfv\nsecret mine = [7, 8]\noutput mine')
  await expectValues(page, 'mine', [7, 8])
  const secretKey = page.getByRole('listitem', { name: 'secret key' }).locator('code')
  const print = await secretKey.textContent()

  await chooseFromMenu(page, 'Help', 'Take the tour')
  await setNumbers(page, '500')
  await expect(tour(page)).toContainText('Line 8 has another error')
  await expectStage(page, 'Step 1 of 4')
  await button(page, 'start over').click()
  await expectValues(page, 'y', [4, 9, 16])

  // Undo mends the program too, but is not the fix.
  await setNumbers(page, '6')
  await expectStage(page, 'Step 2 of 4')
  await setFormula(page, 'x ^ 4')
  await expectStage(page, 'Step 3 of 4')
  await button(page, 'Undo').click()
  await expectStage(page, 'Step 2 of 4')

  await expect(page.locator('.status-stored')).toHaveAttribute('data-phase', 'saved')
  await page.reload()
  await expectStage(page, 'Step 2 of 4')
  await button(page, 'Back to test.he').click()
  await expectValues(page, 'mine', [7, 8])
  await expect(secretKey).toHaveText(print)
  await expect(tour(page)).toBeHidden()
})

test('where nothing can be stored, it asks before leaving the work', async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ['indexedDB', 'localStorage', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('Access is denied.', 'SecurityError')
        },
      })
    }
  })
  await startWith(page, 'scheme bfv\nsecret mine = [7, 8]\noutput mine')
  await page.getByText('secret mine').dblclick()
  await dialog(page).getByLabel('Values').fill('9')
  await button(dialog(page), 'Save').click()
  await button(page, 'Take the tour').click()
  await button(dialog(page), 'Stay').click()
  await expectValues(page, 'mine', [9])
  await expect(tour(page)).toBeHidden()
})

test('the welcome covers nothing, leads to a formula and comes once; the palette starts the tour', async ({
  page,
}) => {
  await visit(page)
  const offer = await panel(page, 'Welcome').boundingBox()
  const below = await page.getByRole('main').boundingBox()
  expect(offer.y + offer.height).toBeLessThanOrEqual(below.y)
  await expect(page.getByLabel('Primes', { exact: true })).toHaveCount(0)
  await page.getByRole('button', { name: /^Write a formula/ }).click()
  await dialog(page).getByLabel('Values').fill('[[1, 2], [3, 4]]')
  await button(dialog(page), 'Add').click()
  await button(page, 'Add a step').click()
  await dialog(page).getByRole('combobox').fill('total')
  await page.keyboard.press('Enter')
  await dialog(page).getByLabel('Axis').fill('0')
  await button(dialog(page), 'Add').click()
  await expect(output(page, 'b')).toContainText('matches2 values')
  await expect(page.locator('.status-stored')).toHaveAttribute('data-phase', 'saved')
  await visit(page)
  await expect(panel(page, 'Welcome')).toHaveCount(0)

  await page.getByRole('button', { name: 'Commands' }).click()
  await dialog(page).getByRole('combobox').fill('tour')
  await page.keyboard.press('Enter')
  await expectStage(page, 'Step 1 of 4')
  await chooseFromMenu(page, 'File', 'New blank program')
  await expect(tour(page)).toBeHidden()

  // Every panel of a blank program says what to do next.
  await expect(page.getByRole('main')).toContainText('Start with a variable')
  await expect(panel(page, 'Parameters')).toContainText('Choose a scheme')
  await expect(panel(page, 'Keys')).toContainText('Generate all keys now')
  await expect(panel(page, 'Variables')).toContainText('Press +')
  const advice = { Code: 'Add a variable', Protocol: 'Add a secret variable', Text: 'Type a line' }
  for (const [name, words] of Object.entries(advice)) {
    await page.getByRole('tab', { name }).click()
    await expect(page.getByRole('tabpanel', { name })).toContainText(words)
  }
})
