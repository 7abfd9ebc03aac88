import {
  button,
  choose,
  dialog,
  enter,
  expectValues,
  panel,
  programText,
  startBlank,
  startWith,
  stepRow,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

test('the form writes the settings, and says why they are refused', async ({ page }) => {
  await startBlank(page)
  const parameters = panel(page, 'Parameters')
  await choose(page, 'Scheme', 'ckks')
  await choose(page, 'Degree', '4096')
  await enter(page, 'Primes', '60 40 60')
  await expect(parameters).toContainText('160 of 109 bits: 51 too many')
  await expect(parameters.locator('.problem')).toContainText('109')

  await enter(page, 'Primes', 'sixty')
  await expect(parameters.getByRole('alert')).toContainText('Give sizes in bits')
  await page.keyboard.press('Escape')
  await choose(page, 'Degree', '8192')
  await enter(page, 'Scale', '30')
  await expect(parameters).toContainText('160 of 218 bits')
  await expect(parameters).toContainText('slots4096')
  await parameters.getByText('Actual primes').click()
  await expect(parameters).toContainText('special prime1152921504606830593')
  expect(await programText(page)).toBe(
    'scheme ckks\ndegree 8192\ncoeff [60, 40, 60]\nscale 30 bits\n',
  )
})

test('the other build of SEAL allows a transparent ciphertext', async ({ page }) => {
  await startWith(page, 'scheme bfv\nsecret x = [1, 2]\ny = sub(x, x)\noutput y')
  await expect(stepRow(page, 'y =')).toContainText('SEAL says: result ciphertext is transparent')
  await page.getByText('Actual primes').click()
  await page.getByRole('checkbox', { name: 'Allow transparent ciphertexts' }).check()
  await expectValues(page, 'y', [0, 0])
})

test('a chosen value is marked, and can be pinned, typed, undone, freed and fitted', async ({
  page,
}) => {
  const program = 'scheme bfv\nsecret x = [1, 2]\ny = square(x)\noutput y\n'
  await startWith(page, program)
  await expectValues(page, 'y', [1, 4])
  const degree = await page.getByRole('combobox', { name: 'Degree' }).inputValue()
  await expect(button(page, 'Degree auto')).toHaveText('auto')
  await button(page, 'Degree auto').click()
  expect(await programText(page)).toContain(`degree ${degree}\n`)
  await button(page, 'Degree auto').click()
  expect(await programText(page)).toBe(program)

  const primes = page.getByRole('textbox', { name: 'Primes', exact: true })
  await primes.fill('40, 30, 39')
  await button(page, 'Primes auto').click()
  expect(await programText(page)).toContain('coeff [40, 30, 39]\n')
  await enter(page, 'Primes', '41, 30, 38')
  await primes.press('ControlOrMeta+z')
  await primes.press('ControlOrMeta+z')
  await expect(button(page, 'Primes auto')).toHaveText('auto')
  expect(await programText(page)).toBe(program)

  await panel(page, 'Parameters').getByText('Degree', { exact: true }).focus()
  await expect(page.getByRole('tooltip')).toBeVisible()
  await choose(page, 'Degree', '16384')
  await button(page, 'Fit to this program').click()
  await expect(dialog(page).locator('del')).toContainText(['degree 16384'])
  await button(dialog(page), 'Apply').click()
  await expectValues(page, 'y', [1, 4])
  expect(Number(await page.getByLabel('Degree', { exact: true }).inputValue())).toBeLessThan(8192)
})

test('typing replaces a selected automatic value, although that has changed meanwhile', async ({
  page,
}) => {
  await startBlank(page)
  const primes = page.getByRole('textbox', { name: 'Primes', exact: true })
  await expect(primes).toHaveValue('27')
  await primes.selectText()
  // Without moving the focus, as the late answer to an earlier edit does.
  await page.getByRole('combobox', { name: 'Degree', exact: true }).evaluate((degree) => {
    degree.value = '2048'
    degree.dispatchEvent(new Event('change', { bubbles: true }))
  })
  await expect(primes).toHaveValue('54')
  await page.keyboard.type('50')
  await expect(primes).toHaveValue('50')
})
