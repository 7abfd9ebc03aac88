import type { ReactNode } from 'react'
import { useResults } from '../state/results.ts'
import { analyst } from '../worker/analyst.ts'
import { cancel } from '../worker/runner.ts'

/** What SEAL is busy with, and the way to stop it. */
export function Activity(): ReactNode {
  const progress = useResults((results) => results.progress)
  return progress && <Busy {...progress} onStop={cancel} />
}

export function Compiling(): ReactNode {
  return <Busy label="Compiling, and choosing parameters" onStop={() => analyst.terminate()} />
}

function Busy(props: { label: string; fraction?: number; onStop: () => void }): ReactNode {
  return (
    <div className="row activity">
      <progress aria-label="Progress" value={props.fraction === 0 ? undefined : props.fraction} />
      <span className="clip">{props.label}</span>
      <button type="button" className="link" onClick={props.onStop}>
        Stop
      </button>
    </div>
  )
}
