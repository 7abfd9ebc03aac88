import { mapParts } from '../kernels/packed.ts'
import * as intervals from '../math/interval.ts'
import * as scalars from '../math/scalar.ts'
import type { Elementwise } from './primitive.ts'

export const negate: Elementwise<'negate'> = {
  family: 'elementwise',
  value: (_, x) => scalars.negate(x),
  range: (_, x) => intervals.negate(x),
  gain: () => 1,
  kernel: (_, { builder }, [x]) => mapParts(builder, x, (part) => builder.negate(part)),
}
