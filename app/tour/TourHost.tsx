import { lazy, type ReactNode } from 'react'
import { Boundary } from '../shell/Boundary.tsx'
import { Welcome } from '../start/Welcome.tsx'
import { closeTour, useTourPhase } from './state.ts'

const Tour = lazy(async () => ({ default: (await import('./Tour.tsx')).Tour }))

/** A strip under the header, so that it covers nothing. The offer is there from the first paint. */
export function TourHost(): ReactNode {
  const phase = useTourPhase()
  if (phase === 'closed') return null
  if (phase === 'running') {
    return (
      <Boundary name="The tour" onFailure={closeTour}>
        <Tour />
      </Boundary>
    )
  }
  return <Welcome />
}
