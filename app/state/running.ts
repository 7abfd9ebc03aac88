import { isError } from '../../src/model/diagnostic.ts'
import type { Analysis, RunOptions, RunResult, Source } from '../../src/session/protocol.ts'
import { analyst, analyze } from '../worker/analyst.ts'
import { CANCELLED, isFailure } from '../worker/connection.ts'
import { holdsLastRun, run } from '../worker/runner.ts'
import { useResults } from './results.ts'
import { currentSource, useWorkspace } from './workspace.ts'

/** A run that is estimated to take longer waits for the Run button. */
const QUICK_RUN_MS = 1500
const MODEST_RUN_BYTES = 512 * 2 ** 20
const SETTLE_MS = 60
/** Taking in the results of so many characters holds the page up, so they wait for a pause in typing. */
const [LONG_PROGRAM, LONG_SETTLE_MS] = [10_000, 400]

let runsUnderWay = 0
/** The source of the whole run that was asked for last, until it ends. */
let runningAll: Source | null = null
let runAgain = false
let closings = 0

export async function runProgram(options: RunOptions = {}): Promise<void> {
  const source = currentSource()
  useResults.setState({ interruption: null })
  const closingsBefore = closings
  runsUnderWay++
  runningAll = options.untilLine === undefined ? source : null
  const result = await run(source, options)
  if (--runsUnderWay === 0) runningAll = null
  // The run of a workspace that was closed meanwhile is of no more interest.
  if (closings !== closingsBefore) return runIfQuick()
  if (isFailure(result)) {
    runAgain = false
    const cancelled = 'Cancelled. The keys made so far are kept.'
    useResults.setState({ interruption: result === CANCELLED ? cancelled : result.failure })
    return
  }
  useResults.setState({ ran: { source, result, untilLine: options.untilLine ?? null } })
  if (source === currentSource()) useResults.setState({ analyzed: { source, analysis: result } })
  if (runAgain) runIfQuick()
}

export const isCostly = ({ estimate }: Analysis): boolean =>
  estimate.ms > QUICK_RUN_MS || estimate.bytes > MODEST_RUN_BYTES

export function isWorthRunningUnasked(analysis: Analysis): boolean {
  // A half-typed line would replace the last results with none.
  const isHalfTyped = analysis.diagnostics.some(
    (found) => found.code === 'syntax' && isError(found),
  )
  return !isCostly(analysis) && !isHalfTyped
}

function runIfQuick(): void {
  runAgain = runsUnderWay > 0
  const { analyzed, ran } = useResults.getState()
  const source = currentSource()
  if (runAgain || analyzed?.source !== source || ran?.source === source) return
  if (isWorthRunningUnasked(analyzed.analysis)) void runProgram()
}

async function analyzeLatest(): Promise<void> {
  if (useResults.getState().isAnalyzing) return analyst.abandonIfSlow()
  const source: Source = currentSource()
  useResults.setState({ isAnalyzing: true })
  const analysis = await analyze(source)
  useResults.setState({ isAnalyzing: false })
  if (source !== currentSource()) return analyzeLatest()
  if (isFailure(analysis)) return useResults.setState({ interruption: analysis.failure })
  // A run of the same text knows all that the analysis does, and more.
  const { ran } = useResults.getState()
  const best = ran?.source === source ? ran.result : analysis
  useResults.setState({ analyzed: { source, analysis: best }, interruption: null })
  runIfQuick()
}

/** The analysis of the program as it stands, also just after an edit. Null if the worker failed. */
export async function currentAnalysis(): Promise<Analysis | null> {
  const source = currentSource()
  const { analyzed } = useResults.getState()
  if (analyzed?.source === source) return analyzed.analysis
  const analysis = await analyze(source)
  if (source !== currentSource()) return currentAnalysis()
  if (isFailure(analysis)) return null
  if (useResults.getState().analyzed?.source !== source)
    useResults.setState({ analyzed: { source, analysis } })
  return analysis
}

/** Keeps the analysis, and the results of quick programs, in step with the workspace. */
export function followEdits(): void {
  let timer: ReturnType<typeof setTimeout> | undefined
  useWorkspace.subscribe(({ source }, previous) => {
    if (source === previous.source) return
    clearTimeout(timer)
    const isLong = source.program.length > LONG_PROGRAM
    const later = (work: () => void, ms: number): void => void (timer = setTimeout(work, ms))
    const analyzeNow = (): void => void analyzeLatest()
    // A run that has begun brings its own analysis, and a second worker starting up would slow it.
    const settled = (): void =>
      runningAll === source ? later(analyzeNow, LONG_SETTLE_MS) : analyzeNow()
    later(settled, isLong ? LONG_SETTLE_MS : SETTLE_MS)
  })
}

/** For another workspace: nothing that was found out about this one applies to it. */
export function clearResults(): void {
  closings++
  useResults.setState({ analyzed: null, ran: null, interruption: null })
}

/** For a change that the text does not show, such as new keys. */
export function outdateRun(): void {
  useResults.setState(({ ran }) => ({ ran: ran && { ...ran, source: { ...ran.source } } }))
  runIfQuick()
}

/** The result for the program as it stands, up to a line at least; null if that run was cut short. */
export async function runUpTo(line: number): Promise<RunResult | null> {
  const usable = (): RunResult | null => {
    const { ran } = useResults.getState()
    const reaches = ran?.source === currentSource() && (ran.untilLine ?? line) >= line
    return reaches && holdsLastRun() ? ran.result : null
  }
  if (!usable()) await runProgram({ untilLine: line })
  return usable()
}

/** What the Run button does. A second press encrypts anew, since reusing all would do nothing. */
export async function runAll(): Promise<void> {
  if (runningAll === currentSource()) return
  const { ran } = useResults.getState()
  return runProgram({ fresh: ran?.source === currentSource() && ran.untilLine === null })
}
