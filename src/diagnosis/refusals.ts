// What the compiler foresaw, held against what SEAL then did.
import { valueAncestry } from '../analysis/hazards.ts'
import { transparentMessage } from '../analysis/verifier.ts'
import type { Planned } from '../compiler/compile.ts'
import { error, isError, type Diagnostic } from '../model/diagnostic.ts'
import { formatScale } from '../model/figures.ts'
import type { Plan, Step } from '../model/plan.ts'
import type { Verdict } from '../model/results.ts'
import type { Execution } from '../runtime/execution.ts'
import { roundsToZero } from './causes.ts'
import type { JudgedOutput } from './outputs.ts'

/** What the compiler said, with SEAL's own words added. Where SEAL did not refuse, it was wrong. */
export function foreseen(
  { diagnostics, hazards, plan }: Planned,
  execution: Execution,
  verdicts: readonly Verdict[],
  outputs: readonly JudgedOutput[],
): Diagnostic[] {
  const { entries, failures } = execution
  const isHazard = new Set(hazards.values())
  const measured = entries.some((entry) => entry?.traced?.measurement)
  return diagnostics.flatMap((diagnostic) => {
    const { step, span } = diagnostic
    if (isHazard.has(diagnostic)) {
      if (step === undefined || !measured || verdicts[step] === 'unchecked') return [diagnostic]
      if (verdicts[step] === 'right') return []
      return [mayHarm(plan, step, outputs) ? diagnostic : { ...diagnostic, severity: 'warning' }]
    }
    if (step !== undefined && entries[step]) return []
    const refused =
      step === undefined
        ? execution.outputs[plan.outputs.findIndex((output) => output.span === span)]
        : failures.get(step)
    return [typeof refused === 'string' ? { ...diagnostic, sealMessage: refused } : diagnostic]
  })
}

/** Whether a step goes into an output that was not seen to be right. */
export function mayHarm(plan: Plan, step: number, outputs: readonly JudgedOutput[]): boolean {
  const doubted = outputs.flatMap(({ result, decrypted }) =>
    result.verdict === 'right' ? [] : decrypted,
  )
  return valueAncestry(plan, doubted).has(step)
}

const unknownReason = (what: string): string =>
  `SEAL refused ${what} for a reason that Sealpad does not know. Please report this program.`

function refusalOf(plan: Plan, step: Step, sealMessage: string): Diagnostic {
  const { span, load, scale = 1, op } = step
  if (sealMessage.includes('transparent'))
    return error('transparent', span, roundsToZero(plan, step) ?? transparentMessage(plan, step))
  if (load) return error('bad-file', span, `SEAL cannot load "${load.file}".`)
  if (!sealMessage.includes('too large')) return error('internal', span, unknownReason(op))
  const message = `The data times the scale ${formatScale(scale)} is too large for the modulus.`
  return error('overflow', span, message)
}

export function unforeseen(
  { plan, diagnostics, states }: Planned,
  execution: Execution,
): Diagnostic[] {
  const steps = [...execution.failures]
    .filter(([index]) => states[index] && !diagnostics.some(({ step }) => step === index))
    .map(([step, sealMessage]) => ({
      ...refusalOf(plan, plan.steps[step], sealMessage),
      sealMessage,
      step,
    }))
  const outputs = plan.outputs.flatMap(({ name, span }, position) => {
    const sealMessage = execution.outputs[position]
    const known = diagnostics.some((diagnostic) => diagnostic.span === span && isError(diagnostic))
    return typeof sealMessage === 'string' && !known
      ? [{ ...error('internal', span, unknownReason(`to read ${name}`)), sealMessage }]
      : []
  })
  return [...steps, ...outputs]
}
