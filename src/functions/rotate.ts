import { integers } from '../circuit/values.ts'
import * as views from '../circuit/views.ts'
import { upTo } from '../math/indexing.ts'
import { reduce } from '../math/modular.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import type { FunctionDefinition } from './definition.ts'

export const rotate: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'k'],
  schemes: ALL_SCHEMES,
  help: "Rotates left by k, over the vector's own length.",
  words: 'shift roll',
  build(builder, [x, by]) {
    const [count] = builder.shapeOf(x)
    const step = Number(reduce(builder.integerOf(by, 'The step'), BigInt(count ?? 1)))
    if (step === 0) {
      builder.noteSizeRead(x, count)
      return x
    }
    return views.take(builder, x, integers(upTo(count).map((i) => (i + step) % count)), 0)
  },
}
