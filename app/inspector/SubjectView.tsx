import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { lengthOf } from '../../src/model/values.ts'
import type { Analysis, RunResult, StepTrace } from '../../src/session/protocol.ts'
import { isPicture } from '../outputs/picture-shape.ts'
import { OneCiphertext } from '../paillier/OneCiphertext.tsx'
import { openDialog } from '../state/dialogs.ts'
import { useSealDetails } from '../state/seal-details.ts'
import { Button } from '../ui/Button.tsx'
import { Term } from '../ui/Term.tsx'
import { VerdictBadge } from '../ui/VerdictBadge.tsx'
import { isFailure } from '../worker/connection.ts'
import { ClearValue, Encoding } from './ClearValue.tsx'
import { Chain } from './Chain.tsx'
import { figuresOf, traceOf } from './figures.ts'
import { OutsideView } from './OutsideView.tsx'
import { Pictures } from './Pictures.tsx'
import { Section } from './Section.tsx'
import { compareHeld } from './slots.ts'
import type { Subject } from './subjects.ts'
import { useDetail } from './useDetail.ts'
import { Values } from './Values.tsx'

interface SubjectViewProps {
  report: Analysis | RunResult
  subject: Subject
  stale: boolean
  title: ReactNode
  picker: ReactNode
  /** More sections, shown after the values. */
  children: ReactNode
}

export function SubjectView(props: SubjectViewProps): ReactNode {
  const { report, subject, stale, title, picker, children } = props
  const { step } = subject
  const details = useSealDetails()
  const outline = step === null ? null : report.steps[step]
  const trace = step === null ? null : traceOf(report, step)
  const output = subject.kind === 'output' ? subject.output : null
  const { answer, outdated } = useDetail(report, trace?.status === 'done' ? step : null)
  const detail = isFailure(answer) ? null : answer
  const verdict = output?.verdict ?? (trace?.status === 'done' ? trace.verdict : null)
  const state = trace?.state ?? outline?.state
  // The step's slots and noise are those under its own key.
  const isForeignKey = output !== null && outline !== null && output.keySet !== outline.keySet
  const figures = (step === null ? [] : figuresOf(report, step)).filter(
    ({ term }) => !(isForeignKey && (term === 'noise budget' || term === 'precision')),
  )
  const layout = detail?.layout
  const shape = output?.shape ?? layout?.shape
  const held =
    !output && layout && isPicture(layout.shape) && layout.parts === 1
      ? compareHeld(detail.decrypted, detail.expected, layout.placement)
      : null
  const values = output?.values ?? held?.decrypted ?? null
  const expected = (output ?? held)?.expected ?? null
  const encoded = subject.kind === 'clear' && subject.variable.encoding ? subject.variable : null
  const isWhole = shape && ((values ?? expected)?.length ?? 0) >= lengthOf(shape)

  return (
    <>
      <header className="inspector-head">
        <div className="inspector-title">
          {title}
          {verdict && <VerdictBadge verdict={verdict} stale={stale} />}
        </div>
        {picker}
        {details && figures.length > 0 && (
          <dl className="inspector-figures">
            {figures.map(({ term, value }) => (
              <div key={term}>
                <dt>
                  <Term name={term} />
                </dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        )}
        {outline && outline.result !== 'clear' && (
          <div className="row inspector-identity">
            <span className="grow muted">
              {report.paillier ? 'For each value, a' : 'A'} <Term name={outline.result} />
              {outline.result === 'ciphertext' && (
                <>
                  {' '}
                  of <Term name="key set" /> <strong>{outline.keySet}</strong>
                </>
              )}
              {details && state?.ntt && (
                <>
                  , in <Term name="NTT form" />
                </>
              )}
            </span>
            {step !== null && trace?.status === 'done' && (
              <Button
                variant="quiet"
                icon={Download}
                disabled={stale}
                onClick={() =>
                  openDialog({
                    kind: 'saveStep',
                    step,
                    name: output?.name ?? outline.name ?? `${outline.op}-${step + 1}`,
                    parts: output?.steps,
                  })
                }
              >
                Download or copy…
              </Button>
            )}
          </div>
        )}
      </header>
      <div className="inspector-details" aria-busy={outdated}>
        {isWhole && isPicture(shape) && (
          <Section title="Picture">
            <Pictures {...{ shape, values, expected }} isClear={step === null} />
          </Section>
        )}
        {subject.kind === 'clear' ? (
          <ClearValue variable={subject.variable} />
        ) : output || trace?.status === 'done' ? (
          <Values
            parameters={report.parameters}
            output={output}
            isApproximated={report.approximations.some(
              ({ line }) => line <= (outline?.span.line ?? 0),
            )}
            detail={isForeignKey ? null : detail}
            failure={isFailure(answer) ? answer.failure : null}
          />
        ) : (
          <Section title="Values">
            <p className="muted">{whyNoValues(trace)}</p>
          </Section>
        )}
        {encoded && <Encoding variable={encoded} />}
        {children}
        {details && report.parameters && typeof state?.level === 'number' && (
          <Chain parameters={report.parameters} level={state.level} scale={state.scale} />
        )}
        {report.paillier && detail?.coefficients && (
          <OneCiphertext ciphertext={detail.coefficients[0]} />
        )}
        {report.parameters && detail?.coefficients && (
          <OutsideView coefficients={detail.coefficients} prime={report.parameters.primes[0]} />
        )}
      </div>
    </>
  )
}

function whyNoValues(trace: StepTrace | null): string {
  if (!trace) return 'Run the program to see the values. The figures above are predictions.'
  if (trace.status === 'failed') return 'SEAL refused this call, so it has no result.'
  return 'This call did not run: it needs a step that failed, or the run stopped before it.'
}
