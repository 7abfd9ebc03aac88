import { Check, CircleX, ShieldCheck, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { isError } from '../../src/model/diagnostic.ts'
import { formatBytes, plural } from '../../src/model/figures.ts'
import type { RunResult } from '../../src/session/protocol.ts'
import { useAnalysis, useResults, useRun } from '../state/results.ts'
import { atRisk, useStanding } from '../state/storage.ts'
import { showFirstProblem } from '../state/view.ts'
import { Explained } from '../ui/Term.tsx'
import { Activity, Compiling } from './Activity.tsx'
import { Announcer } from './Announcer.tsx'
import { useLasting } from './lasting.ts'

const SLOW_COMPILE_MS = 1000

const formatDuration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`

export function StatusBar(): ReactNode {
  const busy = useLasting(useResults(({ progress }) => progress !== null))
  const isCompiling = useLasting(
    useResults(({ isAnalyzing }) => isAnalyzing),
    SLOW_COMPILE_MS,
  )
  return (
    <footer className="status-bar">
      <div className="row grow">
        {busy ? <Activity /> : isCompiling ? <Compiling /> : <Standing />}
      </div>
      <Problems />
      <Announcer />
      <Stored />
      <span className="row status-promise">
        <ShieldCheck aria-hidden />
        Nothing leaves this browser
      </span>
    </footer>
  )
}

function Standing(): ReactNode {
  const interruption = useResults((results) => results.interruption)
  const estimate = useAnalysis()?.estimate
  const { result, stale } = useRun()
  const isWaiting = useLasting(stale || !result)
  let text: ReactNode = 'Starting…'
  if (interruption) text = interruption
  else if (isWaiting && estimate) text = `Not run yet · about ${formatDuration(estimate.ms)}`
  else if (result) text = <Timing result={result} />
  return (
    <output className="clip" aria-label="Status" aria-live={interruption ? 'polite' : 'off'}>
      {text}
    </output>
  )
}

function Timing({ result: { ms, heapBytes } }: { result: RunResult }): ReactNode {
  const phases = Object.entries(ms)
  const total = phases.reduce((sum, [, time]) => sum + time, 0)
  const breakdown = phases.map(([phase, time]) => `${phase} ${formatDuration(time)}`).join(', ')
  return (
    <>
      Ready · <Explained explanation={breakdown}>{formatDuration(total)}</Explained>
      {heapBytes > 0 && (
        <>
          {' · '}
          <Explained explanation="The memory that SEAL has taken.">
            {formatBytes(heapBytes)}
          </Explained>
        </>
      )}
    </>
  )
}

function Stored(): ReactNode {
  const standing = useStanding()
  const { phase } = standing
  const isSlow = useLasting(phase === 'saving')
  if (phase === 'starting') return null
  const isSafe = phase !== 'failed' && atRisk(standing).length === 0
  let text = isSlow ? 'Saving…' : 'Saved'
  if (!isSafe) text = phase === 'failed' ? 'Not saved' : 'Partly saved'
  return (
    <span className="row status-stored" data-phase={phase} data-safe={isSafe}>
      {isSafe ? !isSlow && <Check aria-hidden /> : <TriangleAlert aria-hidden />}
      {text}
    </span>
  )
}

function Problems(): ReactNode {
  const diagnostics = useAnalysis()?.diagnostics ?? []
  if (diagnostics.length === 0) return null
  const errors = diagnostics.filter(isError).length
  return (
    <button
      type="button"
      className="row status-problems"
      data-errors={errors > 0}
      onClick={() => showFirstProblem(diagnostics)}
    >
      {errors > 0 ? <CircleX aria-hidden /> : <TriangleAlert aria-hidden />}
      {errors > 0 ? plural(errors, 'error') : plural(diagnostics.length, 'warning')}
    </button>
  )
}
