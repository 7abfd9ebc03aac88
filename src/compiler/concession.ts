import { aimedError } from '../analysis/accuracy.ts'
import type { Prepared } from './prepare.ts'
import type { Schedule } from './schedule.ts'
import { holds } from './trial.ts'

type Choice = { schedule: Schedule } | { schedule: null; prepared: Prepared | null }

// Each halving compiles the program once more.
const HALVINGS = 3

function succeeds({ schedule }: Choice): boolean {
  return !!schedule && holds(schedule) && !schedule.prepared.diagnostics.some(isTooDeep)
}

const isTooDeep = ({ code }: { code: string }): boolean => code === 'too-deep'

function hasRoomToConcede({ circuit, ranges, precision, needs, settings }: Prepared): boolean {
  const aimAt = (node: number, concession: number): number =>
    aimedError({ ...precision, concession }, ranges[node], ranges[node], needs.get(node))
  const judged = [...circuit.outputs.map(({ node }) => node), ...needs.keys()]
  return (
    settings.scheme === 'ckks' &&
    judged.some((node) => aimAt(node, precision.concession) < aimAt(node, 1))
  )
}

/**
 * Parameters under which every value is right for all data in range. Where no secure set does that,
 * it is the most accurate one found that keeps `precision`; a run then judges the data at hand.
 */
export function withLeastConcession<Found extends Choice>(
  choose: (concession: number) => Found,
): Found {
  const strict = choose(0)
  const prepared = strict.schedule ? strict.schedule.prepared : strict.prepared
  if (succeeds(strict) || !prepared || !hasRoomToConcede(prepared)) return strict
  let best = choose(1)
  if (!succeeds(best)) return best
  let [failing, passing] = [0, 1]
  for (let round = 0; round < HALVINGS; round++) {
    const middle = (failing + passing) / 2
    const found = choose(middle)
    if (succeeds(found)) [passing, best] = [middle, found]
    else failing = middle
  }
  return best
}
