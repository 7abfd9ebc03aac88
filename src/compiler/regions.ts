import type { SlotProgram } from '../kernels/slot-program.ts'
import type { Step } from '../model/plan.ts'
import type { Region } from '../model/regions.ts'

export function regionsOf(
  { regions }: SlotProgram,
  _steps: Step[],
  firstSteps: number[],
): Region[] {
  return regions.flatMap((region): Region[] => {
    if (region.kind !== 'repeat') return []
    const bounds = region.bounds.map((node) => firstSteps[node])
    return [{ kind: 'repeat', starts: bounds.slice(0, -1), end: bounds[bounds.length - 1] }]
  })
}
