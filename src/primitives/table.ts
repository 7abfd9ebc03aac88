import type { Tensor, Values } from '../model/values.ts'
import { broadcastIndices } from '../math/indexing.ts'
import type { Scalar } from '../math/scalar.ts'
import type { PrimitiveKind } from '../model/circuit.ts'
import { add, subtract } from './add.ts'
import { approximate } from './approximate.ts'
import { compare } from './compare.ts'
import { concat } from './concat.ts'
import { conjugate } from './conjugate.ts'
import { contract } from './contract.ts'
import { convolve } from './convolve.ts'
import { divide } from './divide.ts'
import { floor } from './floor.ts'
import { multiply } from './multiply.ts'
import { negate } from './negate.ts'
import { order } from './order.ts'
import { polynomial } from './polynomial.ts'
import { power } from './power.ts'
import type { Primitive, Reduce, Use } from './primitive.ts'
import { raise } from './raise.ts'
import { sum } from './sum.ts'
import { take } from './take.ts'
import { view } from './view.ts'

const PRIMITIVES: { [Kind in PrimitiveKind]: Primitive<Kind> } = {
  add,
  subtract,
  multiply,
  negate,
  conjugate,
  power,
  polynomial,
  approximate,
  compare,
  divide,
  raise,
  floor,
  view,
  take,
  concat,
  sum,
  order,
  contract,
  convolve,
}

export const primitiveOf = <Kind extends PrimitiveKind>(use: { kind: Kind }): Primitive<Kind> =>
  PRIMITIVES[use.kind]

/** The values of a primitive in plain arithmetic. */
export function evaluate(use: Use, operands: Tensor[], reduce: Reduce = (x) => x): Values {
  const primitive = primitiveOf(use)
  if (primitive.family !== 'elementwise') return primitive.evaluate(use, operands)
  const [x, y = { shape: [], values: [0n] }] = operands
  const [left, right] = [x, y].map(({ shape }) => broadcastIndices(shape, use.shape))
  const values: Scalar[] = []
  for (let i = 0; i < left.length; i++)
    values.push(primitive.value(use, x.values[left[i]], y.values[right[i]], reduce))
  return values
}
