import { allStatements, type Program, type Statement } from '../../src/language/syntax.ts'
import { unnamedStepNamer } from '../../src/model/step-names.ts'
import type { Analysis, OutputResult, RunResult, Variable } from '../../src/session/protocol.ts'
import { traceOf } from './figures.ts'

/** One thing on a line that can be inspected. */
export type Subject =
  | { kind: 'step'; step: number }
  /** It has a verdict of its own: another key set may decrypt it. */
  | { kind: 'output'; output: OutputResult; step: number | null }
  | { kind: 'clear'; variable: Variable; step: null }

/** The innermost statement that covers a line. */
export function statementAt({ statements, text }: Program, line: number): Statement | null {
  const statement = allStatements(statements).findLast(({ span }) => span.line <= line)
  if (!statement) return null
  const { span } = statement
  const lineEnds = text.slice(span.start, span.end).match(/\r\n?|\n/g)?.length ?? 0
  return line <= span.line + lineEnds ? statement : null
}

/** Everything on a statement, and the one that stands for it: its first fault, else its result. */
export function subjectsOf(
  report: Analysis | RunResult,
  { span }: Statement,
): { subjects: Subject[]; main: number } {
  const outputs = 'outputs' in report ? report.outputs.filter(({ line }) => line === span.line) : []
  const variables = report.variables.filter(({ line }) => line === span.line)
  const steps = new Set(variables.flatMap((variable) => variable.steps))
  report.steps.forEach(({ span: { start } }, step) => {
    if (start >= span.start && start < span.end) steps.add(step)
  })
  const subjects: Subject[] = [
    ...[...steps].sort((a, b) => a - b).map((step): Subject => ({ kind: 'step', step })),
    ...outputs.map((output): Subject => ({
      kind: 'output',
      output,
      step: output.steps[0] ?? null,
    })),
  ]
  const last = variables.at(-1)
  if (last?.steps.length === 0) subjects.push({ kind: 'clear', variable: last, step: null })

  const results = new Set(variables.flatMap((variable) => variable.steps))
  const faulty = subjects.findIndex((subject) => {
    if (subject.kind !== 'step')
      return subject.kind === 'output' && subject.output.verdict === 'wrong'
    const trace = traceOf(report, subject.step)
    return trace?.status === 'failed' || (trace?.verdict === 'wrong' && results.has(subject.step))
  })
  const result = subjects.findIndex(({ step }) => step === last?.steps[0])
  return { subjects, main: [faulty, result].find((index) => index >= 0) ?? subjects.length - 1 }
}

/** With nothing selected: the first error, else the first output, else the last value. */
export function defaultLine(report: Analysis | RunResult): number | null {
  const fault = report.diagnostics.find(
    ({ severity, step }) => severity === 'error' && step !== undefined,
  )
  const output = 'outputs' in report ? report.outputs.at(0) : undefined
  return fault?.span.line ?? output?.line ?? report.variables.at(-1)?.line ?? null
}

const namers = new WeakMap<Analysis, (step: number) => string>()

/** Such as "x2 = relinearize(t4)": a result without a name goes by its number in the plan. */
export function describeStep(analysis: Analysis, index: number): string {
  const { steps, variables } = analysis
  const unnamed = namers.get(analysis) ?? unnamedStepNamer(variables.map(({ name }) => name))
  namers.set(analysis, unnamed)
  const nameOf = (step: number): string => steps[step].name ?? unnamed(step)
  const { op, operands, integer } = steps[index]
  const written = operands.map(nameOf)
  if (integer !== undefined) written.push(String(integer))
  if (op === 'setScale' || (written.length === 0 && op !== 'encryptZero')) written.push('…')
  return `${nameOf(index)} = ${op}(${written.join(', ')})`
}
