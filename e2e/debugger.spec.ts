import {
  button,
  dialog,
  downloaded,
  expectValues,
  output,
  panel,
  programText,
  startWith,
  stepRow,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

const BFV = 'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits\n'
const TOO_NOISY = `${BFV}secret x = [2, 3, 4]
x2 = relinearize(square(x))
x3 = relinearize(multiply(x2, x))
output x3
`

const details = (page) => page.getByRole('complementary', { name: 'Details' })
const title = (page) => details(page).getByRole('heading', { level: 2 })
const table = (page) => page.getByRole('table', { name: 'Expected and decrypted values' })
const slot = (page, index) =>
  table(page)
    .locator(`[aria-rowindex="${index + 2}"]`)
    .getByRole('cell')
const selectStep = (page, text) => stepRow(page, text).locator('[data-line]').click()

test('clicking the fix leads from exhausted noise to the right result, and the chart to a step', async ({
  page,
}) => {
  await startWith(page, TOO_NOISY)
  const card = stepRow(page, 'x3 =').getByRole('article', { name: 'error: noise-exhausted' })
  await expect(output(page, 'x3').getByText('wrong', { exact: true })).toBeVisible()
  await button(card, 'Explain noise-exhausted').click()
  await expect(card).toContainText('Relinearizing restores no budget')

  await button(card, 'Preview').click()
  await expect(card.locator('ins').first()).toBeVisible()
  const added = await card.locator('ins > :last-child').allTextContents()
  expect(added.length).toBeGreaterThan(0)
  await card.getByRole('button', { name: /^Fix: / }).click()
  await expectValues(page, 'x3', [8, 27, 64])
  const fixed = (await programText(page)).split('\n')
  expect(fixed.filter((line) => !TOO_NOISY.split('\n').includes(line))).toEqual(added)

  await button(page, 'Undo').click()
  expect(await programText(page)).toBe(TOO_NOISY)
  await expect(card).toBeVisible()

  await expect(title(page)).toContainText('x3 =')
  await expect(details(page).getByText('wrong', { exact: true })).toBeVisible()
  await panel(page, 'Along the program')
    .locator('.u-over')
    .click({ position: { x: 10, y: 20 } })
  await expect(title(page)).toContainText('secret x')
  await expect(slot(page, 2)).toHaveText(['4', '4', '0'])
  await expect(panel(page, 'Modulus chain').getByRole('listitem')).toHaveText([
    '36 bits, held',
    '36 bits, held',
    '37 bits, special',
  ])
  await expect(panel(page, 'Without the key')).toContainText(/\d{6,} \d{6,}/)

  await details(page).getByRole('slider').press('ArrowRight')
  await expect(title(page)).toContainText('x2 =')
  await expect(slot(page, 2)).toHaveText(['16', '16', '0'])
  await button(details(page), 'Download or copy…').click()
  await expect(dialog(page)).toContainText('main')
  const file = await downloaded(page, () => button(dialog(page), 'Download').click())
  expect([...file.buffer.subarray(0, 2)]).toEqual([0x5e, 0xa1])
})

test('the inspector scrolls through 32768 slots, and shows both rows', async ({ page }) => {
  await startWith(
    page,
    'scheme bfv\ndegree 32768\ncoeff [50, 50]\nplain 20 bits\nsecret x = 1..32768\ny = add(x, x)\noutput y\n',
  )
  await button(page, 'Run').click()
  await selectStep(page, 'y =')
  await expect(slot(page, 0)).toHaveText(['2', '2', '0'])
  await table(page).locator('..').press('End')
  await expect(slot(page, 32767)).toHaveText(['65536', '65536', '0'])
  expect(await table(page).getByRole('row').count()).toBeLessThan(60)
  await expect(panel(page, 'The two rows').getByRole('row', { name: /^row 1/ })).toContainText(
    '32770',
  )
})

test('an output under the wrong key gets no tick from its step', async ({ page }) => {
  await startWith(page, `${BFV}keys bob\nsecret x = [1, 2, 3]\noutput x using bob\n`)
  await selectStep(page, 'output x')
  await expect(title(page)).toContainText('output x')
  await expect(details(page).getByText('wrong', { exact: true })).toBeVisible()
  await expect(panel(page, 'Values')).toContainText('Differences in 3 of 3 values')
})

test('an approximation states its interval, degree, error and gap', async ({ page }) => {
  await startWith(
    page,
    'scheme ckks\nsecret x = [-3, 2] in -4..4\ny = sigmoid(x)\nz = sign(x)\noutput y, z\n',
  )
  await selectStep(page, 'y =')
  const sigmoid = panel(page, 'Approximation of sigmoid')
  await expect(sigmoid.getByRole('definition')).toHaveText(['-4 to 4', /^\d+$/, /e-\d+$/])
  await expect(sigmoid.locator('canvas')).toBeVisible()
  await selectStep(page, 'z =')
  // A thirty-second of the range's width.
  await expect(panel(page, 'Approximation of sign')).toContainText('gap±0.25')
})
