import { useEffect, type ReactNode } from 'react'
import { goTo, useRoute } from '../shell/address.ts'
import { Button } from '../ui/Button.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import './benchmarks.css'
import { loadSuites, useBenchmarks } from './state.ts'
import { SuiteView } from './SuiteView.tsx'

export function BenchmarksPage(): ReactNode {
  const suites = useBenchmarks((state) => state.suites)
  const problem = useBenchmarks((state) => state.problem)
  const [named] = useRoute().rest
  useEffect(() => void loadSuites(), [])

  if (problem) {
    return (
      <div className="empty" role="alert">
        <p>{problem}</p>
        <Button onClick={() => void loadSuites()}>Try again</Button>
      </div>
    )
  }
  if (suites.length === 0) return <p className="empty">Loading…</p>
  return (
    <div className="benchmarks">
      <Tabs
        label="Suite"
        value={(suites.find(({ id }) => id === named) ?? suites[0]).id}
        onChange={(id) => goTo('benchmarks', id)}
        tabs={suites.map((suite) => ({
          value: suite.id,
          label: suite.title,
          content: <SuiteView suite={suite} />,
        }))}
      />
    </div>
  )
}
