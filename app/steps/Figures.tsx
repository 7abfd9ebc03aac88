import type { ReactNode } from 'react'
import { formatBytes, formatScale } from '../../src/model/figures.ts'
import { topLevel, type Parameters } from '../../src/model/parameters.ts'
import type { State } from '../../src/model/plan.ts'
import type { Shape } from '../../src/model/values.ts'
import { hasScale } from '../parameters/scheme.ts'
import { useIsPaillier } from '../state/results.ts'
import { Term } from '../ui/Term.tsx'
import type { Measures } from './facts.ts'

const MOST_DOTS = 5

const formatMs = (ms: number): string => ms.toFixed(ms < 10 ? 1 : 0)

export function FigureHeadings({ scaled }: { scaled: boolean }): ReactNode {
  const paillier = useIsPaillier()
  return (
    <div className="figures" data-paillier={paillier}>
      <span className="figure-shape">shape</span>
      <span className="figure-level">
        <Term name="level" />
      </span>
      <span className="figure-size">
        <Term name="size" />
      </span>
      {scaled && (
        <span className="figure-scale">
          <Term name="scale" />
        </span>
      )}
      <span className="figure-bits">
        {scaled || paillier ? <Term name="precision" /> : <Term name="noise budget">budget</Term>}
      </span>
      <span className="figure-bytes">
        <Term name="bytes" />
      </span>
      <span className="figure-ms">
        <Term name="time">ms</Term>
      </span>
    </div>
  )
}

interface FiguresProps {
  parameters: Parameters | null
  /** From the verifier, for a step that has not run as it stands. */
  predicted: State | null
  measures: Measures | null
  stale: boolean
  shape?: Shape
}

export function Figures({
  parameters,
  predicted,
  measures,
  stale,
  shape,
}: FiguresProps): ReactNode {
  const state = (!stale && measures?.state) || predicted
  const scaled = hasScale(parameters?.scheme)
  const paillier = useIsPaillier()
  const { bits = null, bytes = null, ms = null } = measures ?? {}
  return (
    <div className="figures" data-stale={stale} data-paillier={paillier}>
      <Figure name="shape" label="shape">
        {shape && (shape.join(' × ') || '1')}
      </Figure>
      <Figure name="level" label="level">
        {parameters && state?.level != null && (
          <Level level={state.level} top={topLevel(parameters)} />
        )}
      </Figure>
      <Figure name="size" label="size">
        {state && state.size > 1 && state.size}
      </Figure>
      {scaled && (
        <Figure name="scale" label="scale">
          {state?.level != null && <Scale scale={state.scale} />}
        </Figure>
      )}
      <Figure name="bits" label={scaled || paillier ? 'precision' : 'noise budget'}>
        {bits !== null && (bits === Infinity ? 'exact' : `${Math.max(0, Math.floor(bits))} bits`)}
      </Figure>
      <Figure name="bytes" label="bytes">
        {bytes !== null && formatBytes(bytes)}
      </Figure>
      <Figure name="ms" label="milliseconds">
        {ms !== null && formatMs(ms)}
      </Figure>
    </div>
  )
}

function Figure(props: { name: string; label: string; children: ReactNode }): ReactNode {
  return (
    <span className={`figure-${props.name}`}>
      {props.children && <span className="visually-hidden">{props.label} </span>}
      {props.children}
    </span>
  )
}

function Level({ level, top }: { level: number; top: number }): ReactNode {
  return (
    <>
      <span className="level-gauge" data-dense={top >= MOST_DOTS} aria-hidden>
        {Array.from({ length: top + 1 }, (_, index) => (
          <i key={index} data-left={index <= level} />
        ))}
      </span>
      {level}
    </>
  )
}

function Scale({ scale }: { scale: number }): ReactNode {
  const bits = Math.log2(scale)
  return (
    <span title={formatScale(scale)}>
      {Number.isInteger(bits) ? '' : '≈'}2<sup>{Math.round(bits)}</sup>
    </span>
  )
}
