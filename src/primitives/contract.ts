import { broadcastIndices, broadcastShape } from '../math/indexing.ts'
import { add, multiply, type Scalar } from '../math/scalar.ts'
import { lengthOf, type Shape } from '../model/values.ts'
import type { Linear } from './primitive.ts'

/** Null where the shapes do not fit. A vector counts as one row on the left, one column on the right. */
export function productShape(left: Shape, right: Shape): Shape | null {
  const batch = broadcastShape(left.slice(0, -2), right.slice(0, -2))
  if (!batch || left.at(-1) !== (right.at(-2) ?? right[0])) return null
  return [...batch, ...left.slice(-2, -1), ...(right.length > 1 ? right.slice(-1) : [])]
}

/** The sizes of one product, and for each product of the batch the matrices that it reads. */
function geometryOf(
  left: Shape,
  right: Shape,
): { rows: number; inner: number; columns: number; lefts: Int32Array; rights: Int32Array } {
  const batch = broadcastShape(left.slice(0, -2), right.slice(0, -2)) ?? []
  return {
    rows: left.at(-2) ?? 1,
    inner: left[left.length - 1],
    columns: right.length > 1 ? right[right.length - 1] : 1,
    lefts: broadcastIndices(left.slice(0, -2), batch),
    rights: broadcastIndices(right.slice(0, -2), batch),
  }
}

export const contract: Linear<'contract'> = {
  family: 'linear',
  evaluate(_, [a, b]) {
    const { rows, inner, columns, lefts, rights } = geometryOf(a.shape, b.shape)
    const results: Scalar[] = []
    lefts.forEach((left, product) => {
      for (let i = left * rows; i < (left + 1) * rows; i++) {
        for (let j = 0; j < columns; j++) {
          const top = rights[product] * inner * columns + j
          let total = multiply(a.values[i * inner], b.values[top])
          for (let k = 1; k < inner; k++)
            total = add(total, multiply(a.values[i * inner + k], b.values[top + k * columns]))
          results.push(total)
        }
      }
    })
    return results
  },
  map(_, [a, b], position) {
    const { rows, inner, columns, lefts, rights } = geometryOf(a.shape, b.shape)
    // Whether several products of a batch read the same matrix of the secret.
    const isShared = lengthOf((position === 0 ? a : b).shape.slice(0, -2)) < lefts.length
    return {
      height: lefts.length * rows * columns,
      terms: inner,
      weighted: true,
      batch: position === 0 && !isShared ? lefts.length * rows : 1,
      anchor: isShared
        ? undefined
        : (result) => {
            const [product, i, j] = [
              Math.floor(result / (rows * columns)),
              Math.floor(result / columns) % rows,
              result % columns,
            ]
            return position === 0
              ? { column: (product * rows + i) * inner + (j % inner), copy: Math.floor(j / inner) }
              : {
                  column: (product * inner + (i % inner)) * columns + j,
                  copy: Math.floor(i / inner),
                }
          },
      row(result, secret, weights) {
        const product = Math.floor(result / (rows * columns))
        const leftStart = (lefts[product] * rows + (Math.floor(result / columns) % rows)) * inner
        const rightStart = rights[product] * inner * columns + (result % columns)
        const [left, right] = position === 0 ? [secret, weights] : [weights, secret]
        for (let k = 0; k < inner; k++) {
          left[k] = leftStart + k
          right[k] = rightStart + k * columns
        }
      },
    }
  },
}
