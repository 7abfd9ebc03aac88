import { slotsOf } from '../analysis/clear-values.ts'
import type { Scalar } from '../math/scalar.ts'
import type { Data, Step } from '../model/plan.ts'
import type { Values } from '../model/values.ts'

// The plaintexts of a large matrix are many times its size, so only the latest are kept.
const MOST_KEPT = 16

/** Lets each plaintext that has a source work out its slots when they are read. */
export function bindSources(
  steps: Step[],
  valuesOf: (node: number) => Values,
  exact: boolean,
): void {
  const kept = new Map<Data, Scalar[]>()
  for (const step of steps) {
    const { data } = step
    const source = data?.source
    if (!data || !source) continue
    step.data = {
      ...data,
      get values(): Scalar[] {
        const slots = kept.get(data) ?? slotsOf(source, valuesOf(source.value), exact)
        if (kept.size >= MOST_KEPT && !kept.has(data)) kept.clear()
        kept.set(data, slots)
        return slots
      },
    }
  }
}
