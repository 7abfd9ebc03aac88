import { isError } from '../model/diagnostic.ts'
import type { Assurance } from '../model/settings.ts'
import { withLeastConcession } from './concession.ts'
import type { Prepared } from './prepare.ts'
import type { Schedule } from './schedule.ts'
import { holds } from './trial.ts'

type Choice = { schedule: Schedule } | { schedule: null; prepared: Prepared | null }

const preparedOf = (choice: Choice): Prepared | null =>
  choice.schedule ? choice.schedule.prepared : choice.prepared

/** A guard that drowns in noise refuses good data, so here the precision counts even if unpromised. */
function succeeds({ schedule }: Choice): boolean {
  if (!schedule || !holds(schedule) || schedule.precision.bits < 0) return false
  const { diagnostics, lowered } = schedule.prepared
  return diagnostics.filter(isError).length === lowered.diagnostics.filter(isError).length
}

/** The plan with the most assurance that the parameters have room for. */
export function withMostAssurance<Found extends Choice>(
  choose: (assurance: Assurance, concession: number) => Found,
): Found {
  const full = choose('full', 0)
  if (succeeds(full)) return full
  const isLoweredBy = preparedOf(full)?.dependsOnAssurance
  if (!isLoweredBy)
    return withLeastConcession((concession) =>
      concession === 0 ? full : choose('full', concession),
    )
  const isSame = isLoweredBy === 'none'
  const guarded = withLeastConcession((concession) =>
    concession === 0 && isSame ? full : choose('guarded', concession),
  )
  return succeeds(guarded)
    ? guarded
    : withLeastConcession((concession) => choose('none', concession))
}
