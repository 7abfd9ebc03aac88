import { readFileSync } from 'node:fs'
import * as sheetJS from '@e965/xlsx'
import { unzipSync } from 'fflate'
import { expectAccessible } from './accessibility.ts'
import {
  button,
  choose,
  dialog,
  downloaded,
  drop,
  expectValues,
  programText,
  startBlank,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

const file = (name, content) => ({ name, buffer: Buffer.from(content) })
const entry = (page, name) => dialog(page).getByRole('listitem', { name, exact: true })

test('totals are left out, and each doubt about a file is settled with a click', async ({
  page,
}) => {
  await startBlank(page)
  const many = Array.from({ length: 40 }, (_, at) => `Item ${at},10`).join('\n')
  await drop(
    page,
    file('costs.csv', `Item,Cost\n${many}\n,400`),
    file('parts.csv', 'Part,Mass\nA,10\nB,25\nC,30\nZusammen,65'),
    file('years.csv', 'Region,2024,2023\nNorth,10,8\nSouth,30,15'),
    file('shops.csv', 'Shop,2024\nA,11\nB,25'),
    file('short.csv', 'Name,Pay,Bonus\nA,100,5\n200,7\nC,350,9'),
    file('spaced.csv', '120 300\n450 200'),
  )
  await expect(entry(page, 'costs.csv').getByRole('row', { name: 'total' })).toContainText('400')
  await expect(entry(page, 'costs.csv')).toContainText('32 more rows')
  await expect(entry(page, 'costs.csv')).toContainText(
    'A vector of 40, from 10 to 10. 1 row left out.',
  )
  await expect(entry(page, 'years.csv')).toContainText('A vector of 2, from 10 to 30')
  await expect(entry(page, 'parts.csv').getByRole('alert')).toContainText(
    'row 5, "Zusammen", is the sum',
  )
  await expect(entry(page, 'short.csv').getByRole('alert')).toContainText('2 cells in row 3')
  await expect(button(dialog(page), 'Load')).toBeDisabled()
  await expectAccessible(page, '[role=dialog]')

  await button(entry(page, 'parts.csv'), 'A total').click()
  await button(entry(page, 'shops.csv'), 'Headings').click()
  await entry(page, 'short.csv').getByRole('checkbox', { name: 'Count row 3' }).uncheck()
  await button(entry(page, 'spaced.csv'), '2 numbers').click()
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'Mass', [10, 25, 30])
  await expectValues(page, 'Pay', [100, 350])
  await expectValues(page, 'spaced', [120, 450])
  const program = await programText(page)
  expect(program).toContain('csv("parts.csv", "Mass", skip: 5)')
  expect(program).toContain('csv("shops.csv", "2024", header: 1)')
})

test('columns are picked from text, a workbook and NumPy, and results are exported', async ({
  page,
}) => {
  await startBlank(page)
  await drop(
    page,
    file('staff', 'Staff\r\n\r\nName;Age;Pay;Bonus\r\n<b>Åsa</b>;34;1.200,00;5\r\nBo;51;300;\r\n'),
  )
  await expect(dialog(page).getByRole('cell', { name: '<b>Åsa</b>' })).toBeVisible()
  await dialog(page).getByRole('checkbox', { name: 'Bonus' }).check()
  await expect(dialog(page).getByRole('alert')).toContainText('empty cell in row 5')
  for (const name of ['Bonus', 'Age', 'Pay'])
    await dialog(page).getByRole('checkbox', { name }).click()
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'Pay', [1200, 300])

  await button(page, 'Export the results').click()
  const { buffer } = await downloaded(page, () =>
    page.getByRole('menuitem', { name: 'CSV' }).click(),
  )
  expect(buffer.toString()).toBe(
    '\ufeffoutput,index,column,value,expected,verdict\r\nPay,0,,1200,1200,right\r\nPay,1,,300,300,right\r\n',
  )

  const book = sheetJS.utils.book_new(sheetJS.utils.aoa_to_sheet([['Notes']]), 'Cover')
  sheetJS.utils.book_append_sheet(
    book,
    sheetJS.utils.aoa_to_sheet([
      ['low', 'high'],
      [1, 7],
      [4, 9],
    ]),
    'Data',
  )
  await drop(page, file('book.xlsx', sheetJS.write(book, { type: 'buffer' })))
  await choose(page, 'Sheet', 'Data')
  await button(dialog(page), 'Tick all columns of numbers').click()
  await dialog(page).getByRole('radio', { name: 'A variable each' }).check()
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'high', [7, 9])

  const sample = readFileSync(new URL('../src/formats/samples/numpy/arrays.npz', import.meta.url))
  await drop(
    page,
    file('truths.npy', unzipSync(sample)['truths.npy']),
    file('long.csv', '1\n'.repeat(2_200_000)),
  )
  await expect(dialog(page).getByRole('alert')).toContainText('more than 2,100,000 rows')
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'truths', [1, 0])
})

test('pasted cells are read as a file is', async ({ page }) => {
  await startBlank(page)
  await button(page, 'Add a variable').click()
  await dialog(page).getByLabel('Name').fill('pay')
  await dialog(page).getByLabel('Values').fill('1,500\n2,300\n4,100')
  await expect(button(dialog(page), 'Add')).toBeDisabled()
  await button(dialog(page), 'The number 1500').click()
  await button(dialog(page), 'Add').click()

  await button(page, 'Add a variable').click()
  await dialog(page).getByLabel('Name').fill('marks')
  await dialog(page).getByLabel('Range from').fill('0')
  await dialog(page).getByLabel('Range to').fill('100')
  await dialog(page).getByLabel('Values').fill('Student\tTest\tExam\nAna\t80\t91\nBo\t55\t48\n')
  await expect(dialog(page)).toContainText('left out: row 1 (headings), 1 column of labels')
  await dialog(page)
    .getByRole('button', { name: /as a table/ })
    .click()
  await dialog(page).getByRole('checkbox', { name: 'Exam' }).check()
  await button(dialog(page), 'Load').click()
  await expectValues(page, 'marks', [80, 91, 55, 48])
  const program = await programText(page)
  expect(program).toContain('pay = [1500, 2300, 4100]')
  expect(program).toContain('["Test", "Exam"]) in 0..100')
})
