import { useMemo, useState, type ReactNode } from 'react'
import type { Outline } from '../../src/labs/benchmarks/suite.ts'
import { Choice } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import { Chart } from './Chart.tsx'
import { chartData, cutNames, type Cut } from './chart-data.ts'
import { FIGURE_LOOKS, figuresOf, type Figure } from './figures.ts'
import type { Results } from './state.ts'

const CUTS: Record<Cut['by'], string> = {
  operation: 'One operation',
  parameters: 'One set of parameters',
}

export function ChartPanel({ suite, results }: { suite: Outline; results: Results }): ReactNode {
  const [figure, setFigure] = useState<Figure>('microseconds')
  const [by, setBy] = useState<Cut['by']>('operation')
  const [wanted, setWanted] = useState({ operation: 'encrypt', parameters: '' })
  const { all, names, name, data } = useMemo(() => {
    const figures = figuresOf(suite, results)
    const columns = figures.find((other) => other.figure === figure) ?? figures[0]
    const offered = cutNames(suite, results, columns, by)
    const chosen = offered.includes(wanted[by]) ? wanted[by] : offered[0]
    return {
      all: figures,
      names: offered,
      name: chosen,
      data: chartData(suite, results, columns, { by, name: chosen }),
    }
  }, [suite, results, figure, by, wanted])

  return (
    <section className="stack chart-panel" aria-label="Chart">
      <div className="chart-choices">
        <Choice label="What the chart compares" value={by} options={CUTS} onChange={setBy} />
        <Select
          aria-label={by === 'operation' ? 'Charted operation' : 'Charted parameters'}
          value={name}
          options={names}
          onChange={(chosen) => setWanted({ ...wanted, [by]: chosen })}
        />
        {all.length > 1 && (
          <Select
            aria-label="Figure"
            value={data.figure}
            options={all.map((other) => ({
              value: other.figure,
              label: FIGURE_LOOKS[other.figure].title,
            }))}
            onChange={setFigure}
          />
        )}
      </div>
      <Chart data={data} label={`${FIGURE_LOOKS[data.figure].title}: ${name}`} />
    </section>
  )
}
