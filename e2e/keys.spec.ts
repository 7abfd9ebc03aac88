import {
  addStep,
  addVariable,
  button,
  choose,
  chooseFromMenu,
  decrypted,
  dialog,
  downloaded,
  enter,
  expectValues,
  output,
  programText,
  save,
  startBlank,
  startWith,
  stepRow,
  upload,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

const SQUARES = `scheme bfv
degree 4096
coeff default
plain 20 bits
secret x = [3, 4]
y = square(x)
z = relinearize(y)
output z
`
const SECRET_KEY = 'Download or copy the secret key'

const fingerprint = (page) => page.getByRole('listitem', { name: 'secret key' }).locator('code')

test('keys that are made first decrypt a later ciphertext in a new browser profile', async ({
  page,
  newProfile,
}) => {
  await startBlank(page)
  await choose(page, 'Degree', '4096')
  await chooseFromMenu(page, 'Actions for key set main', 'Generate all keys')
  for (const name of ['relinearization keys', 'Galois keys']) {
    await expect(page.getByRole('listitem', { name })).toHaveText(/^(?!.*generate).*[kM]B/)
  }
  const files = [
    await save(page, SECRET_KEY, 'Base64', 'zlib'),
    await save(page, 'Download or copy the public key', 'Binary', 'None'),
    await save(page, 'Download or copy the parameters'),
  ]
  await addVariable(page, 'x', '7, -8, 9')
  await addStep(page, 'y', 'square')
  await expectValues(page, 'y', [49, 64, 81])
  files.unshift(await save(page, 'Download y', 'zstd'))
  expect(files.map(({ name }) => name)).toEqual([
    'y.bin',
    'secret-key.b64',
    'public-key.bin',
    'parameters.bin',
  ])
  // The sixth byte of SEAL's header is the compression.
  const headers = [files[0].buffer, Buffer.from(String(files[1].buffer), 'base64'), files[2].buffer]
  expect(headers.map((bytes) => bytes[5])).toEqual([2, 1, 0])

  const other = await newProfile()
  await startBlank(other)
  await upload(other, [files[0], files[3]])
  await expect(other.getByText('wrong-key').first()).toBeVisible()
  await upload(other, [files[1], files[2]])
  await expectValues(other, 'y', [49, 64, 81, 0], 'not checked')
  await expect(other.getByText('matches', { exact: true })).toHaveCount(0)
})

test('a set without its secret key evaluates, and its result is pasted back', async ({ page }) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await startWith(page, SQUARES)
  await expectValues(page, 'z', [9, 16])
  await chooseFromMenu(page, 'Actions for key set main', 'Drop the secret key')
  await expect(output(page, 'z')).toContainText('not checked')
  await expect(decrypted(page, 'z')).toHaveCount(0)
  await expect(button(page, SECRET_KEY)).toBeDisabled()

  await button(page, 'Download z').click()
  await expect(dialog(page)).toContainText('key set main')
  await button(dialog(page), 'Copy as base64').click()
  await button(page, 'Undo').click()
  await button(page, 'Upload or paste a ciphertext or a plaintext').click()
  await dialog(page).getByLabel('Paste base64').press('Control+v')
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'pasted', [9, 16], 'not checked')
})

test('keys last through runs and changes of parameters, until regenerated', async ({ page }) => {
  await startWith(page, SQUARES)
  await expectValues(page, 'z', [9, 16])
  const first = await save(page, SECRET_KEY)
  const firstPrint = await fingerprint(page).textContent()

  await choose(page, 'Degree', '8192')
  await choose(page, 'Security', '192')
  await expect(fingerprint(page)).not.toHaveText(firstPrint)
  await expect(page.getByText('The parameters changed')).toBeVisible()
  await page.getByText(/^Keys kept from earlier/).click()
  await page.getByRole('button', { name: /^Keys of main for BFV, degree 4096.*1032193/ }).click()
  await page.getByRole('menuitem', { name: 'Download the secret key' }).click()
  const kept = await downloaded(page, () => button(dialog(page), 'Download').click())
  expect(kept.buffer.equals(first.buffer)).toBe(true)

  await page.getByRole('button', { name: /^Keys of main for BFV, degree 4096.*1032193/ }).click()
  await page.getByRole('menuitem', { name: 'Go back to these parameters' }).click()
  await expect(fingerprint(page)).toHaveText(firstPrint)
  await expect(page.getByRole('combobox', { name: 'Security' })).toHaveValue('128')
  await chooseFromMenu(page, 'Actions for key set main', 'Regenerate')
  await button(dialog(page), 'Regenerate').click()
  await expect(fingerprint(page)).not.toHaveText(firstPrint)
  await expectValues(page, 'z', [9, 16])
  expect((await save(page, SECRET_KEY)).buffer.equals(first.buffer)).toBe(false)
})

test('two key sets do not mix, and a renamed one keeps its keys', async ({ page }) => {
  await startWith(page, SQUARES)
  await button(page, 'New key set').click()
  await dialog(page).getByLabel('Name').fill('bob')
  await page.keyboard.press('Enter')
  await addVariable(page, 'his', '5, 6', { keySet: 'bob' })
  await addStep(page, 'mixed', 'add(z, his)')
  await expect(stepRow(page, 'mixed =')).toContainText('wrong-key')
  await button(page, 'Undo').click()
  await addStep(page, 'minus', 'negate(his)')
  await expectValues(page, 'minus', [-5, -6])
  await expect(output(page, 'minus')).toContainText('bob')

  const print = await fingerprint(page).textContent()
  await chooseFromMenu(page, 'Actions for key set bob', 'Rename')
  await dialog(page).getByLabel('Name').fill('carol')
  await page.keyboard.press('Enter')
  await expect(output(page, 'minus')).toContainText('matchescarol')
  await expect(fingerprint(page)).toHaveText(print)
  await button(page, 'Undo').click()
  await expect(output(page, 'minus')).toContainText('matchesbob')
  await choose(page, 'Key set shown', 'bob')
  await expect(fingerprint(page)).toHaveText(print)
})

test('a download pins automatic parameters, and Galois keys hold the chosen steps', async ({
  page,
}) => {
  await startWith(page, 'scheme bfv\nsecret x = [3, 4]\ny = x * x\noutput y\n')
  await button(page, 'Show all settings').click()
  await enter(page, 'Galois steps', '1, -2')
  await expect(page.getByRole('listitem', { name: 'Galois keys' })).toContainText(/[kM]B/)
  const { buffer } = await save(page, 'Download or copy the Galois keys', 'None')
  const [, degree, sizes] = /degree (\d+)\ncoeff \[(.*)\]\nplain/.exec(await programText(page))
  const primes = sizes.split(',').length
  // For each step, a pair of polynomials for every prime but one, of eight-byte numbers.
  const step = (primes - 1) * 2 * primes * degree * 8
  expect(Math.floor(buffer.length / step)).toBe(2)

  await button(page, 'Upload or paste the secret key').click()
  await dialog(page)
    .locator('input[type=file]')
    .setInputFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Dear Bob') })
  await expect(dialog(page).getByRole('alert')).toContainText('"notes.txt"')
  await expect(button(dialog(page), 'Load')).toBeDisabled()
})

test("SEAL's basic BFV example, by forms and with the keys made first", async ({ page }) => {
  await startBlank(page)
  await choose(page, 'Degree', '4096')
  await enter(page, 'Plain modulus', '1024')
  await page.getByRole('checkbox', { name: 'Let results wrap around' }).check()
  await chooseFromMenu(page, 'Actions for key set main', 'Generate all keys')
  await expect(page.getByRole('listitem', { name: 'Galois keys' })).toContainText('needs batching')
  const print = await fingerprint(page).textContent()
  await addVariable(page, 'x', '6')
  await addStep(page, 'a', 'addPlain(relinearize(square(x)), 1)')
  await addStep(page, 'b', 'relinearize(square(addPlain(x, 1)))')
  await addStep(page, 'y', 'relinearize(multiply(multiplyPlain(a, 4), b))')
  await expectValues(page, 'y', [(4 * (6 ** 2 + 1) * (6 + 1) ** 2) % 1024])
  await expect(fingerprint(page)).toHaveText(print)
  await expect(page.locator('.notice[data-tone=problem]')).toHaveCount(0)
})
