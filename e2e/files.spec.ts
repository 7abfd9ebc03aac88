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
  startBlank,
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

test('cells pasted with their headings go on to the choice of columns', async ({ page }) => {
  await startBlank(page)
  await button(page, 'Add a variable').click()
  await dialog(page).getByLabel('Name').fill('marks')
  await dialog(page).getByLabel('Range from').fill('0')
  await dialog(page).getByLabel('Range to').fill('100')
  await dialog(page).getByLabel('Values').fill('Student\tTest\tExam\nAna\t80\t91\nBo\t55\t48\n')
  await dialog(page)
    .getByRole('button', { name: /as a table/ })
    .click()
  await dialog(page).getByRole('checkbox', { name: 'Exam' }).check()
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'marks', [80, 91, 55, 48])
  expect(await programText(page)).toContain('["Test", "Exam"]) in 0..100')
})

test('columns are picked from a table, and results are exported', async ({ page }) => {
  await startBlank(page)
  const table = 'Staff\r\n\r\nName;Age;Pay;Bonus\r\n<b>Åsa</b>;34;1.200,00;5\r\nBo;51;300;\r\n'
  await drop(page, { name: 'staff', buffer: Buffer.from(table, 'latin1') })
  await expect(dialog(page).getByRole('cell', { name: '<b>Åsa</b>' })).toBeVisible()
  await dialog(page).getByRole('checkbox', { name: 'Bonus' }).check()
  await expect(dialog(page).getByRole('alert')).toContainText('empty cell in row 5')
  for (const name of ['Bonus', 'Age', 'Pay'])
    await dialog(page).getByRole('checkbox', { name }).click()
  await expect(dialog(page)).toContainText('A vector of 2, from 300 to 1200')
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'Pay', [1200, 300])

  await button(page, 'Export the results').click()
  const { buffer } = await downloaded(page, () =>
    page.getByRole('menuitem', { name: 'CSV' }).click(),
  )
  expect(buffer.toString().split('\r\n').slice(1)).toEqual([
    'Pay,0,,1200,1200,right',
    'Pay,1,,300,300,right',
    '',
  ])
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
