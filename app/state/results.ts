import { create } from 'zustand'
import { isError, type Diagnostic } from '../../src/model/diagnostic.ts'
import type { PaillierParameters, Parameters } from '../../src/model/parameters.ts'
import type { Analysis, Progress, RunResult, Source } from '../../src/session/protocol.ts'
import { useWorkspace } from './workspace.ts'

export interface Analyzed {
  source: Source
  analysis: Analysis
}

export interface Ran {
  source: Source
  result: RunResult
  /** Set where the run stopped at a line on purpose. */
  untilLine: number | null
}

interface Results {
  /** The latest analysis. It trails the text by a moment. */
  analyzed: Analyzed | null
  /** The latest run, perhaps of an earlier text. */
  ran: Ran | null
  /** What the running worker is doing; null while it is idle. */
  progress: Progress | null
  /** Whether the program is being compiled. */
  isAnalyzing: boolean
  /** Why the last run or analysis gave no result: it was cancelled, or the worker broke. */
  interruption: string | null
}

export const useResults = create<Results>(() => ({
  analyzed: null,
  ran: null,
  progress: null,
  isAnalyzing: false,
  interruption: null,
}))

export const useAnalysis = (): Analysis | null =>
  useResults(({ analyzed }) => analyzed?.analysis ?? null)

export const useIsPaillier = (): boolean =>
  useResults(({ analyzed }) => analyzed?.analysis.paillier !== undefined)

/** What the program's keys are kept under, whatever the scheme. */
export const keyParametersOf = (
  analysis: Analysis | null,
): Parameters | PaillierParameters | null =>
  analysis?.parameters ?? analysis?.paillier?.parameters ?? null

/** Whether some SEAL calls come from formulas, and so could be written out. */
export const hasManagedSteps = (analysis: Analysis | null): boolean =>
  analysis !== null &&
  !analysis.paillier &&
  analysis.steps.some(({ raw, op }) => !raw && !/^(encode|encrypt|load)/.test(op))

/** The latest run, and whether the text or the files have changed since. */
export function useRun(): { result: RunResult | null; stale: boolean } {
  const source = useWorkspace((workspace) => workspace.source)
  const ran = useResults((results) => results.ran)
  return { result: ran?.result ?? null, stale: ran !== null && ran.source !== source }
}

const NONE: Diagnostic[] = []

/** Only diagnostics whose spans and fixes belong to this very source: the run's, else the analysis's. */
export function diagnosticsOf(source: Source, { ran, analyzed }: Results): Diagnostic[] {
  if (ran?.source === source) return ran.result.diagnostics
  return analyzed?.source === source ? analyzed.analysis.diagnostics : NONE
}

/** What went wrong when this very source was run. There is no code for such a program. */
export function faultInRun(source: Source, { ran }: Results): Diagnostic | undefined {
  return ran?.source === source ? ran.result.diagnostics.find(isError) : undefined
}

export function useDiagnostics(): Diagnostic[] {
  const source = useWorkspace((workspace) => workspace.source)
  return useResults((results) => diagnosticsOf(source, results))
}
