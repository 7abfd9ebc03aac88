import type { Analysis, OutputResult, RunResult } from '../../src/session/protocol.ts'
import { figuresOf, previewOf, traceOf } from '../inspector/figures.ts'

export interface Hint {
  line: number
  text: string
  tone: 'plain' | 'right' | 'wrong'
}

/** What to show after each line: measured after a run, else as the verifier predicts it. */
export function hintsOf(report: Analysis | RunResult): Hint[] {
  const hints = new Map<number, Hint>()
  const lineMs = new Map<number, number>()
  report.steps.forEach(({ span: { line } }, step) => {
    lineMs.set(line, (lineMs.get(line) ?? 0) + (traceOf(report, step)?.ms ?? 0))
  })
  for (const { line, steps } of report.variables) {
    const traces = steps.map((step) => traceOf(report, step))
    const step = steps[traces.findIndex((trace) => trace?.verdict === 'wrong')] ?? steps[0]
    // In a loop the last round is shown, unless an earlier one went wrong.
    if (steps.length === 0 || hints.get(line)?.tone === 'wrong') continue
    const trace = traceOf(report, step)
    if (trace?.status === 'failed') {
      hints.set(line, { line, text: '✗ refused by SEAL', tone: 'wrong' })
      continue
    }
    const figures = figuresOf(report, step, lineMs.get(line)).map(({ brief }) => brief)
    const isWrong = trace?.verdict === 'wrong'
    const text = [...(isWrong ? ['✗ wrong'] : []), ...figures].join(' · ')
    if (text) hints.set(line, { line, text, tone: isWrong ? 'wrong' : 'plain' })
    else hints.delete(line)
  }
  const outputs = 'outputs' in report ? report.outputs : []
  for (const line of new Set(outputs.map((output) => output.line))) {
    hints.set(line, outputHint(outputs.filter((output) => output.line === line)))
  }
  return [...hints.values()]
}

function outputHint(outputs: OutputResult[]): Hint {
  const [{ line, values, shape }] = outputs
  const shown = outputs.length === 1 && values ? ` · ${previewOf(values, shape, 4)}` : ''
  const verdicts = outputs.map(({ verdict }) => verdict)
  if (verdicts.includes('wrong')) return { line, text: `✗ wrong${shown}`, tone: 'wrong' }
  if (verdicts.includes('unchecked')) return { line, text: `not checked${shown}`, tone: 'plain' }
  return { line, text: `✓ matches${shown}`, tone: 'right' }
}
