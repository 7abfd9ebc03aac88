import { expect, test } from 'vitest'
import { formatLines, formatSeconds, messageOf, trafficOf } from './protocol.ts'

const message = (from, bytes) => messageOf('', from, [{ name: 'x', bytes }])
const exchange = (bytes) => ({ request: message('client', bytes), response: message('server', 1) })

test.each([
  [[1], '1×1'],
  [[1, 2, 3, 2, 3, 2, 3, 2, 4], '1×1 3×2,3 1×2 1×4'],
  [[5, 5, 5, 5], '4×5'],
  [[1, 1, 2, 1, 1, 2], '2×1,1,2'],
])('the exchanges %j fold to %s', (sizes, folded) => {
  const { passages } = trafficOf(null, sizes.map(exchange))
  const text = ({ times, exchanges }) => `${times}×${exchanges.map(({ request }) => request.bytes)}`
  expect(passages.map(text).join(' ')).toBe(folded)
})

test('a line takes its time for the bytes, and for each trip', () => {
  const { total, timings } = trafficOf(
    message('client', 2_500_000),
    [624_999, 624_999].map(exchange),
  )
  expect(total).toEqual({ trips: 2, sent: 1_249_998, received: 2 })
  // 10 Mbit in all, and 20 for the keys.
  expect(timings.map(({ request }) => formatSeconds(request))).toEqual(['1.2 s', '12 ms'])
  expect(timings.map(({ keys }) => formatSeconds(keys))).toEqual(['2.1 s', '21 ms'])
})

test('neighbouring lines are written as a run', () => {
  expect([[4], [4, 5, 6, 9]].map(formatLines)).toEqual(['line 4', 'lines 4–6, 9'])
})
