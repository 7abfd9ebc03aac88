import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { unzipSync } from 'fflate'
import { readNpy } from '../src/formats/numpy/npy.ts'
import { nest } from '../src/model/values.ts'
import { errorOf } from '../testing/programs.ts'
import {
  button,
  choose,
  dialog,
  downloaded,
  drop,
  expectValues,
  openExample,
  output,
  panel,
  stepRow,
  visit,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

const sample = (folder, name) => ({
  name,
  buffer: readFileSync(new URL(`../src/import/samples/${folder}/${name}`, import.meta.url)),
})

test("a dropped model and table give ONNX Runtime's values, and halves that run", async ({
  page,
}, testInfo) => {
  const file = (name) => sample('scikit-logistic-texts', name)
  const expected = JSON.parse(String(file('expected.json').buffer))
  const { shape, values } = readNpy(file('data.npy').buffer)
  const rows = [Array.from({ length: shape[1] }, (_, at) => `f${at}`), ...nest(values, shape)]
  await visit(page)
  await drop(page, file('model.onnx'), { name: 'rows.csv', buffer: Buffer.from(rows.join('\n')) })
  await dialog(page).getByLabel('take the weights of a retrained model').check()
  await expect(dialog(page)).toContainText(`the label is the model's on ${shape[0]} of ${shape[0]}`)
  await button(dialog(page), 'Open and run').click()
  await expectValues(page, 'output_label', expected.output_label.slice(0, 20))
  await expect(output(page, 'output_probability').getByText('matches')).toBeVisible()
  await expect(panel(page, 'Files')).toContainText('public-inputs.json')

  await page.getByRole('tab', { name: 'Protocol' }).click()
  await choose(page, 'Client', 'node-seal-js')
  await choose(page, 'Server', 'node-seal-js')
  const zip = await downloaded(page, () => button(page, 'Download client and server').click())
  // This folder lies inside the project, so the halves find the stock node-seal.
  for (const [path, bytes] of Object.entries(unzipSync(zip.buffer))) {
    mkdirSync(dirname(testInfo.outputPath(path)), { recursive: true })
    writeFileSync(testInfo.outputPath(path), bytes)
  }
  const inside = (half, env) => ({
    cwd: testInfo.outputPath(half),
    env: { ...process.env, ...env },
  })
  const server = spawn(process.execPath, ['server.mjs'], inside('server', { PORT: '0' }))
  try {
    const [SERVER_URL] = /http\S+/.exec(String(await once(server.stdout, 'data')))
    const client = await promisify(execFile)(
      process.execPath,
      ['client.mjs'],
      inside('client', { SERVER_URL }),
    )
    const answer = JSON.parse(client.stdout.trim().split('\n').at(-1))
    expect(answer.output_label).toEqual(expected.output_label)
    expect(errorOf(answer.output_probability.flat(), expected.output_probability)).toBeLessThan(
      1e-4,
    )
  } finally {
    server.kill()
  }
})

test('a model that needs the client says what it would see, and waits for consent', async ({
  page,
}) => {
  const names = ['model.onnx', 'model.onnx.data', 'data.npy']
  const [model, weights, data] = names.map((name) => sample('torch-signal-dynamo', name))
  await visit(page)
  await drop(page, model, data)
  await expect(dialog(page).getByRole('alert')).toContainText('model.onnx.data')
  await dialog(page)
    .locator('input[type=file]')
    .setInputFiles({ ...weights, mimeType: 'application/octet-stream' })
  await expect(dialog(page)).toContainText('For each row it sees')
  await expect(button(dialog(page), 'Open and run')).toBeDisabled()
  await dialog(page).getByLabel('Let the client see that').check()
  await expect(button(dialog(page), 'Open and run')).toBeEnabled()
})

test('a drawn digit is read, and a layer shows its pictures and its slots', async ({ page }) => {
  await visit(page)
  await openExample(page, 'Draw a digit')
  await expectValues(page, 'digit', [7])
  const { x, y, width, height } = await page.getByLabel('Draw a digit here').boundingBox()
  const [start, ...stroke] = [
    [0.25, 0.3],
    [0.4, 0.15],
    [0.65, 0.2],
    [0.68, 0.4],
    [0.3, 0.8],
    [0.78, 0.8],
  ].map(([across, down]) => [x + across * width, y + down * height])
  await page.mouse.move(...start)
  await page.mouse.down()
  for (const point of stroke) await page.mouse.move(...point)
  await page.mouse.up()
  await expectValues(page, 'digit', [2])

  await stepRow(page, 'features =').locator('[data-line]').click()
  await expect(panel(page, 'Picture')).toContainText('1 of 4')
  await expect(panel(page, 'Slot map')).toContainText('256 values of a 4 × 8 × 8 array')
  await expect(stepRow(page, 'hidden_bias = npy')).toHaveCount(0)
  await button(page, '6 public values from files').click()
  await expect(stepRow(page, 'hidden_bias = npy')).toHaveCount(1)
})
