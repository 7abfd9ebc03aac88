import { expect, test } from 'vitest'
import { erf } from './erf.ts'

// From Python's math.erf.
test.each([
  [0, 0.0],
  [1e-9, 1.1283791670955127e-9],
  [0.5, 0.5204998778130465],
  [-1, -0.8427007929497149],
  [2.5, 0.999593047982555],
  [-4, -0.9999999845827421],
  [5.9, 0.9999999999999999],
  [40, 1.0],
])('erf(%d)', (x, right) => expect(erf(x)).toBeCloseTo(right, 14))
