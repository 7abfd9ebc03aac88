import { expect, test } from 'vitest'
import { runInTheClear } from '../../testing/plans.ts'
import { compiled, errorOf } from '../../testing/programs.ts'

test.each([
  ['bfv', BigInt],
  ['ckks', Number],
])('under %s the plan of a polynomial takes other coefficients', (scheme, kind) => {
  const { plan, diagnostics } = compiled(
    `scheme ${scheme}\nsecret x = [-2, 3] in -3..3\npublic c = [1, 0, 0, 2] in -5..5\ny = poly(x, c)\noutput y`,
  )
  expect(diagnostics).toEqual([])
  const [x, c] = plan.inputs
  const { outputs } = runInTheClear(plan, [x, { ...c, values: [4, -5, 3, 0].map(kind) }])
  expect(errorOf(outputs.get('y'), [4 + 10 + 12, 4 - 15 + 27])).toBeLessThan(1e-9)
})
