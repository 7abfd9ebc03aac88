import { modulo } from '../math/modular.ts'
import type { Diagonal } from './diagonals.ts'
import type { RotationKeys } from './rotation-keys.ts'

/** Writes each shift as a baby step, made before the product, plus a giant step, made after. */
export type BabyStepRule = (shift: number) => number

/** The positive steps in rising order, and the negative ones in falling order. */
export function outwardFromZero(steps: Iterable<number>): number[][] {
  const sorted = [...new Set(steps)].sort((a, b) => a - b)
  return [sorted.filter((step) => step > 0), sorted.filter((step) => step < 0).reverse()]
}

/** Each rotation continues from the one before, so evenly spaced steps share one Galois key. */
const chained = (steps: number[]): number[] =>
  outwardFromZero(steps).flatMap((run) => run.map((step, i) => step - (run[i - 1] ?? 0)))

/** Lists of shifts, each with how often it occurs. */
function distinct(lists: number[][]): [shifts: number[], times: number][] {
  const counted = new Map<string, [number[], number]>()
  for (const list of lists) {
    const shifts = [...new Set(list)]
    const key = shifts.join()
    counted.set(key, [shifts, (counted.get(key)?.[1] ?? 0) + 1])
  }
  return [...counted.values()]
}

/**
 * The rule of least cost, and its rotations: about 2√d for d diagonals. All parts of the target
 * share the baby steps of a source, and all sources share the giant steps of a part.
 */
export function chooseBabySteps(
  diagonals: Diagonal[][],
  keys: RotationKeys,
): { babyOf: BabyStepRule; steps: number[] } {
  const bySource: number[][] = []
  for (const { part, swapped, shift } of diagonals.flat())
    (bySource[2 * part + Number(swapped)] ??= []).push(shift)
  const sources = distinct(bySource.filter(Boolean))
  const targets = distinct(diagonals.map((own) => own.map(({ shift }) => shift)))

  const rules: BabyStepRule[] = [() => 0]
  const reach = diagonals.flat().reduce((most, { shift }) => Math.max(most, Math.abs(shift)), 0)
  for (let stride = 2; stride <= 4 * reach; stride *= 2) {
    rules.push((shift) => modulo(shift, stride))
    rules.push((shift) => modulo(shift + stride / 2, stride) - stride / 2)
  }
  const stepsOf = (lists: typeof sources, step: (shift: number) => number): number[] =>
    lists.flatMap(([shifts, times]) =>
      Array<number[]>(times)
        .fill(chained(shifts.map(step)))
        .flat(),
    )
  const options = rules.map((babyOf) => ({
    babyOf,
    steps: [...stepsOf(sources, babyOf), ...stepsOf(targets, (shift) => shift - babyOf(shift))],
  }))
  // A server pays for the rotations on every request, so saving keys may add only one.
  const most = Math.min(...options.map(({ steps }) => steps.length)) + 1
  const costs = options.map(({ steps }) => (steps.length > most ? Infinity : keys.costOf(steps)))
  return options[costs.indexOf(Math.min(...costs))]
}
