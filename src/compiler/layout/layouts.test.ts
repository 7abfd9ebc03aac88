import { expect, test } from 'vitest'
import { runInTheClear } from '../../../testing/plans.ts'
import { compiled, errorOf } from '../../../testing/programs.ts'

const X = [1, 2, 3, 4, 5, 6, 7, 8]

// The slice is read four times over, so its reader takes more numbers than v has, yet not all of them.
test.each([
  ['x * x', X.map((x) => x * x)],
  ['x @ [[1, 0], [1, 1]]', X.map((x, i) => (i % 2 ? x : x + X[i + 1]))],
])('v = %s stays whole where a reader repeats a part of it', (formula, right) => {
  const { plan } = compiled(`scheme ckks
secret x = reshape(1..8, [2, 2, 2]) in 0..8
secret k = [[1], [2], [3], [4]] in 0..4
v = ${formula}
y = sum(reshape(v[1:], [-1]) * k, axis: 1)
output v, y`)
  const { outputs } = runInTheClear(plan)
  const total = right.slice(4).reduce((a, b) => a + b)
  expect(errorOf(outputs.get('v'), right)).toBeLessThan(1e-9)
  expect(
    errorOf(
      outputs.get('y'),
      [1, 2, 3, 4].map((k) => k * total),
    ),
  ).toBeLessThan(1e-9)
})
