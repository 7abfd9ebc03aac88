import { expect, test } from 'vitest'
import { BATCH_SUITE } from '../../src/labs/benchmarks/batch-8192.ts'
import { rowKey } from '../../src/labs/benchmarks/selection.ts'
import { chartData } from './chart-data.ts'
import { browserName } from './machine.ts'

test('a chart tells like parameters apart, and plots no wrong result', () => {
  const [first, second] = BATCH_SUITE.groups.map(({ parameters }) => ({
    parameters,
    operation: 'add',
  }))
  const results = new Map([
    [rowKey(first), { ...first, microseconds: 70, spread: [60, 80], verdict: 'right' }],
    [rowKey(second), { ...second, microseconds: 5, spread: [4, 6], verdict: 'wrong' }],
  ])
  const columns = { figure: 'microseconds', references: BATCH_SUITE.references }
  const { ticks, series, spreads } = chartData(BATCH_SUITE, results, columns, {
    by: 'operation',
    name: 'add',
  })
  expect(new Set(ticks).size).toBe(4)
  expect(ticks[1]).toBe('CKKS 16384')
  expect(spreads).toEqual([[60, 80], null, null, null])
  expect(series.map(({ label, values }) => [label, ...values.slice(0, 2)])).toEqual([
    ['This machine', 70, null],
    ['SEAL-Python (published)', 144, null],
    ['Pyfhel (published)', 151, null],
    ['HElayers (published)', null, 155],
  ])
})

test.each([
  ['Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0', 'Firefox 140'],
  ['Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 Version/18.4 Safari/605.1.15', 'Safari 18.4'],
  ['Mozilla/5.0 (Windows NT 10.0) Chrome/140.0.0.0 Safari/537.36 Edg/140.0.1', 'Edge 140'],
])('%s is %s', (userAgent, name) => expect(browserName(userAgent)).toBe(name))
