import { expect, test } from 'vitest'
import { compiled } from '../../testing/programs.ts'

test.each([
  ['y = x ** 2', 'x ^ 2'],
  ['y = 0.4x', '0.4 * x'],
  ['y = 2(x + 1)', '2 * (…)'],
  ['y = x.sum()', 'sum(x)'],
  ['x += x', 'x = x +'],
  ['y = x if x else x', 'cannot branch'],
  ['y = x % 2', 'wrap allow'],
  ['y = x * x in 0..4', 'within('],
  ['y = std(x)', 'sqrt(variance(x))'],
  ['y = add_many(x)', 'sum(x)'],
  ['y = transform_to_ntt_inplace(x)', 'Did you mean toNtt?'],
  ['y = rescale_to_next_inplace(x)', 'Did you mean rescaleToNext?'],
  ['y = x.polyval([1, 2])', 'poly(x, '],
  ['y = ckks_vector(x)', 'secret x ='],
  ['y = constructor(x)', /no function constructor\.$/],
])('%s is answered with %s', (line, hint) => {
  const { diagnostics } = compiled(`scheme ckks\nsecret x = [1, 2]\npublic m = [[1, 2]]\n${line}`)
  expect(diagnostics.map(({ span }) => span.line)).toEqual([4])
  expect(diagnostics[0].message).toMatch(hint)
})
