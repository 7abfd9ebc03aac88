import { ClearValues, slotsOf } from '../src/analysis/clear-values.ts'
import { PlanOracle } from '../src/analysis/plan-oracle.ts'
import type { Content } from '../src/analysis/slot-arithmetic.ts'
import { reduce } from '../src/math/modular.ts'
import type { Scalar } from '../src/math/scalar.ts'
import { gathered } from '../src/model/placement.ts'
import type { Data, Opening, Plan } from '../src/model/plan.ts'
import { lengthOf, type Shape, type Tensor } from '../src/model/values.ts'

export interface ClearRun {
  outputs: Map<string, Scalar[]>
  /** Every slot of a step. */
  slotsAt(step: number): Scalar[]
}

/**
 * A plan without encryption, on the program's own data or on `inputs`. `encoded` can change what a
 * plaintext holds; a blind holds its marks.
 */
export function runInTheClear(
  plan: Plan,
  inputs: readonly Tensor[] = plan.inputs,
  encoded: (data: Data, step: number) => Data = (data) => data,
): ClearRun {
  const { plainModulus } = plan.parameters
  const oracle = new PlanOracle(plan)
  const contents: (Content | null)[] = []
  const slotsAt = (step: number): Scalar[] => {
    const content = contents[step]
    if (!content) throw new Error(`Step ${step} is not known in the clear`)
    return oracle.slots.read(content, 'slots').map(oracle.slots.reduce)
  }
  const open = ({ parts, placements, signed }: Opening, shape: Shape): Scalar[] =>
    gathered(placements, parts.map(slotsAt), lengthOf(shape), NaN).map((x) =>
      plainModulus && !signed && typeof x === 'bigint' ? reduce(x, plainModulus) : x,
    )
  const clear = new ClearValues(plan.clear, inputs, open)

  plan.steps.forEach(({ data }, step) => {
    if (!data) return void contents.push(oracle.advance(step))
    const { source, period, reading, blind } = data
    const values = source
      ? slotsOf(source, clear.of(source.value) ?? [], plainModulus !== null)
      : data.values
    contents.push(encoded({ values, period, reading, blind }, step))
    oracle.assume(step, contents[step])
  })
  const read = plan.outputs.map(({ value, ...output }): [string, Scalar[]] => [
    output.name,
    value === undefined ? open(output, output.shape) : Array.from(clear.of(value) ?? []),
  ])
  return { outputs: new Map(read), slotsAt }
}
