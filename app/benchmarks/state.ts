// Kept outside the page, so that a run goes on and its results stay while the sandbox is shown.
import { create } from 'zustand'
import type { FailedRow, Measurement, RowName, RunEvent } from '../../src/labs/benchmarks/run.ts'
import { rowKey, rowsOf } from '../../src/labs/benchmarks/selection.ts'
import type { Outline } from '../../src/labs/benchmarks/suite.ts'
import { plural } from '../../src/model/figures.ts'
import { loadOutlines, measure } from './worker.ts'

export type Results = ReadonlyMap<string, Measurement | FailedRow>

/** One suite's share of the state. Rows go by their `rowKey`. */
export interface Sheet {
  picked: ReadonlySet<string>
  results: Results
  /** How the last run ended. */
  ending: string
}

export interface Running {
  suite: string
  done: number
  total: number
  current: Extract<RunEvent, { event: 'start' }> | null
  cancel: () => void
}

interface Benchmarks {
  suites: Outline[]
  /** Why the suites could not be loaded. */
  problem: string | null
  sheets: Record<string, Sheet>
  quick: boolean
  running: Running | null
}

export const useBenchmarks = create<Benchmarks>(() => ({
  suites: [],
  problem: null,
  sheets: {},
  quick: true,
  running: null,
}))

const messageOf = (problem: unknown): string =>
  problem instanceof Error ? problem.message : String(problem)

export const keysOf = (rows: RowName[]): Set<string> => new Set(rows.map(rowKey))

export async function loadSuites(): Promise<void> {
  if (useBenchmarks.getState().suites.length > 0) return
  try {
    const suites = await loadOutlines()
    const sheets = suites.map((suite): [string, Sheet] => [
      suite.id,
      { picked: keysOf(rowsOf(suite, true)), results: new Map(), ending: '' },
    ])
    useBenchmarks.setState((state) =>
      state.suites.length > 0 ? {} : { suites, sheets: Object.fromEntries(sheets), problem: null },
    )
  } catch (problem) {
    useBenchmarks.setState({ problem: messageOf(problem) })
  }
}

export function changeSheet(suite: string, change: (sheet: Sheet) => Partial<Sheet>): void {
  useBenchmarks.setState(({ sheets }) => ({
    sheets: { ...sheets, [suite]: { ...sheets[suite], ...change(sheets[suite]) } },
  }))
}

export function pick(suite: string, keys: string[], isPicked: boolean): void {
  changeSheet(suite, (sheet) => {
    const picked = new Set(sheet.picked)
    for (const key of keys) picked[isPicked ? 'add' : 'delete'](key)
    return { picked }
  })
}

export async function runPicked(suite: Outline): Promise<void> {
  const { sheets, quick, running } = useBenchmarks.getState()
  if (running) return
  const rows = rowsOf(suite).filter((row) => sheets[suite.id].picked.has(rowKey(row)))
  const cancellation = new AbortController()
  let done = 0
  const show = (current: Running['current']): void =>
    useBenchmarks.setState({
      running: {
        suite: suite.id,
        done,
        total: rows.length,
        current,
        cancel: () => cancellation.abort(),
      },
    })
  const follow = (event: RunEvent): void => {
    if (event.event === 'start') return show(event)
    done++
    changeSheet(suite.id, ({ results }) => ({
      results: new Map(results).set(rowKey(event.result), event.result),
    }))
  }

  show(null)
  let ending = `Ran ${plural(rows.length, 'row')}.`
  try {
    await measure({ suite: suite.id, rows, quick }, follow, cancellation.signal)
  } catch (problem) {
    const progress = `after ${done} of ${plural(rows.length, 'row')}`
    ending = cancellation.signal.aborted
      ? `Cancelled ${progress}.`
      : `Stopped ${progress}. ${messageOf(problem)}`
  }
  changeSheet(suite.id, () => ({ ending }))
  useBenchmarks.setState({ running: null })
}
