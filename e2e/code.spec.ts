import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { strFromU8, unzipSync } from 'fflate'
import {
  addStep,
  addVariable,
  button,
  choose,
  decrypted,
  downloaded,
  expectValues,
  panel,
  startBlank,
  startWith,
  stepRow,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

const showCode = (page) => page.getByRole('tab', { name: 'Code' }).click()

test('downloaded code gives the values that the page showed', async ({ page }, testInfo) => {
  await startBlank(page)
  await showCode(page)
  await addVariable(page, 'prices', '12, -30, 7')
  await addVariable(page, 'amounts', '3, 2, 100')
  await addStep(page, 'costs', 'multiply')
  await expectValues(page, 'costs', [36, -60, 700])
  const shown = (await decrypted(page, 'costs').allTextContents()).map(Number)

  // This folder lies inside the project, so the code finds the stock node-seal.
  mkdirSync(testInfo.outputDir, { recursive: true })
  for (const target of ['node-seal', 'node-seal-js']) {
    await choose(page, 'Target', target)
    const file = await downloaded(page, () => button(page, 'Download the file').click())
    const listing = await page.getByLabel('Generated code').textContent()
    expect(listing).toBe(file.buffer.toString())
    const path = testInfo.outputPath(file.name)
    writeFileSync(path, file.buffer)
    const printed = execFileSync(process.execPath, [path], { encoding: 'utf8' })
    expect(JSON.parse(printed.trim().split('\n').at(-1)!)).toEqual({ costs: shown })
  }
})

test('the code marks the selected step, and can be copied', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await startWith(page, 'scheme bfv\nsecret x = [1, 2]\ny = negate(x)\noutput y\n')
  await showCode(page)
  await stepRow(page, 'negate').locator('[data-line]').click()
  await expect(page.locator('[data-marked=true]', { hasText: '.negate(' })).toBeInViewport()
  await button(page, 'Copy the code').click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('.negate(')
})

test('a program with an error has no code to take', async ({ page }) => {
  await startWith(page, 'scheme bfv\nsecret x = [1, 2]\ny = negate(z)\noutput y\n')
  await showCode(page)
  await expect(page.getByText('There is no code until')).toBeVisible()
  await expect(button(page, 'Download the file')).toBeDisabled()
})

test('a click on a call in the code selects its step, and Enter goes on to the next', async ({
  page,
}) => {
  await startWith(page, 'scheme bfv\nsecret x = [1, 2]\ny = negate(x)\nz = square(y)\noutput z\n')
  await showCode(page)
  await page.getByLabel('Generated code').getByText('evaluator.negate(').click()
  await expect(page.locator('[data-marked=true]', { hasText: '.negate(' })).toBeVisible()
  await page.keyboard.press('Enter')
  await page.getByRole('tab', { name: 'Inspector' }).click()
  await expect(page.getByRole('complementary', { name: 'Details' })).toContainText('z = square(y)')
})

test('a target that cannot do a program says why, and offers those that can', async ({ page }) => {
  await startWith(page, 'scheme bfv\nsecret x = [1, 2]\ny = x + x\noutput y\n')
  await showCode(page)
  await choose(page, 'Target', 'helayers')
  await expect(page.getByLabel('error: unsupported')).toContainText('CKKS')
  await button(page.getByRole('group', { name: 'Targets that can' }), 'seal-python').click()
  await expect(page.getByLabel('Generated code')).toContainText('def evaluate(')
})

test('the protocol view tells what crosses, and gives client and server as a zip', async ({
  page,
}) => {
  await startWith(
    page,
    'scheme bfv\ndegree 4096\ncoeff default\nsecret x = [41, 59]\ny = x * x\noutput y\n',
  )
  await page.getByRole('tab', { name: 'Protocol' }).click()
  await choose(page, 'Server', 'cpp')
  await expect(panel(page, 'Client holds')).toContainText('secret key')
  await expect(panel(page, 'Server can learn')).toContainText('x lies in')
  await expect(panel(page, 'Before you deploy')).toContainText('No circuit privacy')
  // One polynomial of 4096 coefficients of 8 bytes, under two primes; a seed stands for the other.
  await expect(page.getByRole('listitem').filter({ hasText: 'Inputs' })).toContainText('66 kB')

  const file = await downloaded(page, () => button(page, 'Download client and server').click())
  const files = unzipSync(file.buffer)
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining(['README.md', 'client/package.json', 'server/CMakeLists.txt']),
  )
  expect(strFromU8(files['README.md'])).toContain('No circuit privacy')
  const holders = Object.keys(files).filter((path) => /41, 59/.test(strFromU8(files[path])))
  expect(holders).toEqual(['client/example-inputs.json'])

  await showCode(page)
  await page.getByRole('radio', { name: 'Server' }).check()
  const shown = await downloaded(page, () => button(page, 'Download the file').click())
  const fromEvaluation = (text) => text.slice(text.indexOf('#include'))
  expect(fromEvaluation(shown.buffer.toString())).toBe(
    fromEvaluation(strFromU8(files['server/server.cpp'])),
  )
})

test('a program that decrypts midway takes a round', async ({ page }) => {
  await startWith(
    page,
    'scheme bfv\nsecret x = [1, 2]\ny = negate(encrypt(decrypt(square(x))))\noutput y\n',
  )
  await page.getByRole('tab', { name: 'Protocol' }).click()
  await expect(panel(page, 'Before you deploy')).toContainText('Each round is a reaction')
})
