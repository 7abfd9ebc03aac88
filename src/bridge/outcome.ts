import { OutOfMemoryError, SealError } from '../engines/seal/errors.ts'
import { error, Refusal, START, type Diagnostic } from '../model/diagnostic.ts'
import type { Step } from '../model/plan.ts'

export type Outcome<T> = { value: T } | { problem: Diagnostic }

export async function outcomeOf<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() }
  } catch (problem) {
    if (problem instanceof Refusal) return { problem: problem.diagnostic }
    if (problem instanceof SealError) return { problem: refusalBySeal(problem.message).diagnostic }
    if (problem instanceof OutOfMemoryError)
      return { problem: error('limit', START, `${problem.message}.`) }
    throw problem
  }
}

export function refusalBySeal(sealMessage: string, step?: Step): Refusal {
  const code = /transparent/.test(sealMessage)
    ? 'transparent'
    : /key/i.test(sealMessage)
      ? 'missing-key'
      : /large/.test(sealMessage)
        ? 'overflow'
        : 'bad-file'
  return new Refusal({
    ...error(code, step?.span ?? START, `SEAL refused ${step?.op ?? 'it'}: ${sealMessage}.`),
    sealMessage,
  })
}
