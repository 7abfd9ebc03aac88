import { expect, test } from 'vitest'
import { time } from './timing.ts'

const EFFORT = { batchMs: 20, batches: 5, rowMs: 1000, longestRowMs: 10_000 }

/** A clock that only the trial moves, read to the nearest `tick`. */
function clock(tick = 1e-9) {
  let ms = 0
  return { spend: (more) => void (ms += more), now: () => Math.floor(ms / tick) * tick }
}

test('a call far quicker than the clock is timed in batches', async () => {
  const { spend, now } = clock(1)
  const timing = await time({ call: () => spend(0.003) }, EFFORT, now)
  expect(timing.callsPerBatch).toBeGreaterThan(6000)
  expect(Math.abs(timing.microseconds - 3)).toBeLessThan(0.2)
})

test('warming up and preparing are not counted, and one stall does not move the median', async () => {
  const { spend, now } = clock()
  const costs = [400, 90, 30, 31, 300, 32, 33]
  const timing = await time(
    { prepare: () => spend(77), call: () => spend(costs.shift()) },
    EFFORT,
    now,
  )
  expect(timing).toEqual({
    microseconds: expect.closeTo(32_000),
    spread: [expect.closeTo(31_000), expect.closeTo(33_000)],
    batches: 5,
    callsPerBatch: 1,
  })
})

test('a stall in the first call does not leave the batches too short', async () => {
  const { spend, now } = clock(1)
  const costs = [900]
  const timing = await time({ call: () => spend(costs.shift() ?? 0.01) }, EFFORT, now)
  expect(Math.abs(timing.microseconds - 10)).toBeLessThan(0.6)
})

test('a batch is never larger than its prepared operands', async () => {
  const { spend, now } = clock()
  let operands = []
  const trial = {
    largestBatch: 50,
    prepare: (count) => (operands = Array(count).fill(0.01)),
    call: (index) => spend(operands[index]),
  }
  expect(await time(trial, EFFORT, now)).toMatchObject({
    callsPerBatch: 50,
    microseconds: expect.closeTo(10),
  })
})

test.each([
  [600, 3],
  [6000, 2],
  [60_000, 1],
])('a call of %i ms is made %i times, and awaited', async (ms, times) => {
  const { spend, now } = clock()
  let calls = 0
  const call = async () => spend(await Promise.resolve(ms), calls++)
  expect(await time({ call }, EFFORT, now)).toMatchObject({
    batches: times,
    microseconds: expect.closeTo(1000 * ms),
  })
  expect(calls).toBe(times)
})
