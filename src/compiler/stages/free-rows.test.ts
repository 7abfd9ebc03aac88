import { expect, test } from 'vitest'
import { compiled } from '../../../testing/programs.ts'

function takesAnyRows(count, formula) {
  const rows = JSON.stringify(Array.from({ length: count }, (_, i) => [i / 4, 1]))
  const text = `scheme ckks\npublic w = [1, 2]\nsecret x = ${rows} in 0..1\n${formula}\noutput y`
  const { plan, diagnostics } = compiled(text)
  expect(diagnostics).toEqual([])
  return plan.rows !== null
}

test.each([
  'y = x @ w',
  'y = x * w + 1',
  'y = sum(x[:, None] * x[:, None], axis: 1)',
  'y = x - mean(x, axis: 1)[:, None]',
  'y = transpose(transpose(x)[::-1])',
  'y = reshape(x, [-1, 1, 2])',
  'client y = argmax(x, axis: 1)',
])('the rows are free in %s', (formula) => {
  expect([1, 2, 3].map((count) => takesAnyRows(count, formula))).toEqual([true, true, true])
})

// With a small sample, each of these looks just like a step that keeps the rows apart.
test.each([
  'y = x - mean(x, axis: 0)',
  'y = sum(x[:, None], axis: 0)',
  'y = x[-1][None]',
  'y = x[::-1] * 2',
  'y = x[:3] * 2',
  'y = x[-100:] * 2',
  'y = rotate(x, 6) * 2',
  'y = x @ transpose(x)',
  'y = x * len(x)',
  'y = x * histogram(x, [-1, 2])',
  'client y = sort(x, axis: 0)',
  'client y = x - max(x, axis: 0)',
])('the rows are fixed in %s', (formula) => {
  expect([1, 2, 3].map((count) => takesAnyRows(count, formula))).toEqual([false, false, false])
})
