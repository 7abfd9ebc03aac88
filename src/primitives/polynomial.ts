import { polynomialOf } from '../kernels/functions.ts'
import * as intervals from '../math/interval.ts'
import { horner, magnitude } from '../math/scalar.ts'
import { powerRange } from './power.ts'
import type { Elementwise } from './primitive.ts'

export const polynomial: Elementwise<'polynomial'> = {
  family: 'elementwise',
  value: ({ coefficients }, x, _, reduce) => reduce(horner(coefficients, x)),
  range: ({ coefficients, complex }, x) =>
    coefficients
      .map((c, k) => intervals.multiply(intervals.ofValues([c]), powerRange(x, k, complex)))
      .reduce(intervals.add),
  gain: ({ coefficients }, _, [x]) =>
    coefficients
      .map((c, k) => k * magnitude(c) * intervals.radius(x) ** (k - 1) || 0)
      .reduce((a, b) => a + b),
  kernel: ({ coefficients }, { builder }, [x]) => polynomialOf(builder, x, coefficients),
}
