import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { unzipSync, zipSync } from 'fflate'
import { SAMPLE_RECORD } from '../src/formats/samples/own/record-v1.ts'
import {
  addVariable,
  button,
  chooseFromMenu,
  dialog,
  downloaded,
  drop,
  expectValues,
  openExample,
  openFile,
  panel,
  programText,
  save,
  startWith,
  upload,
  visit,
} from './actions.ts'
import { expect, offlineUrl, test } from './fixtures.ts'
import {
  closeDialog,
  database,
  expectWorkspaces,
  fingerprint,
  leavingQuestions,
  saved,
  squares,
  storageBar,
  switchTo,
  workspaceRow,
} from './storage.ts'

const sample = (path) => readFileSync(`src/formats/samples/${path}`)
const asFile = (name, buffer) => ({ name, mimeType: 'application/octet-stream', buffer })

async function startSaved(page) {
  await startWith(page, squares('3, 4'))
  await expectValues(page, 'y', [9, 16])
  await saved(page)
  return fingerprint(page).textContent()
}

async function importZip(page, buffer) {
  await chooseFromMenu(page, 'File', 'Upload')
  await dialog(page)
    .locator('input[type=file]')
    .setInputFiles(asFile('w.zip', Buffer.from(buffer)))
}

function zipOf(program, files) {
  const listed = Object.keys(files).map((name) => ({ name, path: name }))
  const manifest = {
    format: 'sealpad-workspace',
    version: 1,
    name: 'packed',
    program: 'p.he',
    files: listed,
    keys: [],
    withheld: [],
  }
  const texts = {
    'workspace.json': Buffer.from(JSON.stringify(manifest)),
    'p.he': Buffer.from(program),
  }
  return zipSync({ ...texts, ...files }, { level: 0 })
}

test('a reload keeps the program, the files and the keys, and asks nothing', async ({ page }) => {
  const asked = leavingQuestions(page)
  const print = await startSaved(page)
  await upload(page, [await save(page, 'Download y')])
  await expect(panel(page, 'Files')).toContainText('y.bin')
  const program = await programText(page)
  await saved(page)
  await page.reload()
  await expect(panel(page, 'Outputs').getByText('not checked')).toBeVisible()
  await expect(page.getByRole('row', { name: /^decrypted 9 16/ })).toHaveCount(2)
  await expect(fingerprint(page)).toHaveText(print)
  expect(await programText(page)).toBe(program)
  expect(asked).toEqual([])
})

test('workspaces are kept apart, renamed, duplicated, deleted and brought back', async ({
  page,
}) => {
  const print = await startSaved(page)
  await addVariable(page, 'mine', '1')
  await chooseFromMenu(page, 'File', 'New blank program')
  await expect(page.getByText('“test” is kept under Workspaces.')).toBeVisible()
  await expectWorkspaces(page, ['program', 'test'])

  await button(page, 'Rename test').click()
  await page.keyboard.press('Escape')
  await button(page, 'Rename test').click()
  await dialog(page).getByLabel('Name', { exact: true }).fill('<b>squares')
  await page.keyboard.press('Enter')
  await chooseFromMenu(page, 'Actions for <b>squares', 'Duplicate')
  await expect(workspaceRow(page, '<b>squares copy')).toBeVisible()
  for (const name of ['<b>squares', 'program']) {
    await chooseFromMenu(page, `Actions for ${name}`, 'Delete')
    await expect(workspaceRow(page, name)).toContainText('Deleted')
  }
  await expect(workspaceRow(page, '<b>squares copy')).toHaveAttribute('aria-current', 'true')
  await button(page, 'Delete program for good').click()
  await button(dialog(page), 'Delete for good').click()
  await expect(workspaceRow(page, '<b>squares')).toBeVisible()

  await page.reload()
  await expectWorkspaces(page, ['<b>squares', '<b>squares copy'])
  await button(workspaceRow(page, '<b>squares'), 'Undo').click()
  await expect(workspaceRow(page, '<b>squares')).not.toContainText('Deleted')
  await switchTo(page, '<b>squares')
  await expect(page.getByText('<b>squares.he')).toBeVisible()
  await expectValues(page, 'y', [9, 16])
  await expect(fingerprint(page)).toHaveText(print)
  expect(await programText(page)).toContain('mine')

  await chooseFromMenu(page, 'File', 'Workspaces')
  await button(dialog(page), 'New workspace').click()
  await expect(page.getByText('program.he')).toBeVisible()
  await openFile(page, 'other.he', squares('5'))
  await expectValues(page, 'y', [25])
  await expect(fingerprint(page)).not.toHaveText(print)
})

test('a dropped program and its corrected table outlive a rename, a reload and an example', async ({
  page,
}) => {
  const table = (name, text) => asFile(name, Buffer.from(`salary\n${text}\n`))
  const program = 'scheme bfv\nsecret x = csv("salaries.csv", "salary")\noutput x\n'
  await visit(page)
  await drop(page, asFile('thesis.he', Buffer.from(program)), table('salaries.csv', '7\n9'))
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'x', [7, 9])
  await drop(page, table('salaries.csv', '7\n8'), table('spare.csv', '1\n2'))
  await expect(dialog(page).getByLabel('Replace the earlier salaries.csv')).toBeChecked()
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'x', [7, 8])
  await chooseFromMenu(page, 'Actions for salary', 'Delete')

  await expectWorkspaces(page, ['thesis'])
  await button(page, 'Rename thesis').click()
  await page.keyboard.type('chapter 3\n')
  await expect(workspaceRow(page, 'chapter 3')).toBeVisible()
  await page.reload()
  await openExample(page, 'Salary statistics')
  await expect(panel(page, 'Files')).toHaveText(/^Filessalaries\.csv[\d.]+ kB$/)
  await expectWorkspaces(page, ['chapter 3', 'salary-statistics'])
  await switchTo(page, 'chapter 3')
  await expectValues(page, 'x', [7, 8])

  await chooseFromMenu(page, 'File', 'Workspaces')
  await button(dialog(page), 'Export…').click()
  await expect(dialog(page).getByRole('listitem')).toHaveText(['the program', /^salaries\.csv/])
  const { buffer } = await downloaded(page, () => button(dialog(page), 'Export').click())
  expect(Object.keys(unzipSync(buffer))).toEqual(['workspace.json', 'program.he', 'salaries.csv'])
})

test('two tabs follow each other, and keep both versions when both change', async ({
  page,
  context,
}) => {
  const print = await startSaved(page)
  const other = await context.newPage()
  await visit(other)
  await expect(fingerprint(other)).toHaveText(print)

  await addVariable(page, 'shared', '1')
  await saved(page)
  await other.evaluate(() => dispatchEvent(new Event('focus')))
  await expect(panel(other, 'Variables')).toContainText('shared')

  await addVariable(page, 'left', '1')
  await saved(page)
  await addVariable(other, 'right', '1')
  await expect(other.getByText('This tab goes on in “test copy”')).toBeVisible()
  for (const [tab, has, lacks] of [
    [page, 'left', 'right'],
    [other, 'right', 'left'],
  ]) {
    await saved(tab)
    await tab.reload()
    await expect(panel(tab, 'Variables')).toContainText(has)
    await expect(panel(tab, 'Variables')).not.toContainText(lacks)
    await expect(fingerprint(tab)).toHaveText(print)
  }
})

test('a crash in the middle of a write leaves the last whole state', async ({ page, context }) => {
  const print = await startSaved(page)
  const before = await database(page)
  // The new key is written, the old one deleted, and the transaction never gets to its end.
  await page.evaluate(() => {
    const remove = Reflect.get(IDBObjectStore.prototype, 'delete')
    IDBObjectStore.prototype.delete = function (id) {
      const linger = () => (this.count().onsuccess = linger)
      const request = remove.call(this, id)
      request.addEventListener('success', () => (window.isMidWrite = true))
      linger()
      return request
    }
  })
  await chooseFromMenu(page, 'Actions for key set main', 'Regenerate')
  await button(dialog(page), 'Regenerate').click()
  await page.waitForFunction(() => window.isMidWrite)
  const crashed = page.waitForEvent('crash')
  ;(await context.newCDPSession(page)).send('Page.crash').catch(() => {})
  await crashed

  const next = await context.newPage()
  await visit(next)
  await expectValues(next, 'y', [9, 16])
  await expect(fingerprint(next)).toHaveText(print)
  expect((await database(next)).sizes).toEqual(before.sizes)
})

test('a refused write is reported, guards the work, and can be tried again', async ({ page }) => {
  const asked = leavingQuestions(page)
  await startSaved(page)
  const refuse = (refuses) =>
    page.evaluate((on) => {
      window.put ??= Reflect.get(IDBObjectStore.prototype, 'put')
      IDBObjectStore.prototype.put = !on
        ? window.put
        : () => {
            throw new DOMException('', 'QuotaExceededError')
          }
    }, refuses)
  await refuse(true)
  await addVariable(page, 'first', '1')
  await expect(storageBar(page)).toContainText('storage is full. Your changes are not saved.')
  await chooseFromMenu(page, 'File', 'Workspaces')
  await button(dialog(page), 'New workspace').click()
  await button(dialog(page), 'Stay').click()
  await refuse(false)
  await button(storageBar(page), 'Try again').click()
  await saved(page)

  await refuse(true)
  await addVariable(page, 'second', '1')
  await expect(page.getByRole('contentinfo')).toContainText('Not saved')
  await page.reload()
  expect(asked).toEqual(['beforeunload'])
  await expect(panel(page, 'Variables')).toContainText('first')
})

test('under a real quota, a file that does not fit costs nothing else', async ({
  page,
  context,
  siteUrl,
}) => {
  const session = await context.newCDPSession(page)
  await session.send('Storage.overrideQuotaForOrigin', {
    origin: new URL(siteUrl).origin,
    quotaSize: 5e6,
  })
  await visit(page)
  const big = Buffer.from(`a\n${randomBytes(8e6).toString('hex').replace(/[a-f]/g, '\n')}`)
  await importZip(
    page,
    zipOf(`${squares('2')}# "big.csv"`, { 'big.csv': big, 'small.csv': Buffer.from('a\n1') }),
  )
  await expect(storageBar(page)).toContainText('no room for "big.csv"')
  await expectValues(page, 'y', [4])
  await saved(page)
  const print = await fingerprint(page).textContent()
  const asked = leavingQuestions(page)
  await page.reload()
  expect(asked).toEqual(['beforeunload'])
  await expect(page.getByText('Not stored with this workspace: "big.csv"')).toBeVisible()
  await expect(panel(page, 'Files')).toContainText('small.csv')
  await expect(fingerprint(page)).toHaveText(print)
})

test('without storage the app works, says so, and exports', async ({ page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException('', 'SecurityError')
    }
    for (const name of ['indexedDB', 'localStorage', 'sessionStorage'])
      Object.defineProperty(window, name, { get })
  })
  await startWith(page, squares('3, 4'))
  await expectValues(page, 'y', [9, 16])
  await expect(storageBar(page)).toContainText('does not let Sealpad store anything')
  await button(storageBar(page), 'Export…').click()
  const { buffer } = await downloaded(page, () => button(dialog(page), 'Export').click())
  expect(Buffer.from(unzipSync(buffer)['program.he']).toString()).toBe(squares('3, 4'))
})

test('a zip carries secret keys only if asked, and they are stored only if asked', async ({
  page,
  newProfile,
}) => {
  const print = await startSaved(page)
  const exported = async (withSecrets) => {
    await chooseFromMenu(page, 'File', 'Workspaces')
    await button(dialog(page), 'Export…').click()
    if (withSecrets) await dialog(page).getByLabel('Include secret keys').check()
    return downloaded(page, () => button(dialog(page), 'Export').click())
  }
  const [plain, secret] = [await exported(false), await exported(true)]
  expect([plain.name, secret.name]).toEqual(['test.zip', 'test.SECRET.zip'])
  expect(Object.keys(unzipSync(plain.buffer))).toEqual(['workspace.json', 'program.he'])

  const other = await newProfile()
  await visit(other)
  await importZip(other, secret.buffer.subarray(0, 5000))
  await expect(other.getByText('"w.zip" is cut short')).toBeVisible()
  await closeDialog(other)
  await importZip(other, secret.buffer)
  await expectValues(other, 'y', [9, 16])
  await expect(fingerprint(other)).toHaveText(print)
  await saved(other)
  expect((await database(other)).records.find(({ name }) => name === 'test').keys).toEqual([])
  await button(storageBar(other), 'Store in this browser').click()
  await saved(other)
  await other.reload()
  await expect(fingerprint(other)).toHaveText(print)
})

test('an uploaded bundle with a secret key is stored when asked, and until it is forgotten', async ({
  page,
  context,
}) => {
  const bundle = sample('tenseal/secret-context.bin')
  const isStored = async () => (await database(page)).sizes.includes(bundle.length)
  await visit(page)
  await upload(page, [asFile('context.bin', bundle), asFile('x.bin', sample('tenseal/x.bin'))])
  await expect(storageBar(page)).toContainText('A reload loses "context.bin"')
  expect(await isStored()).toBe(false)

  await chooseFromMenu(page, 'File', 'Workspaces')
  await button(dialog(page), 'Export…').click()
  const zip = await downloaded(page, () => button(dialog(page), 'Export').click())
  expect(Object.keys(unzipSync(zip.buffer))).toEqual(['workspace.json', 'program.he', 'x.bin'])

  await button(storageBar(page), 'Store in this browser').click()
  await saved(page)
  expect(await isStored()).toBe(true)
  const other = await context.newPage()
  await visit(other)
  await expect(panel(other, 'Files')).toContainText('context.bin')

  await chooseFromMenu(page, 'File', 'Stored secret keys')
  await expect(dialog(page).getByRole('list', { name: 'Stored secret keys' })).toContainText(
    'context.bin',
  )
  await button(dialog(page), 'Forget').click()
  await button(page.getByRole('dialog', { name: /^Forget/ }), 'Forget').click()
  await expect(dialog(page)).toContainText('No secret key is stored.')
  // The other tab still has the key, and must not put it back.
  await addVariable(other, 'later', '1')
  await saved(other)
  expect((await database(page)).sizes).toEqual([sample('tenseal/x.bin').length])
})

test('the offline file stores the program, but no key unless asked', async ({ page }) => {
  await visit(page, offlineUrl)
  await openFile(page, 'test.he', squares('3, 4'))
  await expectValues(page, 'y', [9, 16])
  await saved(page)
  expect((await database(page)).sizes).toEqual([])
  await page.reload()
  await expectValues(page, 'y', [9, 16])

  await save(page, 'Download y')
  const print = await fingerprint(page).textContent()
  await button(storageBar(page), 'Store in this browser').click()
  await saved(page)
  await page.reload()
  await expect(fingerprint(page)).toHaveText(print)
})

test('a database of version 1 opens, and a record of a later version is left alone', async ({
  page,
}) => {
  await page.goto('./icon.svg')
  const packed = unzipSync(sample('own/workspace-v1.zip'))
  const blobs = { key: [...packed['keys/main-secretKey.bin']], x: [...packed['x.bin']] }
  await page.evaluate(
    async ([record, bytes]) => {
      const request = indexedDB.open('sealpad', 1)
      request.onupgradeneeded = () => {
        const workspaces = request.result.createObjectStore('workspaces', { keyPath: 'id' })
        workspaces.createIndex('blobs', 'blobs', { multiEntry: true })
        workspaces.put(record)
        workspaces.put({ version: 9999, id: 'later', name: 'later', blobs: ['x'] })
        const store = request.result.createObjectStore('blobs')
        for (const [id, list] of Object.entries(bytes)) store.put(Uint8Array.from(list), id)
        request.result.createObjectStore('forgotten')
      }
      await new Promise((resolve) => (request.onsuccess = resolve))
      request.result.close()
      localStorage.setItem('sealpad.v1.workspace', record.id)
    },
    [SAMPLE_RECORD, blobs],
  )
  await visit(page)
  await expectValues(page, 'x', [7, -8, 9], 'not checked')
  await button(page, 'Delete the file x.bin').click()
  await saved(page)
  expect((await database(page)).sizes).toContain(blobs.x.length)
  await expectWorkspaces(page, ['later', 'sample'])
  await expect(workspaceRow(page, 'later')).toContainText('made by a newer Sealpad')
})
