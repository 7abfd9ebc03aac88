import { afterEach, expect, test, vi } from 'vitest'
import { RING_SUITE } from './ring.ts'

const fault = vi.hoisted(() => ({ on: false }))

vi.mock('../ring/tensor.ts', async (original) => {
  const tensor = await original()
  const skippable =
    (walk) =>
    (...operands) =>
      fault.on || walk(...operands)
  return { alongAxis: skippable(tensor.alongAxis), eachFibre: skippable(tensor.eachFibre) }
})
afterEach(() => (fault.on = false))

async function wrongRows(parameters) {
  const group = RING_SUITE.groups.find((other) => other.parameters === parameters)
  const trialOf = await group.open({ quick: true })
  return group.rows
    .map(({ operation }) => operation)
    .filter((operation) => {
      const trial = trialOf(operation)
      trial.call(0)
      return trial.check().verdict !== 'right'
    })
}

test.each(['m = 1728, q = 3457', 'm = 728, m′ = 3640, q = 14561'])('%s is right', async (name) => {
  expect(await wrongRows(name)).toEqual([])
})

test('transforms that do nothing are found wrong', async () => {
  fault.on = true
  expect(await wrongRows('m = 1728, q = 3457')).toEqual([
    'P→C',
    'C→P',
    'D→P',
    'P→D',
    'times g in P',
    'times g in D',
    'divide by g in P',
    'divide by g in D',
  ])
})
