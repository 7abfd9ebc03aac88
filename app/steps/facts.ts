import type { Diagnostic } from '../../src/model/diagnostic.ts'
import type { State } from '../../src/model/plan.ts'
import type { Analysis, Source, StepTrace, Variable } from '../../src/session/protocol.ts'
import { syntaxOf } from '../state/workspace.ts'
import { rowOnLine, rowsOf } from './rows.ts'

/** What an analysis or a run says about one row. */
export interface RowFacts {
  /** The SEAL calls behind the row, as indices of plan steps. */
  steps: number[]
  /** Its value; in a loop, that of the last round. */
  variable: Variable | null
  diagnostics: Diagnostic[]
}

export interface Facts {
  /** By row id, so that an unchanged line keeps its figures while others are edited. */
  rows: Map<string, RowFacts>
  /** Those about the settings or the program as a whole. */
  elsewhere: Diagnostic[]
}

const gathered = new WeakMap<Analysis, Facts>()

export function factsOf(source: Source, analysis: Analysis): Facts {
  const facts = gathered.get(analysis) ?? gather(source, analysis)
  gathered.set(analysis, facts)
  return facts
}

function gather(source: Source, { steps, variables, diagnostics }: Analysis): Facts {
  const rows = rowsOf(syntaxOf(source))
  const facts: Facts = { rows: new Map(), elsewhere: [] }
  for (const { id } of rows) facts.rows.set(id, { steps: [], variable: null, diagnostics: [] })
  const on = (line: number): RowFacts | undefined => facts.rows.get(rowOnLine(rows, line)?.id ?? '')

  steps.forEach(({ span }, index) => on(span.line)?.steps.push(index))
  for (const variable of variables) {
    const row = on(variable.line)
    if (row) row.variable = variable
  }
  for (const diagnostic of diagnostics) {
    const list = on(diagnostic.span.line)?.diagnostics ?? facts.elsewhere
    list.push(diagnostic)
  }
  return facts
}

/** The columns of the step list. */
export interface Measures {
  status: StepTrace['status']
  wrong: boolean
  state: State | null
  /** The noise budget, or the precision under CKKS. */
  bits: number | null
  bytes: number | null
  ms: number | null
}

/** `calls` count towards the time; `results` hold the value, and the worst of them is shown. */
export function measure(trace: StepTrace[], calls: number[], results: number[]): Measures {
  const done = calls.map((step) => trace[step]).filter(({ status }) => status === 'done')
  const held = results.map((step) => trace[step]).filter(({ status }) => status === 'done')
  const bits = held.flatMap((step) => step.noiseBudget ?? step.precisionBits ?? [])
  const bytes = held.flatMap((step) => step.bytes ?? [])
  const failed = calls.some((step) => trace[step].status === 'failed')
  return {
    status: failed ? 'failed' : done.length < calls.length ? 'skipped' : 'done',
    wrong: held.some(({ verdict }) => verdict === 'wrong'),
    state: held[0]?.state ?? null,
    bits: bits.length > 0 ? Math.min(...bits) : null,
    bytes: bytes.length > 0 ? bytes.reduce((a, b) => a + b) : null,
    ms: done.length > 0 ? done.reduce((total, { ms }) => total + ms, 0) : null,
  }
}

export const resultSteps = ({ steps, variable }: RowFacts): number[] =>
  variable ? variable.steps : steps.slice(-1)
