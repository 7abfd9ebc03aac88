import { useMemo, useState, type ReactNode } from 'react'
import { plural } from '../../src/model/figures.ts'
import type { Parameters } from '../../src/model/parameters.ts'
import type { OutputResult, StepDetail } from '../../src/session/protocol.ts'
import { hasScale } from '../parameters/scheme.ts'
import { useSealDetails } from '../state/seal-details.ts'
import { formatError } from './figures.ts'
import { Section } from './Section.tsx'
import { SlotPlot } from './SlotPlot.tsx'
import { SlotRows } from './SlotRows.tsx'
import { compareSlots, type Comparison } from './slots.ts'
import { SlotTable } from './SlotTable.tsx'

interface ValuesProps {
  parameters: Parameters | null
  output: OutputResult | null
  detail: StepDetail | null
  /** A polynomial may have stood in for a function on the way to this step. */
  isApproximated: boolean
  /** Why there is no detail. */
  failure: string | null
}

/** Expected beside decrypted: an output's own values, or a step's slots. */
export function Values(props: ValuesProps): ReactNode {
  const { parameters, output, detail, isApproximated, failure } = props
  const details = useSealDetails()
  const [wantsAll, setWantsAll] = useState(false)
  const [focus, setFocus] = useState<{ slot: number } | null>(null)
  const total = (detail?.decrypted ?? detail?.expected)?.length ?? 0
  const hasPadding = detail !== null && detail.length < total && (output?.steps.length ?? 1) === 1
  const showsAll = wantsAll && hasPadding
  const comparison = useMemo(() => {
    if (output && !showsAll) return compareSlots(output.values, output.expected)
    return (
      detail && compareSlots(detail.decrypted, detail.expected, showsAll ? total : detail.length)
    )
  }, [output, detail, showsAll, total])

  const first = (output?.values ?? detail?.decrypted ?? detail?.expected)?.[0]
  const isExact = parameters ? !hasScale(parameters.scheme) : typeof first === 'bigint'
  const isPolynomial = detail?.reading === 'coefficients'
  const noun = isPolynomial ? 'coefficient' : 'slot'
  const hasRows = isExact && !isPolynomial && total === parameters?.degree
  const note = output ? output.note : (detail?.note ?? failure)
  const toggle = hasPadding && (
    <label className="row small muted">
      <input type="checkbox" checked={wantsAll} onChange={() => setWantsAll(!wantsAll)} />
      All {plural(total, noun)}
    </label>
  )
  const goTo = (slot: number): void => setFocus({ slot })

  return (
    <>
      <Section title="Values" aside={toggle}>
        {note && <p className="muted">{note}</p>}
        {!comparison && !note && <p className="muted inspector-waiting">Decrypting…</p>}
        {comparison && comparison.count > 0 && (
          <>
            <SlotTable
              comparison={comparison}
              heading={
                isPolynomial ? 'power' : !parameters || (output && !showsAll) ? 'index' : 'slot'
              }
              shape={output && !showsAll ? output.shape : null}
              isExact={isExact}
              focus={focus}
            />
            <Summary comparison={comparison} isExact={isExact} onGoTo={goTo} />
            {isApproximated && (!output || showsAll) && (
              <p className="muted small">
                A step is compared with the polynomials that stand in for functions. An output is
                compared with the functions themselves.
              </p>
            )}
            {comparison.count > 1 && <SlotPlot comparison={comparison} onPick={goTo} />}
          </>
        )}
      </Section>
      {details && hasRows && detail?.decrypted && <SlotRows slots={detail.decrypted} />}
    </>
  )
}

interface SummaryProps {
  comparison: Comparison
  isExact: boolean
  onGoTo: (slot: number) => void
}

function Summary({ comparison, isExact, onGoTo }: SummaryProps): ReactNode {
  const { errors, worst, differing, count } = comparison
  if (!errors) return null
  if (worst === null)
    return <p className="muted small">No difference in {plural(count, 'value')}.</p>
  const slot = isExact ? errors.findIndex((error) => error > 0) : worst
  return (
    <p className="muted small">
      {isExact
        ? `Differences in ${differing} of ${plural(count, 'value')}, the first `
        : `Largest error ${formatError(errors[worst])}, `}
      <button type="button" className="inspector-link" onClick={() => onGoTo(slot)}>
        at {slot}
      </button>
      .
    </p>
  )
}
