import {
  button,
  dialog,
  expectValues,
  linkTo,
  panel,
  programText,
  startWith,
  visit,
} from './actions.ts'
import { expect, test } from './fixtures.ts'
import { expectWorkspaces, fingerprint, saved, squares, switchTo } from './storage.ts'

test('a link opens elsewhere, with made-up data unless the user includes theirs', async ({
  page,
  newProfile,
}) => {
  await startWith(page, squares('123, 456'))
  await expectValues(page, 'y', [15129, 207936])
  await button(page, 'Share').click()
  await expect(dialog(page)).toContainText('Your secret data on line 5 stays here')
  const field = dialog(page).getByRole('textbox', { name: 'Link' })
  const disguised = await field.inputValue()
  await dialog(page).getByLabel('Include my secret data').check()
  const asTyped = await field.inputValue()

  const other = await newProfile()
  await visit(other, asTyped)
  await expectValues(other, 'y', [15129, 207936])
  expect(other.url()).not.toContain('#')
  await other.goto(disguised)
  await expect(panel(other, 'Variables')).toContainText('vector of 2 in 64..512')
  await expectValues(other, 'y', [])
  expect(await programText(other)).toContain('secret x = random(2, 64, 512, 1) in 64..512\n')
})

test('a link replaces no work and gets no stored key, in an open tab or a new one', async ({
  page,
  context,
}) => {
  await startWith(page, squares('3, 4'))
  await expectValues(page, 'y', [9, 16])
  const print = await fingerprint(page).textContent()
  await saved(page)
  for (const [tab, value] of [
    [await context.newPage(), 5],
    [page, 6],
  ]) {
    await tab.goto(linkTo(squares(value)))
    await expectValues(tab, 'y', [value * value])
    await expect(fingerprint(tab)).not.toHaveText(print)
    await saved(tab)
  }
  await page.reload()
  await expectValues(page, 'y', [36])
  await expectWorkspaces(page, ['shared', 'shared', 'test'])
  await switchTo(page, 'test')
  await expectValues(page, 'y', [9, 16])
  await expect(fingerprint(page)).toHaveText(print)
})

test('a costly link asks before it runs, and does not run on a reload either', async ({ page }) => {
  await page.goto(
    linkTo(
      'scheme bfv\ndegree 8192\nsecret x = [1, 2]\nfor i in 1..500 {\n  y = square(x)\n}\noutput y',
    ),
  )
  await expect(dialog(page)).toContainText(/would take roughly \d+ s/)
  await button(dialog(page), 'Not now').click()
  await saved(page)
  await page.reload()
  await expect(page.getByRole('status', { name: 'Status' })).toContainText('Not run yet')
  await page.getByRole('tab', { name: 'Text' }).click()
  await expect(page.locator('.monaco-editor').first()).toContainText('1..500')
  await expect(fingerprint(page)).toHaveCount(0)
})

test('a damaged link and a newer one say so', async ({ page }) => {
  await visit(page, linkTo(squares(2)).slice(0, -20))
  await expect(page.getByText('This link is cut short.')).toBeVisible()
  await page.goto('./#program=99.abc')
  await expect(page.getByText('This link was made by a newer Sealpad.')).toBeVisible()
  await expect(panel(page, 'Outputs')).toContainText('matches')
})

test('a pasted link opens, and its Paillier key outlives a reload', async ({ page }) => {
  await visit(page)
  const link = linkTo('scheme paillier\nmodulus 2048 bits\nsecret x = [3, 4]\ny = x + x\noutput y')
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text', text)
    dispatchEvent(new ClipboardEvent('paste', { clipboardData }))
  }, link)
  await expect(page.getByText('shared.he')).toBeVisible()
  await expectValues(page, 'y', [6, 8])
  const print = await fingerprint(page).textContent()
  await saved(page)
  await page.reload()
  await expectValues(page, 'y', [6, 8])
  await expect(fingerprint(page)).toHaveText(print)
})
