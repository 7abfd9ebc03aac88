import { aroundAxis } from '../math/indexing.ts'
import { realPart } from '../math/scalar.ts'
import { picked } from '../model/values.ts'
import type { Gather, Operand, Use } from './primitive.ts'

function sources({ axis }: Use<'take'>, [x, { values: indices }]: Operand[]): Int32Array {
  if (!indices) throw new Error('The indices of a take must be known while compiling')
  const { outer, count, inner } = aroundAxis(x.shape, axis)
  return new Int32Array(outer * indices.length * inner).map((_, i) => {
    const run = Math.floor(i / inner)
    const taken = realPart(indices[run % indices.length])
    return (Math.floor(run / indices.length) * count + taken) * inner + (i % inner)
  })
}

/** The indices are in range, and not negative. */
export const take: Gather<'take'> = {
  family: 'gather',
  evaluate: (use, operands) => picked(operands[0].values, sources(use, operands)),
  sources,
}
