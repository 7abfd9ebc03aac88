import { readFileSync } from 'node:fs'
import { expectAccessible } from './accessibility.ts'
import {
  button,
  dialog,
  expectValues,
  openExample,
  output,
  panel,
  stepRow,
  visit,
} from './actions.ts'
import { expect, offlineUrl, test } from './fixtures.ts'

const rowsOf = (file) =>
  readFileSync(`examples/${file}`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(',').map(Number))

const options = (page) => dialog(page).getByRole('option')

/** The grey of each pixel of the picture with this caption. */
const shadesIn = (scope, caption) =>
  scope
    .locator('figure', { hasText: caption })
    .locator('canvas')
    .evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
      return [...data].filter((_, i) => i % 4 === 0)
    })

function stretched(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)]
  return [...Uint8ClampedArray.from(values, (x) => (255 * (x - least)) / (most - least))]
}

test('by keyboard on a phone: search, find nothing, open a mistake and fix it', async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 700 })
  await visit(page)
  await page.getByRole('tab', { name: 'Setup' }).click()
  await button(page, 'Examples').press('Enter')
  await expect(dialog(page).getByRole('combobox')).toBeFocused()
  for (const name of ['Basics', 'Models and images', 'Tables and lists', 'Mistakes'])
    await expect(dialog(page).getByRole('group', { name })).toBeAttached()
  expect(await options(page).count()).toBeGreaterThanOrEqual(16)
  const { x, width } = await options(page).first().boundingBox()
  expect([x >= 0, x + width <= 375]).toEqual([true, true])
  await expectAccessible(page, '.dialog')

  await page.keyboard.type('bootstrapping')
  await expect(dialog(page)).toContainText('No example mentions “bootstrapping”')
  await expectAccessible(page, '.dialog')
  await page.keyboard.press('Enter')
  await button(page, 'Show all examples').press('Enter')
  await expect(dialog(page).getByRole('combobox')).toBeFocused()

  await page.keyboard.type('bfv')
  await page.keyboard.press('Tab')
  await page.keyboard.press('ArrowLeft')
  await expect(dialog(page).getByRole('radio', { name: 'Mistakes' })).toBeChecked()
  await expect(options(page)).toHaveText([/noise runs out/, /wraps around/, /wrong key/])
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  await expect(button(page, 'Examples')).toBeFocused()
  await expectValues(page, 'totals', [120 * 10, 45 * 200, 250 * 300 - 65537], 'wrong')
  await stepRow(page, 'totals =')
    .getByRole('button', { name: /^Fix: / })
    .click()
  await expectValues(page, 'totals', [120 * 10, 45 * 200, 250 * 300])
})

test('offline, examples bring their files, and a matrix is drawn', async ({ page }) => {
  await visit(page, offlineUrl)
  await openExample(page, 'Edges in an encrypted photograph')
  await expect(output(page, 'result')).toContainText('matches')
  const photo = rowsOf('photo.csv').flat()
  const at = (i) => photo.at(i % photo.length)
  const edges = photo.map((_, i) => (at(i + 1) - at(i - 1)) ** 2 + (at(i + 64) - at(i - 64)) ** 2)
  await expect.poll(() => shadesIn(output(page, 'photo'), 'decrypted')).toEqual(stretched(photo))
  await expect.poll(() => shadesIn(output(page, 'result'), 'decrypted')).toEqual(stretched(edges))
  // 1024 even draws from 256 shades leave about five of them out.
  await expect
    .poll(async () => new Set(await shadesIn(output(page, 'photo'), 'ciphertext')).size)
    .toBeGreaterThan(230)
  await stepRow(page, 'secret photo').locator('[data-line]').click()
  await expect.poll(() => shadesIn(panel(page, 'Picture'), 'decrypted')).toEqual(stretched(photo))

  await openExample(page, 'Keys and ciphertexts from files')
  await expectValues(page, 'doubled', [2 * 120, 2 * 85, 2 * 240], 'not checked')
  await expect(panel(page, 'Files')).not.toContainText('photo.csv')
  await expect(page.getByRole('contentinfo')).toContainText('Saved')
  await page.reload()
  await expectValues(page, 'doubled', [2 * 120, 2 * 85, 2 * 240], 'not checked')
})
