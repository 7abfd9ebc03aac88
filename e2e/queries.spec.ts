import {
  button,
  dialog,
  drop,
  expectValues,
  panel,
  programText,
  startBlank,
  stepRow,
  visit,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

async function findStep(page, words) {
  await button(page, 'Add a step').click()
  await dialog(page).getByRole('combobox').fill(words)
  await page.keyboard.press('Enter')
}

test('a table with text and cents gives totals by group, by forms alone', async ({ page }) => {
  await visit(page)
  const buffer = Buffer.from('Shop,Takings\nZürich,10.25\n<b>Bern</b>,3.10\nZürich,0.07\n')
  await drop(page, { name: 'shops.csv', buffer })
  await dialog(page).getByRole('checkbox', { name: 'Shop', exact: true }).check()
  await expect(dialog(page)).toContainText('3 texts, 2 different')
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'Takings', [1025, 310, 7])

  await findStep(page, 'group by')
  await button(dialog(page), 'Use the 2 texts of Shop as the groups').click()
  await dialog(page).getByLabel('Name').fill('totals')
  await button(dialog(page), 'Add').click()
  await button(page, 'Run').click()
  await expectValues(page, 'totals', [310, 1025 + 7])

  await stepRow(page, 'secret Shop').locator('[data-line]').click()
  await expect(panel(page, 'Values')).toContainText('"Zürich", "<b>Bern</b>", "Zürich"')
  await page.getByText('Encoding', { exact: true }).click()
  await expect(page.getByText('Each text is hashed to 64 bits.')).toBeVisible()
})

test('typed text is matched against a typed list', async ({ page }) => {
  await startBlank(page)
  await button(page, 'Add a variable').click()
  await dialog(page).getByLabel('Name').fill('guests')
  await dialog(page).getByRole('radio', { name: 'Text', exact: true }).check()
  await dialog(page).getByLabel('Values').fill('Ann\n"Bo" Li\n')
  await button(dialog(page), 'Add').click()
  await findStep(page, 'member')
  await dialog(page).getByLabel('Name').fill('found')
  await dialog(page).getByLabel('Operand list').fill('Cy, Ann')
  await button(dialog(page), 'Add').click()
  await button(page, 'Run').click()
  await expectValues(page, 'found', [1, 0])
  expect(await programText(page)).toContain(`secret guests = ["Ann", '"Bo" Li']`)
})

test('the variable form fills a range for each column, and shows it again', async ({ page }) => {
  await startBlank(page)
  await button(page, 'Add a variable').click()
  await dialog(page).getByLabel('Name').fill('people')
  await dialog(page).getByLabel('Values').fill('23\t31000\n67\t88000')
  await button(dialog(page), 'Fill from the data').click()
  await expect(dialog(page).getByLabel('Column 2 to')).toHaveValue('100000')
  await dialog(page).getByLabel('Column 1 to').fill('120')
  await button(dialog(page), 'Add').click()
  expect(await programText(page)).toContain(' in [10, 20000]..[120, 100000]')
  await stepRow(page, 'people').locator('[data-line]').dblclick()
  await expect(dialog(page).getByLabel('Column 1 to')).toHaveValue('120')
})

test('groups are not taken from a table if a text would change in quotes', async ({ page }) => {
  await visit(page)
  const buffer = Buffer.from('Shop,Takings\n"Al\'s ""Bar""",10\nBern,3\nBern,4\n')
  await drop(page, { name: 'shops.csv', buffer })
  await dialog(page).getByRole('checkbox', { name: 'Shop', exact: true }).check()
  await expect(dialog(page)).toContainText('3 texts, 2 different')
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'Takings', [10, 3, 4])
  await findStep(page, 'group by')
  await expect(dialog(page).getByLabel('Operand keys')).toHaveValue('Shop')
  await expect(dialog(page)).not.toContainText('as the groups')
})
