import { stridedIndices } from '../math/indexing.ts'
import { picked } from '../model/values.ts'
import type { Gather } from './primitive.ts'

export const view: Gather<'view'> = {
  family: 'gather',
  evaluate: ({ shape, strides, offset }, [x]) =>
    picked(x.values, stridedIndices(shape, strides, offset)),
  sources: ({ shape, strides, offset }) => stridedIndices(shape, strides, offset),
}
