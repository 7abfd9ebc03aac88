import * as sheetJS from '@e965/xlsx'
import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { createFileReader } from '../reader.ts'
import { openTable } from './open.ts'
import { previewedTable, previewTable } from './preview.ts'

const readerOf = (content) => createFileReader(new Map([['f', Buffer.from(content)]]))

function read(content, columns = 'pay', options = {}) {
  const table = readerOf(content).table('f', columns, options)
  if ('problem' in table) return table
  const plain = (x) => (typeof x === 'bigint' && Number.isSafeInteger(Number(x)) ? Number(x) : x)
  return { shape: table.shape, values: Array.from(table.values, plain) }
}

describe('a table as people save it gives 1200.5 and -300', () => {
  test.each(
    Object.entries({
      clean: 'name,pay\nA,1200.5\nB,-300',
      'semicolons and decimal commas': '\ufeffName;Pay\r\nÅ;1.200,5\r\nB;-300\r\n',
      'tabs in UTF-16': Buffer.from('\ufeffname\tpay\r\nA\t1200,5\r\nB\t-300\r\n', 'utf16le'),
      'a code page and old Mac line ends': Buffer.from('näme,pay\rA,$1200.5\rB,-$300', 'latin1'),
      'a stated delimiter': 'sep=:\nname:pay\nA:1200.5\nB:-300',
      'a title with the name of the column': 'Pay,\n,\nname, PAY \nA, "1,200.50"\n\nB,(300)\n,\n',
      'lines of metadata': 'Year,2026\n\nname,pay\nA,1200.5\nB,-300',
      'comments and a footnote': '# a, b\nname,pay\nA,1200.5\n# c\nB,-300\n\nSource: payroll',
      'a line break in a cell': 'name,pay\n"A\n""x""",1200.5\nB,-300',
      'two joined files': 'name,pay\nA,1200.5\n\ufeffname,pay\nB,-300',
      'a row of totals': 'name,pay\nA,1200.5\nB,-300\nTotal,900.5',
      'one column with a decimal comma': 'pay\n1200,5\n-300',
      'spaces in numbers': 'name;pay\nA;1\u202f200,50 €\nB;−300 €',
      'Swiss grouping and a trailing minus': "name;pay\nA;CHF 1'200.50\nB;300-",
      'exponents and per cent': 'name,pay\nA,1.2005E+03\nB,-30000%',
      'numbers kept as text': `name,pay\nA,'1200.5\nB,"=""-300"""`,
      'a Markdown table': '| name | pay |\n|---|--:|\n| A | 1200.5 |\n| B | -300 |',
      'columns set apart by spaces': 'id  pay\n 1  1200.5\n 2  -300',
    }),
  )('%s', (_name, content) => {
    expect(read(content)).toEqual({ shape: [2], values: [1200.5, -300] })
  })
})

test.each([
  ['no header', '1,2\n3,4', [2, 1], [2, 1, 4, 3]],
  ['a title and a header', 'Staff\nname,pay\nA,1\nB,2', 2, [1, 2]],
  ['years as names', 'name,2024,2025\nA,1,2', 3, [2]],
  ['a year by name', 'name,2024,2030\nA,1,2', '2030', [2]],
  ['the header that pandas gives', ',0,1\n0,5,6\n1,7,8', 2, [5, 7]],
  ['every digit of an integer', 'a\n123456789012345678901', 1, [123456789012345678901n]],
  ['thousands, by the delimiter', 'a,b\nx,"52,125"', 2, [52125]],
  ['decimals, by the delimiter', 'a;b\nx;52,125', 2, [52.125]],
  ['thousands, by another column', 'a;b\n0,5;1.234', 2, [1234]],
  ['thousands, by a zero that no decimal would have', 'a;b\nx;1.200\ny;300', 2, [1200, 300]],
  ['truth values', 'a\nTRUE\nfalse', 1, [1, 0]],
])('%s', (_name, content, columns, values) => {
  expect(read(content, columns).values).toEqual(values)
})

test.each([
  ['an empty cell', 'Title\n\nname,pay\n"A\nA",1\nB,\nC,3', /empty cell in row 5, column "pay"/],
  ['an empty last cell', 'name,pay\nA,1\nB,', /empty cell in row 3/],
  ['an empty first cell', 'name,pay\nA,\nB,1\nC,2', /empty cell in row 2/, 2],
  ['an empty cell in one column', 'pay\n""\n2', /empty cell in row 2/],
  ['a missing first value', 'pay\nn/a\n2', /"n\/a" in row 2/],
  ['text in the first row of data', 'pay\nsoon\n2', /"soon" in row 2/],
  ['a date', 'name,pay\nA,2026-01-02', /not a number/],
  ['a square', 'name,pay\nA,10²', /not a number/],
  ['a number too large', 'name,pay\nA,1e999', /not a number/],
  ['an unquoted comma', 'name,pay\nA,1\nB,1,200\nC,2', /3 cells in row 3/],
  ['an open quote', 'name,pay\nA,1\n"B,2\nC,3', /row 3 that is never closed/],
  ['either decimal mark', 'name;pay\nA;1.234', /"1.234" in row 2.* may be 1.234 or 1234/],
  ['one column or two', 'pay\n1,5\n2,5', /one number or several/, 1],
  ['a subtotal', 'name,pay\nA,1\nSubtotal,1\nB,2', /row 3, "Subtotal"/],
  ['a name twice', 'pay,Pay\n1,2', /column 1 or 2/],
  ['a misspelt name', 'name,pays\nA,1', /Did you mean "pays"/],
  ['a column too far', 'a,b\n1,2', /2 columns, so there is no column 3/, 3],
  ['only a header', 'name,pay\n', /no rows of data/],
  ['a workbook that is cut short', 'PK\x03\x04', /cut short/],
])('%s is refused', (_name, content, message, columns = 'pay') => {
  expect(read(content, columns)).toEqual({
    problem: 'bad-file',
    message: expect.stringMatching(message),
  })
})

const costs = 'Item,Cost\nRent,10\nFood,20\nFuel,30\nBooks,45\n'
const COSTS = [10, 20, 30, 45]

describe('totals are left out where they add up', () => {
  test.each([
    ',105',
    ',\n,105',
    '-,105',
    'Total cost,105',
    'TOTAL (EUR):,105',
    'Gesamtergebnis,105',
    'Total général,105',
    'Итого,105',
    '合計,105',
    'All,105',
    'Total,105\nAverage,26.25',
  ])('%j', (end) => {
    expect(read(costs + end, 'Cost').values).toEqual(COSTS)
  })

  test.each([
    [
      'a label in another column',
      'day,who,pay\n2026-01-01,A,1\n2026-01-02,B,4\n2026-01-31,Total,5',
    ],
    ['no number in a column of ids', 'id,pay\n7,1\n9,4\n,5'],
    ['a total on top', 'who,pay\nTotal,5\nA,1\nB,4'],
    ['a share that does not add up', 'who,pay,rate\nA,1,0.5\nB,4,0.7\nAll,5,0.66'],
    ['subtotals', 'who,pay\nA,1\nNorth total,1\nB,4\nSouth total,4\nGrand total,5'],
  ])('%s', (_name, content) => {
    expect(read(content).values).toEqual([1, 4])
  })

  test('nested subtotals without labels, of rounded numbers', () => {
    const content =
      'who,pay\nA,3.33\nB,3.33\n,6.67\nC,3.33\nD,5.00\n,8.33\n,15.00\nE,1\nF,2\n,3\n,18'
    expect(read(content).values).toEqual([3.33, 3.33, 3.33, 5, 1, 2])
  })

  test('every column and the texts get the same rows', () => {
    const reader = readerOf('who,year,pay\nA,2024,10\nB,2025,25\nTotal,2025,35')
    expect(reader.table('f', 'year').shape).toEqual([2])
    expect(reader.texts('f', 'who')).toEqual(['A', 'B'])
  })
})

test.each([
  ['a count', 'who,pay\nAnn,100\nBob,200\nCy,300', [100, 200, 300]],
  ['small numbers', 'pay\n2\n3\n5', [2, 3, 5]],
  ['a film', 'film,pay\nUp,4\nTotal Recall,9\nMean Girls,2\nAll,7', [4, 9, 2, 7]],
  ['labels that are not repeated', 'who,pay\nA,1\n,5\nB,2\nC,4', [1, 5, 2, 4]],
  ['a note that most rows lack', 'who,pay,note\nA,1,late\nB,5', [1, 5]],
])('%s is data', (_name, content, values) => {
  expect(read(content).values).toEqual(values)
})

test.each([
  ['years', 'Region,2024,2023\nNorth,10,8\nSouth,20,15', 2, [10, 20]],
  ['years under a title', 'Sales\n\nRegion,2023,2024\nNorth,10,8\nSouth,20,15', 2, [10, 20]],
  ['one year among names', 'Name,Salary,2024\nA,10,1\nB,25,2', 3, [1, 2]],
  ['no heading over round pay', 'Ann,2000\nBob,3500', 2, [2000, 3500]],
  ['no heading over years', 'Ann,1984\nBob,1991', 2, [1984, 1991]],
  ['thousands set off by spaces', 'pay\n1 200\n3 400', 1, [1200, 3400]],
  ['a million', '1 000 000\n2 500 000', 1, [1000000, 2500000]],
  ['spaces under two names', 'a b\n120 300\n450 200', 'b', [300, 200]],
  ['spaces, by the second column', '120 300\n450 200', 2, [300, 200]],
  ['all columns of numbers', ',who,a,b\n0,x,5,6\n1,y,7,9', null, [5, 6, 7, 9]],
])('%s', (_name, content, columns, values) => {
  expect(read(content, columns).values).toEqual(values)
})

describe('each way that the message offers gives its own reading', () => {
  test.each([
    ['an unknown word', `${costs}Zusammen,105`, 2, [COSTS, [...COSTS, 105]]],
    [
      'a bare column',
      'pay\n10\n20\n35\n65',
      1,
      [
        [10, 20, 35],
        [10, 20, 35, 65],
      ],
    ],
    ['a stale total', `${costs}Total cost,90`, 2, [COSTS, [...COSTS, 90]]],
    ['a stale total without a label', `${costs},90`, 2, [COSTS, [...COSTS, 90]]],
    [
      'a whole on top',
      'who,pay\nWorld,60\nA,10\nB,15\nC,35',
      2,
      [
        [10, 15, 35],
        [60, 10, 15, 35],
      ],
    ],
    [
      'subtotals that nothing marks',
      'who,pay\nA,10\nB,15\nNorth,25\nC,7\nD,9\nSouth,16',
      2,
      [
        [10, 15, 7, 9],
        [10, 15, 25, 7, 9, 16],
      ],
    ],
    [
      'one year',
      'Shop,2024\nA,10\nB,25',
      2,
      [
        [10, 25],
        [2024, 10, 25],
      ],
    ],
    [
      'sizes',
      'Pipe,10,20,30\nA,4,9,2\nB,7,1,5',
      2,
      [
        [4, 7],
        [10, 4, 7],
      ],
    ],
    [
      'what pandas writes',
      '0,1,2\n5.5,3.5,1.5\n4.5,9.5,2.5',
      1,
      [
        [5.5, 4.5],
        [0, 5.5, 4.5],
      ],
    ],
    [
      'spaces',
      '120 300\n450 200',
      1,
      [
        [120, 450],
        [120300, 450200],
      ],
    ],
    [
      'commas',
      '1,500\n2,300',
      1,
      [
        [1, 2],
        [1500, 2300],
        [1.5, 2.3],
      ],
    ],
    ['the decimal mark', 'who;pay\nA;1.234', 2, [[1.234], [1234]]],
    ['a short row', 'who,pay,bonus\nA,1,5\n200,7\nC,3,9', 2, [[1, 3]]],
    ['gaps', 'who,pay\nA,1\nB,\nC,n/a\nD,4', 2, [[1, 4]]],
  ])('%s', (_name, content, column, readings) => {
    const { problem, message } = read(content, column)
    expect(problem).toBe('bad-file')
    const ways = [...message.matchAll(/`(.*?)`/g)].map(([, written]) => {
      const options = JSON.parse(`{${written.replace(/(\w+):/g, '"$1":')}}`)
      for (const name of ['skip', 'keep']) options[name] &&= [options[name]].flat()
      return read(content, column, options).values
    })
    expect(ways).toEqual(readings)
  })
})

test('stated rows count as they are', () => {
  expect(read(`${costs}Total,105\nTax,21`, 'Cost', { rows: [3, 6] }).values).toEqual([
    20, 30, 45, 105,
  ])
})

test('too many rows are refused by their count, before the open quote is met', () => {
  const table = read(`"pay\n${'1\n'.repeat(2_200_000)}`)
  expect(table).toEqual({ problem: 'limit', message: expect.stringContaining('2,100,000 rows') })
})

describe('a workbook', () => {
  const book = sheetJS.utils.book_new()
  const sheets = {
    Staff: [
      ['Staff'],
      [],
      ['who', 'pay', 'since'],
      ['A', 1.234, new Date(2020, 1, 1)],
      ['B', 0.125],
      ['Total', 1.359],
    ],
    Other: [
      [2023, 2024],
      [5, 6],
    ],
  }
  for (const [name, rows] of Object.entries(sheets)) {
    sheetJS.utils.book_append_sheet(book, sheetJS.utils.aoa_to_sheet(rows), name)
  }
  book.Sheets.Staff.B5.z = '0%'
  const bytes = sheetJS.write(book, { type: 'buffer', bookType: 'xlsx', compression: true })

  test('gives its numbers whole, whatever their format shows', () => {
    expect(read(bytes, null)).toEqual({ shape: [2, 1], values: [1.234, 0.125] })
    expect(read(bytes, '2024', { sheet: 'other' }).values).toEqual([6])
  })

  test('says what is wrong', () => {
    expect(read(bytes, 'since').message).toMatch(/row 4, column "since", which is not a number/)
    expect(read(bytes, 1, { sheet: 'Staf' }).message).toContain('Did you mean "Staff"')
    expect(read(zipSync({ 'a.txt': new Uint8Array(1) })).message).toContain('no .xlsx workbook')
  })
})

test('a preview shows the ends and what is left out, and offers a column by number where its name will not do', () => {
  const data = Array.from({ length: 20 }, () => 'A,1,2,3').join('\n')
  const book = openTable(Buffer.from(`T\n\nname,a,a,"5"" disk"\n${data}\nTotal,20,40,60`))
  const { columns, rows } = previewTable(book, previewedTable(book, {}), {}, null)
  expect(columns.map(({ key }) => key)).toEqual(['name', 2, 3, 4])
  const roles = rows.filter(({ role }) => role !== 'data').map(({ number, role }) => [number, role])
  expect(roles).toEqual([
    [1, 'title'],
    [3, 'heading'],
    [24, 'total'],
  ])
  expect(rows.at(-4)).toMatchObject({ number: 21, hiddenBefore: 12 })
})
