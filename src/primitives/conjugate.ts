import { mapParts } from '../kernels/packed.ts'
import * as scalars from '../math/scalar.ts'
import type { Elementwise } from './primitive.ts'

export const conjugate: Elementwise<'conjugate'> = {
  family: 'elementwise',
  value: (_, x) => scalars.conjugate(x),
  range: (_, x) => x,
  gain: () => 1,
  kernel: ({ complex }, { builder }, [x]) =>
    complex ? mapParts(builder, x, (part) => builder.flip(part)) : x,
}
