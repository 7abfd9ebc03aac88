import { upTo } from '../math/indexing.ts'
import type { Scalar } from '../math/scalar.ts'
import { lengthOf } from '../model/values.ts'
import type { Gather } from './primitive.ts'

export const concat: Gather<'concat'> = {
  family: 'gather',
  evaluate(_, operands) {
    const joined: Scalar[] = []
    for (const { values } of operands) for (const value of values) joined.push(value)
    return joined
  },
  sources({ shape }, operands, position) {
    const lengths = operands.map((operand) => lengthOf(operand.shape))
    const start = lengths.slice(0, position).reduce((a, b) => a + b, 0)
    const indices = new Int32Array(lengthOf(shape)).fill(-1)
    indices.set(upTo(lengths[position]), start)
    return indices
  },
}
