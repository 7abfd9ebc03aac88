import { grossError, toleranceOf } from '../analysis/accuracy.ts'
import { ClearValues } from '../analysis/clear-values.ts'
import type { Planned } from '../compiler/compile.ts'
import { radius, widen } from '../math/interval.ts'
import { reduce } from '../math/modular.ts'
import { formatScalar, magnitude, realPart, type Scalar } from '../math/scalar.ts'
import { refuse, START } from '../model/diagnostic.ts'
import { gathered } from '../model/placement.ts'
import type { Opening, Output } from '../model/plan.ts'
import { lengthOf, type Shape, type Values } from '../model/values.ts'
import { checksOfResults, openingsFor } from './handover.ts'

/** Null for a ciphertext that decrypts to random numbers. */
export type Slots = Scalar[] | null

export function readable(slots: Slots): Scalar[] {
  const message =
    'This decrypts to random numbers: it is for another key, or its noise or its values outgrew the parameters.'
  return slots ?? refuse('wrong-key', START, message)
}

/** An output from the slots of its handle's ciphertexts. Refuses one that cannot be vouched for. */
export function readOutput(compiled: Planned, output: Output, slots: Slots[]): Values {
  const { plan } = compiled
  const { plainModulus } = plan.parameters
  const parts = openingsFor(plan, output).flatMap((opening) => opening.parts)
  const open = (opening: Opening, shape: Shape): Scalar[] => {
    const { parts: own, placements, signed, trustedFrom } = opening
    const reader = [...plan.clear.values()].find(
      (one) => one.kind === 'decrypt' && one.opening === opening,
    )
    // A value far outside its claim makes the guard itself overflow.
    if (reader?.guard && own.some((part) => !slots[parts.indexOf(part)])) {
      const message = `For this data, ${reader.guard.problem}. Or else this is for another key.`
      refuse('out-of-range', reader.span, message)
    }
    const held = own.map((part) => readable(slots[parts.indexOf(part)]))
    const values = gathered(placements, held, lengthOf(shape), 0)
    if (values.some((x) => magnitude(x) < trustedFrom)) {
      const message = `A value behind ${output.name} is below ${formatScalar(trustedFrom, 2)}, too small to be trusted under these parameters.`
      refuse('precision-lost', output.span, message)
    }
    return values.map((x) =>
      plainModulus && !signed && typeof x === 'bigint' ? reduce(x, plainModulus) : x,
    )
  }
  const clear = new ClearValues(plan.clear, plan.inputs, open)
  for (const key of checksOfResults(plan)) clear.of(key)
  if (output.value !== undefined) return clear.of(output.value) ?? []
  return inRange(compiled, output, open(output, output.shape))
}

function inRange(
  { prepared, plan, settings }: Planned,
  { name, span }: Output,
  values: Scalar[],
): Scalar[] {
  const output = prepared.circuit.outputs.find((it) => it.name === name)
  if (!output || settings.wrap) return values
  const range = prepared.reach[output.node]
  const slack = plan.parameters.plainModulus
    ? radius(range) * 2 ** -45
    : grossError(radius(range) || 1) + toleranceOf(prepared.precision, radius(range)).ceiling
  const { low, high } = widen(range, slack)
  const stray = values.find((x) => !(realPart(x) >= low && realPart(x) <= high))
  if (stray === undefined) return values
  const message = `${name} decrypts to ${formatScalar(stray)}, which the program cannot give for data in range. It was computed from other data or by another program, or it outgrew the parameters.`
  return refuse('out-of-range', span, message)
}
