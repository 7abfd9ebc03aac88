import { LIMITS } from '../model/limits.ts'
import type { Shape, Tensor } from '../model/values.ts'
import { FileFault } from './fault.ts'

export function checkLength(count: number): void {
  if (count <= LIMITS.fileDataLength) return
  const [has, limit] = [count, LIMITS.fileDataLength].map((n) => n.toLocaleString('en-US'))
  throw new FileFault(`gives ${has} numbers; one value may have ${limit}.`, 'limit')
}

/** Integers if all are whole. `exact` has those that a double cannot hold, by their place. */
export function tensorOf(
  shape: Shape,
  doubles: Float64Array,
  exact = new Map<number, bigint>(),
): Tensor {
  const isWhole = doubles.every((x, at) => Number.isSafeInteger(x) || exact.has(at))
  if (isWhole && [...exact.values()].every((x) => BigInt.asIntN(64, x) === x)) {
    const values = new BigInt64Array(doubles.length)
    doubles.forEach((x, at) => (values[at] = exact.get(at) ?? BigInt(x)))
    return { shape, values }
  }
  if (exact.size === 0) return { shape, values: doubles }
  return {
    shape,
    values: Array.from(
      doubles,
      (x, at) => exact.get(at) ?? (Number.isSafeInteger(x) ? BigInt(x) : x),
    ),
  }
}
