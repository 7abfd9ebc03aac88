import type { Compiled } from '../compiler/compile.ts'
import { distance, equals, largestMagnitude, type Scalar } from '../math/scalar.ts'

/** `size` is the largest magnitude of the output, however small that is. */
const close = (a: Scalar, b: Scalar, size: number): boolean =>
  typeof a === 'bigint' && typeof b === 'bigint' ? equals(a, b) : !(distance(a, b) > 1e-9 * size)

function meantOutputs(compiled: Compiled): Map<string, Scalar[]> {
  if (!compiled.plan) return new Map()
  const { truth, prepared } = compiled
  return new Map(
    prepared.circuit.outputs.flatMap(({ name, node }) => {
      const values = truth.outputs.get(node)
      return values && !prepared.dropped.has(node) ? [[name, values] as const] : []
    }),
  )
}

/**
 * Whether two programs compute the same, as far as plain arithmetic can tell. A raw rotation is as
 * long as the slot count, so under another degree it is the slots that data can fill that must agree.
 */
export function computesTheSame(before: Compiled, after: Compiled): boolean {
  const [old, now] = [meantOutputs(before), meantOutputs(after)]
  const longestInput =
    before.plan?.inputs.reduce((most, { values }) => Math.max(most, values.length), 1) ?? 1
  return [...old].every(([name, values]) => {
    const others = now.get(name)
    if (!others) return false
    const resized =
      before.plan?.parameters.degree !== after.plan?.parameters.degree &&
      others.length > values.length
    if (!resized && others.length !== values.length) return false
    const size = largestMagnitude(values) || 1
    return values
      .slice(0, resized ? longestInput : undefined)
      .every((value, i) => close(value, others[i], size))
  })
}
