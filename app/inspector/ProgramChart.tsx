import { useMemo, type ReactNode } from 'react'
import { isOp, traitsOf } from '../../src/model/operations.ts'
import type { RunResult } from '../../src/session/protocol.ts'
import { hasScale } from '../parameters/scheme.ts'
import { select } from '../state/view.ts'
import { Term } from '../ui/Term.tsx'
import { formatBits } from './figures.ts'
import { Plot, type PlotData, type Series } from './Plot.tsx'
import { describeStep } from './subjects.ts'

/** A double has no more bits than this to be right. */
const EXACT_BITS = 53

interface Bar {
  step: number
  line: number
  bits: number
  isWrong: boolean
  /** The client has encrypted it anew, after a round trip. */
  isRefreshed: boolean
}

function barsOf({ trace, steps }: RunResult): Bar[] {
  return trace.flatMap(({ noiseBudget, precisionBits, verdict }, step) => {
    const bits = noiseBudget ?? precisionBits
    if (bits === null || steps[step].result !== 'ciphertext') return []
    const { span, op, stage } = steps[step]
    const isRefreshed = stage > 0 && isOp(op) && traitsOf(op).encrypts === true
    return { step, line: span.line, bits, isWrong: verdict === 'wrong', isRefreshed }
  })
}

/** The noise budget or the precision of every ciphertext, in the order of the program. */
export function ProgramChart({ run, step }: { run: RunResult; step: number | null }): ReactNode {
  const bars = useMemo(() => {
    const all = barsOf(run)
    // Paillier's integers lose nothing, and bars of one height would say that they might.
    return run.paillier && all.every(({ bits }) => bits === Infinity) ? [] : all
  }, [run])
  const current = bars.findIndex((bar) => bar.step === step)
  const data = useMemo((): PlotData => {
    const height = ({ bits }: Bar): number => (bits === Infinity ? EXACT_BITS : bits > 0 ? bits : 0)
    const those = (test: (bar: Bar) => boolean): Series['values'] =>
      bars.map((bar) => (test(bar) ? height(bar) : null))
    const series: Series[] = [
      { label: 'calls', values: those(() => true), colour: '--border-strong', mark: 'bars' },
      {
        label: 'selected',
        values: those((bar) => bar.step === step),
        colour: '--accent',
        mark: 'bars',
      },
      {
        label: 'refreshed',
        values: those((bar) => bar.isRefreshed),
        colour: '--right',
        mark: 'dots',
      },
      // A wrong value often has no bits left, and so no bar to colour.
      { label: 'wrong', values: those((bar) => bar.isWrong), colour: '--wrong', mark: 'rings' },
    ]
    const xLabel = (index: number): string => String(bars[index]?.line ?? '')
    // About as wide on the screen however many bars there are, but never over a neighbour.
    const reach = Math.min(0.5, bars.length / 18)
    const band: PlotData['band'] = { ends: [current - reach, current + reach], colour: '--accent' }
    return {
      x: bars.map((_, index) => index),
      series,
      counted: true,
      xLabel,
      ...(current >= 0 && { band }),
    }
  }, [bars, step, current])
  if (bars.length === 0) return null

  const term = hasScale(run.parameters?.scheme) || run.paillier ? 'precision' : 'noise budget'
  const goTo = (index: number): void => select(bars[index].line, bars[index].step)
  const describe = (index: number): string => {
    const bar = bars[index]
    return `${formatBits(bar.bits)}${bar.isWrong ? ', wrong' : ''}${bar.isRefreshed ? ', refreshed by the client' : ''} · line ${bar.line} · ${describeStep(run, bar.step)}`
  }
  const hasRefreshed = bars.some(({ isRefreshed }) => isRefreshed)
  const hasWrong = bars.some(({ isWrong }) => isWrong)
  return (
    <section className="inspector-section program-chart" aria-label="Along the program">
      <h3 className="eyebrow">
        <Term name={term} /> along the program
      </h3>
      <input
        type="range"
        className="visually-hidden"
        aria-label={`The ${term} at each call`}
        max={bars.length - 1}
        value={Math.max(0, current)}
        aria-valuetext={current < 0 ? 'No call is selected' : describe(current)}
        onChange={(event) => goTo(event.target.valueAsNumber)}
      />
      <Plot
        data={data}
        height={92}
        label={`Chart of the ${term}`}
        caption={`Bits after each call, by line.${hasWrong ? ' Rings mark wrong values.' : ''}${hasRefreshed ? ' Dots mark what the client encrypts anew.' : ''}`}
        describe={describe}
        onPick={goTo}
      />
    </section>
  )
}
