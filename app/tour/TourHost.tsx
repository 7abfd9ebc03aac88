import { X } from 'lucide-react'
import { lazy, type ReactNode } from 'react'
import { Boundary } from '../shell/Boundary.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { startTour } from './start.ts'
import { closeTour, useTourPhase } from './state.ts'
import './offer.css'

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
  return (
    <section className="tour-offer row" aria-label="Welcome">
      <p>
        <strong>Homomorphic encryption</strong> computes on data that stays encrypted.
        <span className="wide-only"> Sealpad runs it live, in your browser.</span>
      </p>
      <Button onClick={() => void startTour()}>Take the tour</Button>
      <span className="grow" />
      <IconButton icon={X} label="No tour, thanks" onClick={closeTour} />
    </section>
  )
}
