import * as z from 'zod/mini'
import { create } from 'zustand'
import { useExports } from '../code/deployment.ts'
import { notify } from '../state/notices.ts'
import { useResults } from '../state/results.ts'
import { useView } from '../state/view.ts'
import { readItem, writeItem } from '../state/web-storage.ts'
import { currentSource, syntaxOf, useWorkspace } from '../state/workspace.ts'
import { flush, keepSaving, useHome } from '../workspaces/keeper.ts'
import { openBeside, openNew, openStored } from '../workspaces/opening.ts'
import { placeAfter, STAGES, TOUR_NAME, TOUR_PROGRAM, type Place } from './course.ts'
import { closeTour, PLACE, stopOffering, useTourPhase } from './state.ts'

const Progress = z.object({
  stage: z.enum(STAGES),
  broken: z.optional(z.string()),
  /** The workspace that was open before; null if it is not stored. */
  before: z.nullable(z.object({ id: z.string(), name: z.string() })),
})

type Progress = z.infer<typeof Progress>

function storedProgress(): Progress {
  try {
    return Progress.parse(JSON.parse(readItem('sessionStorage', PLACE) ?? ''))
  } catch {
    return { stage: 'change', before: null }
  }
}

export const useProgress = create<Progress>(storedProgress)

function moveTo({ stage, broken }: Place, before = useProgress.getState().before): void {
  useProgress.setState({ stage, broken, before })
  writeItem('sessionStorage', PLACE, JSON.stringify(useProgress.getState()))
}

const isInTourWorkspace = (): boolean => useWorkspace.getState().name === TOUR_NAME

/** The tour has a workspace of its own, so the user's program, files and keys stay as they are. */
export async function beginTour(): Promise<void> {
  const tour = { name: TOUR_NAME, program: TOUR_PROGRAM }
  if (useTourPhase.getState() === 'running' && isInTourWorkspace()) {
    // What the user has made of the tour's program stays behind, as with an example.
    if (currentSource().program !== TOUR_PROGRAM && !(await openNew(tour))) return
    moveTo({ stage: 'change' })
  } else {
    keepSaving()
    await flush()
    const { base } = useHome.getState()
    if (!(await openBeside(tour))) return
    moveTo({ stage: 'change' }, base && { id: base.id, name: base.name })
  }
  stopOffering()
  useView.setState({ column: 'program', programTab: 'steps', detailsTab: 'inspector' })
  useTourPhase.setState('running')
}

/** Leaves the user in the tour's workspace. */
export function endTour(): void {
  const { before } = useProgress.getState()
  closeTour()
  if (before) notify(`“${before.name}” is kept under Workspaces. Help has the tour again.`)
}

export async function returnToWork(): Promise<void> {
  const { before } = useProgress.getState()
  closeTour()
  if (before) await openStored(before.id)
}

/** Moves the tour on as the user does things, and ends it if they open another program. */
export function followUser(): () => void {
  const judge = (): void => {
    if (!isInTourWorkspace()) return closeTour()
    const { ran } = useResults.getState()
    if (ran?.source !== currentSource()) return
    moveTo(placeAfter(useProgress.getState(), syntaxOf(ran.source), ran.result))
  }
  const stops = [
    useResults.subscribe(({ ran }, previous) => ran !== previous.ran && judge()),
    useWorkspace.subscribe(() => isInTourWorkspace() || closeTour()),
    useExports.subscribe(() => {
      if (useProgress.getState().stage === 'export') moveTo({ stage: 'done' })
    }),
  ]
  judge()
  return () => stops.forEach((stop) => stop())
}
