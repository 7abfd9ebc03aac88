import { useMemo, useState, type ReactNode } from 'react'
import { plural } from '../../src/model/figures.ts'
import type { Parameters } from '../../src/model/parameters.ts'
import { isInOrder } from '../../src/model/placement.ts'
import type { OutputResult, StepDetail } from '../../src/session/protocol.ts'
import { hasScale } from '../parameters/scheme.ts'
import { useSealDetails } from '../state/seal-details.ts'
import { formatError } from './figures.ts'
import { Section } from './Section.tsx'
import { SlotMap } from './SlotMap.tsx'
import { SlotPlot } from './SlotPlot.tsx'
import { SlotRows } from './SlotRows.tsx'
import { compareHeld, compareSlots, type Comparison } from './slots.ts'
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
  const layout = detail?.layout
  // The slots of a scalar or a vector that lie in order say it all.
  const isLaidOut = useMemo(
    () => !!layout && (layout.shape.length > 1 || !isInOrder([layout.placement], 0)),
    [layout],
  )
  const hasPadding =
    detail !== null && (detail.length < total || isLaidOut) && (output?.steps.length ?? 1) === 1
  const showsAll = wantsAll && hasPadding
  const shape = showsAll ? null : (output?.shape ?? (isLaidOut ? layout?.shape : null) ?? null)
  const comparison = useMemo(() => {
    if (output && !showsAll) return compareSlots(output.values, output.expected)
    if (!detail) return null
    const { decrypted, expected, length } = detail
    if (detail.layout && isLaidOut && !showsAll)
      return compareHeld(decrypted, expected, detail.layout.placement)
    return compareSlots(decrypted, expected, showsAll ? total : length)
  }, [output, detail, isLaidOut, showsAll, total])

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
              heading={isPolynomial ? 'power' : !parameters || shape ? 'index' : 'slot'}
              shape={shape}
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
      {layout && isLaidOut && <SlotMap layout={layout} slotCount={total} />}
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
        at {comparison.indices?.[slot] ?? slot}
      </button>
      .
    </p>
  )
}
