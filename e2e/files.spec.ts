import { readFileSync } from 'node:fs'
import {
  addStep,
  button,
  choose,
  dialog,
  downloaded,
  drop,
  expectValues,
  output,
  panel,
  programText,
  startWith,
  visit,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

const sample = (name) => ({
  name: name.split('/').at(-1),
  buffer: readFileSync(new URL(`../src/formats/samples/${name}`, import.meta.url)),
})
const entry = (page, name) => dialog(page).getByRole('listitem', { name, exact: true })

async function paste(page, text) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.evaluate((content) => navigator.clipboard.writeText(content), text)
  await page.keyboard.press('Control+v')
}

test("another library's files, dropped one at a time, make a workspace of their own", async ({
  page,
}) => {
  page.on('dialog', (question) => void question.accept())
  await visit(page)
  const facts = {
    'parameters.bin': 'Parameters',
    'secret-key.bin': 'secret key',
    'x.bin': 'A ciphertextSchemeBFVDegree2048',
  }
  for (const [name, text] of Object.entries(facts)) {
    await drop(page, sample(`own/${name}`))
    await expect(entry(page, name)).toContainText(new RegExp(text, 'i'))
    await button(dialog(page), 'Load').click()
    await expect(panel(page, 'Files')).toContainText(name)
  }
  await expectValues(page, 'x', [7, -8, 9, 0], 'not checked')
  await expect(panel(page, 'Files').getByTitle(/can decrypt/)).toHaveCount(1)
  expect(await programText(page)).not.toContain('formula')

  await page.reload()
  await expect(page.getByText('Not stored with this workspace')).toBeVisible()
  await drop(page, sample('own/secret-key.bin'))
  await button(dialog(page), 'Load').click()
  await expect(page.getByText('Not stored with this workspace')).toBeHidden()
})

test('a pasted ciphertext says how it differs, and opens once its key joins it', async ({
  page,
}) => {
  await startWith(page, 'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits\n')
  await paste(page, sample('own/x.bin').buffer.toString('hex'))
  await expect(entry(page, 'pasted text')).toContainText('its degree is 2048')
  await drop(page, sample('own/secret-key.bin'))
  await expect(dialog(page).getByLabel('Start a new workspace')).toBeChecked()
  await expect(entry(page, 'pasted text')).not.toContainText('other parameters')
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'pasted', [7, -8, 9], 'not checked')
})

test('a context and a vector of TenSEAL show its values', async ({ page }) => {
  await visit(page)
  await drop(page, sample('tenseal/secret-context.bin'), sample('tenseal/x.bin'))
  await expect(entry(page, 'x.bin')).toContainText('A TenSEAL vector of 3 values')
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'x', [7, -8, 9], 'not checked')

  await addStep(page, 'y', 'x + [1, 2, 3]')
  await expectValues(page, 'y', [8, -6, 12], 'not checked')
  await expect(output(page, 'y')).toContainText('3 values')
})

test('a pasted program opens', async ({ page }) => {
  await visit(page)
  await paste(page, '# Twice\nscheme bfv\nsecret a = [1, 2]\nb = a + a\noutput b\n')
  await expectValues(page, 'b', [2, 4])
})

test('a download is for its recipient, seeded on request, and without the secret key', async ({
  page,
}) => {
  await startWith(page, 'scheme bfv\ndegree 4096\ncoeff default\nsecret x = [3, 4]\noutput x\n')
  await expectValues(page, 'x', [3, 4])
  const get = async (opener, recipient, seeded) => {
    await button(page, opener).click()
    await choose(page, 'For', recipient)
    const box = dialog(page).getByLabel('Seeded')
    await (seeded === undefined ? expect(box).toHaveCount(0) : box.setChecked(seeded))
    return downloaded(page, () => button(dialog(page), 'Download').click())
  }
  const full = (await get('Download x', 'seal-python', false)).buffer
  const seeded = (await get('Download x', 'seal-python', true)).buffer
  // The version, then no compression.
  expect([...seeded.subarray(3, 6)]).toEqual([4, 4, 0])
  expect(seeded.length / full.length).toBeCloseTo(0.5, 2)

  const key = (await get('Download or copy the secret key', 'seal-python')).buffer.subarray(-64)
  const open = await get('Download or copy the public key', 'tenseal', false)
  const secret = await get('Download or copy the secret key', 'tenseal')
  expect([open, secret].map(({ name, buffer }) => [name, buffer.includes(key)])).toEqual([
    ['context.bin', false],
    ['secret-context.bin', true],
  ])
})
