import { largestOf, toNumber } from '../../math/fixed-point.ts'
import { bitLength } from '../../math/modular.ts'
import { ancestry } from '../../model/circuit.ts'
import { error, warning, type Diagnostic } from '../../model/diagnostic.ts'
import { capacityOf, decryptedSteps, keySetOf, type PaillierPlan } from '../../model/paillier.ts'

/**
 * Sums and products hold modulo n, so a value that is too large on the way does no harm if the
 * output fits again. Each is reported where it first outgrows the modulus.
 */
export function overflows(plan: PaillierPlan, mantissas: (bigint[] | null)[]): Diagnostic[] {
  const { steps } = plan
  const capacities = new Map(plan.keySets.map((set) => [set.name, capacityOf(set)]))
  const exceeds = (values: bigint[] | null, index: number): boolean =>
    values !== null && largestOf(values) > capacities.get(steps[index].keySet)!
  const tooLarge = mantissas.map(exceeds)
  const mayBe = steps.map(({ bounds }, index) => exceeds(bounds, index))
  const ends = decryptedSteps(plan)
  const [harmful, risky] = [tooLarge, mayBe].map((flags) =>
    ancestry(
      steps,
      ends.filter((step) => flags[step]),
    ),
  )

  const found = steps.flatMap(
    ({ operands, span, digits, bounds, keySet, name }, step): Diagnostic[] => {
      const starts = (flags: boolean[]): boolean =>
        flags[step] && !operands.some((operand) => flags[operand])
      const isActual = starts(tooLarge)
      if (!isActual && !(starts(mayBe) && risky.has(step) && !harmful.has(step))) return []
      const bits = bitLength(largestOf(isActual ? mantissas[step]! : bounds!))
      const fraction = digits > 0 ? `, ${4 * digits} of them after the point` : ''
      const growth =
        digits > plan.digits
          ? ' Each product with a real adds to those, and Paillier cannot round them off.'
          : ''
      const room = `a modulus of ${keySetOf(plan, keySet).modulusBits} bits holds ${bitLength(capacities.get(keySet)!) - 1}`
      const verb = isActual
        ? 'takes'
        : 'fits for this data, but for other data in range it can take'
      const message = `${name ?? 'This value'} ${verb} ${bits} bits${fraction}, and ${room}.${growth}`
      return [
        { ...(isActual && harmful.has(step) ? error : warning)('overflow', span, message), step },
      ]
    },
  )
  const unshowable = ends.filter((step) => {
    const { digits } = steps[step]
    return (
      digits > 0 &&
      !tooLarge[step] &&
      toNumber({ mantissa: largestOf(mantissas[step] ?? []), digits }) === Infinity
    )
  })
  const message =
    'This real is past 1.8e308, the largest that can be shown. Only integers can be larger.'
  return [
    ...found,
    ...unshowable.map((step) => ({ ...error('overflow', steps[step].span, message), step })),
  ]
}
