import { expect, test } from 'vitest'
import { readValues } from './values.ts'

test.each([
  ['6', '6'],
  ['1, 2, 3', '[1, 2, 3]'],
  ['1,2,3', '[1, 2, 3]'],
  ['1 2\t-3;4', '[1, 2, -3, 4]'],
  ['\ufeff0.5\r\n\u22122\r\n\r\n1E3\r\n', '[0.5, -2, 1000]'],
  ['1,2, 3', '[1, 2, 3]'],
  ['1 000 000', '1000000'],
  ['1,5;2,5', '[1.5, 2.5]'],
  ['Pay\n1,200.50\n$300\n', '[1200.5, 300]'],
  ['age\n31\n45', '[31, 45]'],
  ['Rent\t10\nFood\t25\n\t35', '[10, 25]'],
  ['1\u00a02', '[1, 2]'],
  ['1\t2\n3\t4\n', '[[1, 2], [3, 4]]'],
  ['1, 2,\n3', '[1, 2, 3]'],
  ['123456789012345678901234567890 0xff', '[123456789012345678901234567890, 0xff]'],
  ['[[1, 2],\r\n [3, 4]]', '[[1, 2],\n [3, 4]]'],
  ['1..100', '1..100'],
  ['pi', 'pi'],
  ['random(8, 1, 100)', 'random(8, 1, 100)'],
])('%j reads as %s', (typed, expression) => {
  expect(readValues(typed)).toMatchObject({ expression })
})

test.each([
  ['  ', 'at least one'],
  ['age', '"age" is not a number'],
  ['1, 2, x', '"x" is not a number'],
  ['1\t\t3', 'empty'],
  ['1 2\n3 4 5', '2 cells in row 1'],
  ['[1, 2', 'never closed'],
  ['[1]\noutput x', 'one expression'],
  ['[1] # note', 'one expression'],
])('%j is refused', (typed, cause) => {
  expect(readValues(typed).problem).toContain(cause)
})

test.each([
  [
    '1,500\n2,300\n4,100',
    ['[[1, 500], [2, 300], [4, 100]]', '[1500, 2300, 4100]', '[1.5, 2.3, 4.1]'],
  ],
  ['3,14\n2,71', ['[[3, 14], [2, 71]]', '[3.14, 2.71]']],
  ['120 300', ['[120, 300]', '120300']],
  ['1,500, 20', ['[1, 500, 20]', '[1500, 20]', '[1.5, 20]']],
  ['1,000\n2,500', ['[1000, 2500]', '[1, 2.5]']],
])('%j is ambiguous, and each choice settles it', (typed, expressions) => {
  const { choices } = readValues(typed)
  expect(choices.map(({ options }) => readValues(typed, options).expression)).toEqual(expressions)
})
