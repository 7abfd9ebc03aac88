import type { PaillierStep } from '../../model/paillier.ts'
import { lengthOf } from '../../model/values.ts'
import { magnitudeOf } from './steps.ts'

const DOUBLE_ROUNDING = 2 ** -53

/**
 * By step, how far a value can be from what was meant because 0.1 and 1/3 are read as doubles.
 * More digits do not help, and a difference of two large values brings it to light.
 */
export function driftOfDoubles(steps: readonly PaillierStep[]): number[] {
  const drifts: number[] = []
  for (const step of steps) {
    const inherited = step.operands.map((operand) => drifts[operand])
    const values = 'plain' in step ? step.plain.values : []
    const largest = values.reduce<number>((most, x) => Math.max(most, Math.abs(Number(x))), 0)
    const own = values.some((x) => typeof x === 'number' && x % 1 !== 0)
      ? largest * DOUBLE_ROUNDING
      : 0
    const source = steps[step.operands[0]]
    if (step.op === 'multiplyPlain' || step.op === 'weightedSums') {
      const terms =
        step.op === 'weightedSums'
          ? step.rows.reduce((most, row) => Math.max(most, row.length), 0)
          : 1
      const scaled = source.bounds ? magnitudeOf(source) * own : 0
      drifts.push(terms * ((inherited[0] * largest || 0) + (scaled || 0)))
    } else if (step.op === 'sum') drifts.push(inherited[0] * lengthOf(source.shape))
    else if (step.op === 'concat') drifts.push(Math.max(...inherited))
    else drifts.push(inherited.reduce((a, b) => a + b, own))
  }
  return drifts
}
