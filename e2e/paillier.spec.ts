import {
  button,
  choose,
  dialog,
  expectValues,
  openExample,
  openFile,
  output,
  panel,
  programText,
  save,
  startWith,
  stepRow,
  upload,
  visit,
} from './actions.ts'
import { expect, offlineUrl, test } from './fixtures.ts'

const HEADER = 'scheme paillier\nmodulus 1024 bits\n'
const SUM = `${HEADER}secret x = [3, -4, 5]\ny = sum(x) * 10^20 + 1\noutput y\n`
const Y = ['400000000000000000001']
const secretKey = (page) => panel(page, 'Keys').getByRole('listitem', { name: 'secret key' })

test('the offline file runs Paillier, inspects a step and writes its code', async ({ page }) => {
  await visit(page, offlineUrl)
  await openFile(page, 'sum.he', SUM)
  await expectValues(page, 'y', Y)
  await expect(page.getByText(/within reach of factoring/).first()).toBeVisible()
  await stepRow(page, 'secret x').locator('[data-line]').click()
  const details = page.getByRole('complementary', { name: 'Details' })
  await expect(details.getByText('No difference in 3 values.')).toBeVisible()
  await expect(details.getByText(/one integer of 61\d digits/)).toBeVisible()
  await page.getByRole('tab', { name: 'Code' }).click()
  await expect(details.getByText("'paillier-bigint'").first()).toBeVisible()
})

test('a product of two secrets moves to a scheme that can', async ({ page }) => {
  await startWith(page, 'scheme bfv\nsecret a = [2, 3]\nsecret b = [4, 5]\ny = a * b\noutput y\n')
  await expectValues(page, 'y', [8, 15])
  await choose(page, 'Scheme', 'paillier')
  await choose(page, 'Modulus', '1024')
  await expect(page.getByText(/cannot do a product of two secrets/).first()).toBeVisible()
  await page.getByRole('button', { name: 'Use scheme bfv' }).first().click()
  await expectValues(page, 'y', [8, 15])
  expect(await programText(page)).not.toContain('modulus')
})

test('keys survive Cancel, and files open in another browser', async ({ page, newProfile }) => {
  await startWith(page, SUM)
  await expectValues(page, 'y', Y)
  const fingerprint = await secretKey(page).locator('.fingerprint').textContent()
  const ciphertext = await save(page, 'Download y')

  await openFile(page, 'long.he', `${HEADER}secret x = 1..20000\noutput x\n`)
  await button(page, 'Run').click()
  await expect(page.getByText(/^Value \d+ of 20000$/)).toBeVisible()
  await button(page, 'Cancel').click()
  await expect(page.getByText(/^Cancelled/)).toBeVisible()
  await expect(secretKey(page).locator('.fingerprint')).toHaveText(fingerprint!)
  const key = await save(page, 'Download or copy the secret key')
  expect([key.name, ciphertext.name]).toEqual(['secret-key.json', 'y.json'])

  const other = await newProfile()
  await visit(other)
  await upload(other, [key, ciphertext])
  await expect(output(other, 'y').getByRole('cell', { name: Y[0] })).toBeVisible()
  await expect(panel(other, 'Parameters').getByText('secret-key.json')).toBeVisible()
})

test('Compare schemes gives figures, reasons, a recommendation and the crossover', async ({
  page,
}) => {
  await startWith(page, `${HEADER}secret x = [0.5, 1.5]\ny = x * 3 + 1\noutput y\n`)
  await button(page, 'Compare schemes').click()
  const row = (name) => dialog(page).getByRole('row', { name: new RegExp(`^${name}`) })
  await expect(row('BFV')).toContainText('Line 3: BFV holds integers only')
  await expect(row('Paillier')).toContainText(/128 B\s*1\.0 kB\s*0\s*in use/)
  await expect(dialog(page).getByRole('note')).toContainText(/^Use (CKKS|Paillier)\./)
  await expect(dialog(page).getByText(/^CKKS is smaller from \d+ values/)).toBeVisible({
    timeout: 60_000,
  })
  await expect(dialog(page).getByRole('figure')).toHaveCount(2)
  await button(dialog(page), 'Use CKKS').click()
  await expect(page.getByRole('combobox', { name: 'Scheme', exact: true })).toHaveValue('ckks')
  await expect(output(page, 'y').getByText('matches', { exact: true })).toBeVisible()
})

test('a comparison that is stopped keeps its rows', async ({ page }) => {
  await visit(page)
  await openExample(page, 'Payroll, by sums')
  await choose(page, 'Modulus', '8192')
  await button(page, 'Compare schemes').click()
  await expect(dialog(page).getByText(/^Paillier: Prime/)).toBeVisible({ timeout: 60_000 })
  await button(dialog(page), 'Stop').click()
  await expect(dialog(page).getByRole('row', { name: /^Paillier/ })).toContainText('Not run.')
  await expect(dialog(page).getByRole('row', { name: /^CKKS/ })).toContainText('192-bit security')
})
