import {
  button,
  chooseForStep,
  decrypted,
  dialog,
  expectValues,
  output,
  panel,
  programText,
  startWith,
  stepRow,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

test('a click on the fix takes a program from too deep to right', async ({ page }) => {
  const program =
    'scheme ckks\nsecret x = [0.9, -0.5] in -1..1\ny = x\nfor i in 1..60 {\n  y = y * x\n}\noutput y\n'
  await startWith(page, program)
  await page
    .getByRole('button', { name: /client/ })
    .first()
    .click()
  await expect(
    stepRow(page, /^client/)
      .getByText('round trip')
      .first(),
  ).toBeVisible()
  await button(page, 'Run').click()
  await expect(output(page, 'y').getByText('matches')).toBeVisible({ timeout: 60_000 })
  expect(Number(await decrypted(page, 'y').first().textContent())).toBeCloseTo(0.9 ** 61, 5)
  await expect(panel(page, 'Along the program')).toContainText('the client encrypts anew')
})

test('the forms move a line to the client and back, and keep its range', async ({ page }) => {
  await startWith(
    page,
    'scheme bfv\nsecret x = [3, 4] in 0..9\ns = sum(x)\nd = s + s\ny = d * x\noutput y\n',
  )
  await chooseForStep(page, 'd =', 'Compute on the client')
  await chooseForStep(page, 'd =', 'Edit')
  await expect(dialog(page).getByLabel('Compute on the client')).toBeChecked()
  await dialog(page).getByLabel('Range from').fill('0')
  await dialog(page).getByLabel('Range to').fill('20')
  await button(dialog(page), 'Save').click()
  expect(await programText(page)).toContain('\nclient d = s + s in 0..20\n')
  await expectValues(page, 'y', [42, 56])
  await chooseForStep(page, 'd =', 'Compute on the server')
  expect(await programText(page)).toContain('\nd = within(s + s, 0, 20)\n')
  await expectValues(page, 'y', [42, 56])
})
