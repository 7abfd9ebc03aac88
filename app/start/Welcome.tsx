import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { startTour } from '../tour/start.ts'
import { closeTour } from '../tour/state.ts'
import { IconButton } from '../ui/Button.tsx'
import { WAYS } from './ways.ts'
import './welcome.css'

/** Above the running example on a first visit: what this is, and the ways in. */
export function Welcome(): ReactNode {
  return (
    <section className="welcome" aria-label="Welcome">
      <p>
        <strong>Compute on data that stays encrypted.</strong>{' '}
        <span className="wide-only">The example below has just run in your browser. </span>
        <button type="button" className="link" onClick={() => void startTour()}>
          Take the tour
        </button>
      </p>
      <IconButton icon={X} label="Hide the welcome" onClick={closeTour} />
      <ul className="plain-list ways">
        {WAYS.map(({ title, about, icon: Icon, run }) => (
          <li key={title}>
            <button type="button" className="way" onClick={() => void run()}>
              <Icon aria-hidden />
              <span>
                <strong>{title}</strong> <span className="small muted">{about}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  )
}
