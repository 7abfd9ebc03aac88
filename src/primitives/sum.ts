import { aroundAxis } from '../math/indexing.ts'
import { add } from '../math/scalar.ts'
import type { Linear } from './primitive.ts'

export const sum: Linear<'sum'> = {
  family: 'linear',
  evaluate({ axis }, [{ shape, values }]) {
    const { outer, count, inner } = aroundAxis(shape, axis)
    return Array.from({ length: outer * inner }, (_, result) => {
      const start = Math.floor(result / inner) * count * inner + (result % inner)
      let total = values[start]
      for (let k = 1; k < count; k++) total = add(total, values[start + k * inner])
      return total
    })
  },
  map({ axis }, [x]) {
    const { outer, count, inner } = aroundAxis(x.shape, axis)
    const startOf = (result: number): number =>
      Math.floor(result / inner) * count * inner + (result % inner)
    return {
      height: outer * inner,
      terms: count,
      weighted: false,
      batch: outer,
      anchor: (result) => ({ column: startOf(result), copy: 0 }),
      row(result, columns) {
        const start = startOf(result)
        for (let k = 0; k < count; k++) columns[k] = start + k * inner
      },
    }
  },
}
