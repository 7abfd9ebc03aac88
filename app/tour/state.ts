import { create } from 'zustand'
import { readItem, writeItem } from '../state/web-storage.ts'
import { useWorkspace } from '../state/workspace.ts'

// All of the tour that loads before it starts.

const SEEN = 'sealpad.v1.tour.seen'
/** Where this tab's tour stands, so that a reload takes it up. */
export const PLACE = 'sealpad.v1.tour.place'

type Phase = 'offered' | 'running' | 'closed'

function phaseOnArrival(): Phase {
  if (readItem('sessionStorage', PLACE)) return 'running'
  return readItem('localStorage', SEEN) ? 'closed' : 'offered'
}

export const useTourPhase = create<Phase>(() => 'closed')

export const stopOffering = (): void => void writeItem('localStorage', SEEN, 'true')

export function closeTour(): void {
  stopOffering()
  writeItem('sessionStorage', PLACE, '')
  useTourPhase.setState('closed')
}

/** Not done on import, since the bridge shares this file and must leave the storage alone. */
export function offerTour(): void {
  useTourPhase.setState(phaseOnArrival())
  // Someone who has set to work is not asked on the next visit. The offer stays until another
  // workspace opens, since taking it away at an edit would move the page under the pointer.
  useWorkspace.subscribe(({ past, future, source }, before) => {
    if (source === before.source || before.source.program === '') return
    if (useTourPhase.getState() !== 'offered') return
    if (past.length + future.length === 0) closeTour()
    else stopOffering()
  })
}
