import { ChevronDown, Download, Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  csvHeader,
  csvRow,
  isMeasured,
  toJson,
  toReport,
} from '../../src/labs/benchmarks/report.ts'
import type { FailedRow, Measurement, RowName } from '../../src/labs/benchmarks/run.ts'
import { rowKey, rowsOf } from '../../src/labs/benchmarks/selection.ts'
import type { Outline } from '../../src/labs/benchmarks/suite.ts'
import { plural } from '../../src/model/figures.ts'
import { Button } from '../ui/Button.tsx'
import { download } from '../ui/download.ts'
import { Choice } from '../ui/Field.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { thisMachine } from './machine.ts'
import { changeSheet, keysOf, runPicked, useBenchmarks, type Running } from './state.ts'

const STAGES = { preparing: 'Preparing', timing: 'Timing', checking: 'Checking' }

function exportResults(
  suite: Outline,
  results: (Measurement | FailedRow)[],
  format: 'csv' | 'json',
): void {
  const machine = thisMachine()
  const text =
    format === 'json'
      ? toJson(toReport(suite, results, machine))
      : csvHeader(suite) + results.map((result) => csvRow(suite, result, machine)).join('')
  download(`benchmark-${suite.id}.${format}`, text)
}

export function Controls({ suite }: { suite: Outline }): ReactNode {
  const { picked, results, ending } = useBenchmarks(({ sheets }) => sheets[suite.id])
  const quick = useBenchmarks((state) => state.quick)
  const running = useBenchmarks((state) => state.running)
  const rows = rowsOf(suite)
  const inOrder = rows.flatMap((row) => results.get(rowKey(row)) ?? [])
  const faults = inOrder.filter(
    (result) => !isMeasured(result) || result.verdict === 'wrong',
  ).length
  const pickOnly = (chosen: RowName[]): void =>
    changeSheet(suite.id, () => ({ picked: keysOf(chosen) }))
  return (
    <div className="suite-controls">
      <Button
        variant="primary"
        icon={Play}
        disabled={running !== null || picked.size === 0}
        onClick={() => void runPicked(suite)}
      >
        Run {plural(picked.size, 'row')}
      </Button>
      <Menu
        align="start"
        trigger={
          <Button>
            Pick
            <ChevronDown aria-hidden />
          </Button>
        }
      >
        <MenuItem onSelect={() => pickOnly(rowsOf(suite, true))}>The quick rows</MenuItem>
        <MenuItem onSelect={() => pickOnly(rows)}>All rows</MenuItem>
        <MenuItem
          onSelect={() =>
            pickOnly(rows.filter((row) => picked.has(rowKey(row)) && !results.has(rowKey(row))))
          }
        >
          The picked rows without a result
        </MenuItem>
        <MenuItem onSelect={() => pickOnly([])}>None</MenuItem>
      </Menu>
      <Choice
        label="Timing"
        value={quick ? 'quick' : 'thorough'}
        options={{ quick: 'Quick', thorough: 'Thorough' }}
        onChange={(effort) => useBenchmarks.setState({ quick: effort === 'quick' })}
      />
      <div className="row suite-status">
        {running ? (
          <Progress running={running} isHere={running.suite === suite.id} />
        ) : (
          <output className="muted" aria-label="Benchmark status">
            {ending}
            {faults > 0 && <span className="problem"> {plural(faults, 'row')} went wrong.</span>}
          </output>
        )}
      </div>
      <div className="row">
        {(['csv', 'json'] as const).map((format) => (
          <Button
            key={format}
            icon={Download}
            aria-label={`Export ${format.toUpperCase()}`}
            disabled={inOrder.length === 0}
            onClick={() => exportResults(suite, inOrder, format)}
          >
            {format.toUpperCase()}
          </Button>
        ))}
      </div>
    </div>
  )
}

function Progress({ running, isHere }: { running: Running; isHere: boolean }): ReactNode {
  const { done, total, current, cancel } = running
  const activity = current
    ? `${STAGES[current.stage]} ${current.row.operation}, ${current.row.parameters}`
    : 'Starting'
  return (
    <>
      <Button
        variant="danger"
        icon={Square}
        title="Stop at once; results are kept"
        onClick={cancel}
      >
        Cancel
      </Button>
      <div className="row activity muted">
        <progress aria-label="Rows measured" value={done} max={total} />
        <span className="clip">
          {done} of {total} · {isHere ? activity : 'Another suite is running'}
        </span>
      </div>
    </>
  )
}
