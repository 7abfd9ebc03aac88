import type { ReactNode } from 'react'
import { findings } from '../../src/labs/benchmarks/findings.ts'
import { describeMachine, isMeasured } from '../../src/labs/benchmarks/report.ts'
import type { Outline } from '../../src/labs/benchmarks/suite.ts'
import { ChartPanel } from './ChartPanel.tsx'
import { Controls } from './Controls.tsx'
import { thisMachine } from './machine.ts'
import { ResultTable } from './ResultTable.tsx'
import { useBenchmarks } from './state.ts'

export function SuiteView({ suite }: { suite: Outline }): ReactNode {
  const { picked, results } = useBenchmarks(({ sheets }) => sheets[suite.id])
  const found = findings(suite.id, [...results.values()].filter(isMeasured))
  return (
    <div className="suite">
      <div className="stack suite-about">
        <p>{suite.summary}</p>
        <dl className="small">
          <dt>This machine</dt>
          <dd>{describeMachine(thisMachine())}</dd>
          <dt>Published</dt>
          <dd>
            {suite.credit} Times do not carry from one machine to another; errors, sizes and the
            order of the winners should.
          </dd>
        </dl>
      </div>
      <Controls suite={suite} />
      {found.length > 0 && (
        <ul className="note suite-findings" aria-label="Findings on this machine">
          {found.map((finding) => (
            <li key={finding}>{finding}</li>
          ))}
        </ul>
      )}
      <ChartPanel suite={suite} results={results} />
      <ResultTable suite={suite} picked={picked} results={results} />
    </div>
  )
}
