import type { Planned } from '../compiler/compile.ts'
import { holds } from '../compiler/trial.ts'
import { formatScalar } from '../math/scalar.ts'
import { isManaged } from '../model/circuit.ts'
import { warning, type Code, type Diagnostic } from '../model/diagnostic.ts'
import { plural } from '../model/figures.ts'

/** For a run that came out right: what other data in the declared ranges could do. */
export function risks({ schedule, prepared, plan }: Planned): Diagnostic[] {
  const { nodes, bindings } = prepared.circuit
  const isDeclared =
    !bindings.some(({ rangeInferred }) => rangeInferred) && !plan.steps.some(({ load }) => load)
  if (!isDeclared || !nodes.some(isManaged)) return []
  if (holds(schedule)) {
    return plan.outputs
      .filter(({ trustedFrom }) => trustedFrom > 0)
      .map(({ name, span, trustedFrom }) => {
        const message = `This run came out right, but the range of ${name} is so wide that values under ${formatScalar(trustedFrom, 2)} could be wrong. Narrower ranges for the data lower that bound.`
        return warning('precision-lost', span, message)
      })
  }
  const isTight = schedule.capacity.bits < 0
  const { span } = isTight ? schedule.capacity : schedule.precision
  const risk = (code: Code, what: string): Diagnostic[] => [
    warning(
      code,
      span,
      `This run came out right, but with the written parameters and other data in range, ${what}.`,
    ),
  ]
  if (plan.parameters.plainModulus !== null)
    return risk('noise-exhausted', 'the noise budget could run out here')
  return isTight
    ? risk('overflow', 'this could outgrow the modulus')
    : risk('precision-lost', `this could miss ${plural(prepared.precision.bits, 'bit')}`)
}
