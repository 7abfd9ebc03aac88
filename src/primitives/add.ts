import { elementwise } from '../kernels/packed.ts'
import * as intervals from '../math/interval.ts'
import * as scalars from '../math/scalar.ts'
import type { Elementwise } from './primitive.ts'

export const add: Elementwise<'add'> = {
  family: 'elementwise',
  value: (_, x, y) => scalars.add(x, y),
  range: (_, x, y) => intervals.add(x, y),
  gain: () => 1,
  kernel: (_, { builder }, [x, y]) => elementwise(builder, 'add', x, y),
}

export const subtract: Elementwise<'subtract'> = {
  family: 'elementwise',
  value: (_, x, y) => scalars.subtract(x, y),
  range: (_, x, y, same) => (same ? intervals.point(0) : intervals.subtract(x, y)),
  gain: () => 1,
  kernel: (_, { builder }, [x, y]) => elementwise(builder, 'subtract', x, y),
}
