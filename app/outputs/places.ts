import type { Shape } from '../../src/model/values.ts'

/** The index on each axis, such as "2, 0, 5", of a value that is counted by rows. */
export function placeOf(index: number, shape: Shape): string {
  const indices: number[] = []
  let rest = index
  for (const size of shape.toReversed()) {
    indices.unshift(rest % size)
    rest = Math.floor(rest / size)
  }
  return indices.join(', ') || '0'
}
