import { ArrowRight, Check, X } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { isError } from '../../src/model/diagnostic.ts'
import { useDiagnostics, useRun } from '../state/results.ts'
import { useView } from '../state/view.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { ranOutOfBudget, STAGES, type Stage } from './course.ts'
import { LESSONS, type Lesson } from './lessons.tsx'
import { beginTour, endTour, followUser, returnToWork, useProgress } from './progress.ts'
import './tour.css'

const TASKS = STAGES.filter((stage) => stage !== 'done')
/** The pencil of a step otherwise shows only under the pointer. */
const POINTED_AT =
  'display: inline-flex !important; opacity: 1 !important; box-shadow: var(--ring); scroll-margin: 12px'
const PATIENCE_MS = 10_000

/** Brings the control to the front and focuses it, once it is there and can be used. */
function showTarget({ selector, view }: NonNullable<Lesson['target']>): void {
  useView.setState(view)
  const asker = document.activeElement
  const deadline = performance.now() + PATIENCE_MS
  const focus = (): void => {
    if (document.activeElement !== asker || performance.now() > deadline) return
    document.querySelector<HTMLElement>(selector)?.focus()
    requestAnimationFrame(focus)
  }
  requestAnimationFrame(focus)
}

export function Tour(): ReactNode {
  const { stage, before } = useProgress()
  const { title, explain, task, target } = LESSONS[stage]
  const { result, stale } = useRun()
  const strip = useRef<HTMLElement>(null)
  useEffect(followUser, [])
  // What was pressed to get here may be gone, and a keyboard has to go on from somewhere.
  useEffect(() => {
    if (stage === 'change' || document.activeElement === document.body) strip.current?.focus()
  }, [stage])
  // On a phone the control may be out of sight.
  useEffect(() => {
    if (target) document.querySelector(target.selector)?.scrollIntoView({ block: 'nearest' })
  }, [target, result])
  return (
    <section ref={strip} className="tour" aria-label="Tour" tabIndex={-1}>
      {target && <style>{`${target.selector} { ${POINTED_AT} }`}</style>}
      <div className="tour-lesson" aria-live="polite" aria-atomic>
        <h2 className="row">
          <Steps stage={stage} />
          {title}
        </h2>
        <p>{explain(stale ? null : result)}</p>
        {task && (
          <p className="row tour-task">
            <ArrowRight aria-hidden />
            <span>
              {task}{' '}
              <button type="button" className="link" onClick={() => target && showTarget(target)}>
                Show me where
              </button>
            </span>
          </p>
        )}
        {task && <Detour />}
      </div>
      <div className={`row tour-actions ${task ? 'wide-only' : ''}`}>
        {!task && (
          <Button variant="primary" onClick={endTour}>
            Keep this program
          </Button>
        )}
        {before && (
          <Button onClick={() => void returnToWork()}>
            <span className="clip">Back to {before.name}.he</span>
          </Button>
        )}
      </div>
      <IconButton icon={X} label="End the tour" onClick={endTour} />
    </section>
  )
}

function Steps({ stage }: { stage: Stage }): ReactNode {
  const reached = STAGES.indexOf(stage)
  return (
    <span className="tour-steps">
      <span className="visually-hidden">
        {stage === 'done' ? 'Done.' : `Step ${reached + 1} of ${TASKS.length}.`}
      </span>
      {TASKS.map((one, index) => (
        <span key={one} aria-hidden data-reached={index <= reached}>
          {index < reached ? <Check /> : index + 1}
        </span>
      ))}
    </span>
  )
}

/** For a program that has left the tour's path. */
function Detour(): ReactNode {
  const diagnostics = useDiagnostics()
  const { result, stale } = useRun()
  const error = ranOutOfBudget({ diagnostics }) ? undefined : diagnostics.find(isError)
  if (!error && (stale || result?.outputs.length !== 0)) return null
  return (
    <p className="tour-detour">
      {error ? `Line ${error.span.line} has another error. Mend it` : 'There is no output. Add one'}
      , use Undo, or{' '}
      <button type="button" className="link" onClick={() => void beginTour()}>
        start over
      </button>
      .
    </p>
  )
}
