import { useMemo, type ReactNode } from 'react'
import { formatBytes, plural } from '../../src/model/figures.ts'
import { LENGTHS, type Crossover, type Curve } from '../../src/compare/crossover.ts'
import { schemeLabel } from '../../src/compare/schemes.ts'
import { Plot, type PlotData, type Series } from '../inspector/Plot.tsx'
import { formatDuration } from './duration.ts'
import '../inspector/inspector.css'

const FIGURES = {
  ms: { title: 'Time', better: 'faster', format: formatDuration },
  bytes: { title: 'Ciphertext bytes', better: 'smaller', format: formatBytes },
}

export function CrossoverCharts({ crossover }: { crossover: Crossover }): ReactNode {
  return (
    <section className="stack" aria-label="Crossover">
      <div className="compare-charts">
        <Chart crossover={crossover} figure="ms" />
        <Chart crossover={crossover} figure="bytes" />
      </div>
      <p className="muted small">
        By vector length: encrypt, add and decrypt under the parameters above. Dots are measured;
        rings are extrapolated from the last dot. SEAL costs less where it is shaded.
      </p>
    </section>
  )
}

function Chart({
  crossover,
  figure,
}: {
  crossover: Crossover
  figure: keyof typeof FIGURES
}): ReactNode {
  const { title, better, format } = FIGURES[figure]
  const {
    seal,
    paillier,
    [figure]: { length, extrapolated },
  } = crossover
  const data = useMemo((): PlotData => {
    const seriesOf = ({ scheme, points }: Curve, colour: string): Series[] => {
      const those = (wanted: boolean[]): Series['values'] =>
        points.map((point) =>
          wanted.includes(point.extrapolated) ? Math.log10(point[figure]) : null,
        )
      const label = schemeLabel(scheme)
      return [
        { label, colour, mark: 'line', values: those([true, false]) },
        { label, colour, mark: 'dots', values: those([false]) },
        { label, colour, mark: 'rings', values: those([true]) },
      ]
    }
    const at = length === null ? null : Math.log2(length)
    return {
      x: LENGTHS.map(Math.log2),
      series: [...seriesOf(seal, '--accent'), ...seriesOf(paillier, '--warning')],
      counted: true,
      xLabel: (power) => (power < 10 ? String(2 ** power) : `${2 ** (power - 10)}k`),
      yLabel: (power) => (Number.isInteger(power) ? format(10 ** power) : ''),
      ...(at !== null && { band: { ends: [at, LENGTHS.length - 0.5], colour: '--accent' } }),
    }
  }, [seal, paillier, figure, length, format])

  const name = schemeLabel(seal.scheme)
  const finding =
    length === null
      ? `Paillier is ${better} at every length.`
      : length === 1
        ? `${name} is ${better} from the first value.`
        : `${name} is ${better} from ${plural(length, 'value')}${extrapolated ? ' (extrapolated)' : ''}.`
  const describe = (index: number): string =>
    `${LENGTHS[index]}: ${[seal, paillier]
      .map(
        ({ scheme, points }) =>
          `${schemeLabel(scheme)} ${points[index].extrapolated ? '≈ ' : ''}${format(points[index][figure])}`,
      )
      .join(', ')}`
  const legend = data.series
    .filter(({ mark }) => mark === 'line')
    .map(({ label, colour }) => (
      <span key={label} className="plot-key">
        <i style={{ color: `var(${colour})` }} />
        {label}
      </span>
    ))
  return (
    <div>
      <h3 className="eyebrow">{title}</h3>
      <p>{finding}</p>
      <Plot
        data={data}
        height={170}
        label={`${title} by vector length`}
        caption={legend}
        describe={describe}
      />
    </div>
  )
}
