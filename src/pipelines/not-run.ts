import type { StepTrace } from '../model/results.ts'

export const NOT_RUN: StepTrace = {
  status: 'skipped',
  state: null,
  verdict: 'unchecked',
  noiseBudget: null,
  precisionBits: null,
  bytes: null,
  ms: 0,
  preview: null,
}
