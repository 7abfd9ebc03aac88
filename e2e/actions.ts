import { readFileSync } from 'node:fs'
import { writeShareLink } from '../src/formats/share-link.ts'
import { expect } from './fixtures.ts'

// What a user does in the app, by its forms and menus.

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
export const dialog = (page) => page.getByRole('dialog')
export const panel = (page, name) => page.getByRole('region', { name, exact: true })
export const output = (page, name) =>
  page.getByRole('listitem', { name: `Output ${name}`, exact: true })
export const stepRows = (page) =>
  page.getByRole('list', { name: 'Steps', exact: true }).locator('> li')
export const stepRow = (page, text) =>
  stepRows(page).filter({ has: page.locator('[data-line]', { hasText: text }) })
export const stepTexts = (page) => stepRows(page).locator('[data-line] code')

/** Opens the app and waits for the first example's result. */
export async function visit(page, url = './') {
  await page.goto(url)
  await page.waitForFunction(() => performance.getEntriesByName('sealpad:first-result').length > 0)
}

export async function chooseFromMenu(page, menu, item) {
  await button(page, menu).click()
  await page.getByRole('menuitem', { name: item }).click()
}

export async function openExample(page, title) {
  await button(page, 'Examples').click()
  await dialog(page).getByRole('option', { name: title }).click()
}

export async function chooseForStep(page, text, item) {
  await stepRow(page, text)
    .getByRole('button', { name: /^Actions for line/ })
    .click()
  await page.getByRole('menuitem', { name: item }).click()
}

export const linkTo = (program, name = 'shared', url = './') =>
  url + String(writeShareLink({ name, program }))

/** By a link, which spares the run of the first example. */
export async function startWith(page, program, name = 'test', url = './') {
  const question = page.getByRole('dialog', { name: 'Run this program?' })
  await page.addLocatorHandler(question, () => button(question, 'Not now').click(), { times: 1 })
  await page.goto(linkTo(program, name, url))
  await expect(page.getByText('The link is open')).toBeVisible()
  await page.locator('.notice button').evaluateAll((all) => all.forEach((one) => one.click()))
}

export const startBlank = (page, url = './') => startWith(page, 'scheme bfv\n', 'program', url)

export async function drop(page, ...files) {
  const dataTransfer = await page.evaluateHandle(
    (encoded) => {
      const transfer = new DataTransfer()
      for (const [name, text] of encoded) {
        const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0))
        transfer.items.add(new File([bytes], name))
      }
      return transfer
    },
    files.map(({ name, buffer }) => [name, buffer.toString('base64')]),
  )
  await page.dispatchEvent('body', 'drop', { dataTransfer })
}

export async function openFile(page, name, content) {
  const chooser = page.waitForEvent('filechooser')
  await chooseFromMenu(page, 'File', 'Open a program')
  await (await chooser).setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })
}

export async function addVariable(page, name, values, { keySet = '', plain = false } = {}) {
  await button(page, 'Add a variable').click()
  await dialog(page).getByLabel('Name').fill(name)
  await dialog(page).getByLabel('Values').fill(values)
  if (plain) await dialog(page).getByLabel('Plaintext').check()
  if (keySet) await dialog(page).getByLabel('Key set').selectOption(keySet)
  await button(dialog(page), 'Add').click()
}

/** The operands are those that the form suggests: the latest that fit. */
export async function addStep(page, name, call) {
  await button(page, 'Add a step').click()
  await dialog(page).getByRole('combobox').fill(call)
  await page.keyboard.press('Enter')
  await dialog(page).getByLabel('Name').fill(name)
  await button(dialog(page), 'Add').click()
}

export async function enter(page, label, text) {
  const field = page.getByRole('textbox', { name: label, exact: true })
  await field.fill(text)
  await field.press('Enter')
}

export const choose = (page, label, value) =>
  page.getByRole('combobox', { name: label, exact: true }).selectOption(value)

/** Does something that starts a download, and gives the file as `setInputFiles` takes it. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()])
  const buffer = readFileSync(await download.path())
  return { name: download.suggestedFilename(), mimeType: 'application/octet-stream', buffer }
}

/** Presses a button that opens the save dialog, picks these choices in it, and downloads. */
export async function save(page, opener, ...choices) {
  await button(page, opener).click()
  for (const name of choices) await dialog(page).getByRole('radio', { name }).check()
  return downloaded(page, () => button(dialog(page), 'Download').click())
}

export async function upload(page, files) {
  await chooseFromMenu(page, 'File', 'Upload')
  await dialog(page).locator('input[type=file]').setInputFiles(files)
  await button(dialog(page), 'Load').click()
}

export async function programText(page) {
  const file = await downloaded(page, () => chooseFromMenu(page, 'File', 'Download the program'))
  return file.buffer.toString()
}

export const decrypted = (page, name) =>
  output(page, name)
    .getByRole('row', { name: /^(decrypted|result)/ })
    .getByRole('cell')

/** Waits until an output of the program as it stands starts with these values. */
export async function expectValues(page, name, values, verdict = 'matches') {
  await expect(output(page, name).getByText(verdict, { exact: true })).toBeVisible()
  await expect
    .poll(async () => (await decrypted(page, name).allTextContents()).slice(0, values.length))
    .toEqual(values.map(String))
}
