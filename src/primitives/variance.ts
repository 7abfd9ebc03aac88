import { width } from '../math/interval.ts'
import * as scalars from '../math/scalar.ts'
import type { Whole } from './primitive.ts'

export const variance: Whole<'variance'> = {
  family: 'whole',
  evaluate: (_, [{ values }]) => [scalars.variance(Array.from(values))],
  range: (_, x) => ({ low: 0, high: (width(x) / 2) ** 2 }),
  gain: width,
}
