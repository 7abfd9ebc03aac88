import { attempt, error, Refusal, type Diagnostic } from '../model/diagnostic.ts'
import { contentOf } from './printers/lines.ts'
import { print } from './printers/print.ts'
import type { Subject } from './subject.ts'
import { fileNameOf, type Side, type Target } from './targets.ts'

export interface GeneratedCode {
  ok: true
  fileName: string
  code: string
  /** For each step of the plan, its 1-based lines in `code`. */
  stepLines: number[][]
  /** For each step of the plan, its line in the program. */
  sourceLines: number[]
}

export interface Refused {
  ok: false
  diagnostic: Diagnostic
  /** The targets that can do what this one cannot. */
  able?: Target[]
  /** The file that the target refused. */
  side?: Side
  /** Whether only the single file is refused, and a project would do. */
  needsProject?: true
}

export type Code = GeneratedCode | Refused

/** Why a target cannot write one side, with the targets that can; null if it can. */
export function refusalOf(subject: Subject, target: Target, side: Side): Refused | null {
  const problemOf = (other: Target): Diagnostic | null => {
    if (!subject.targets.includes(other)) {
      const { span, message } = subject.mismatch(other)
      return error('unsupported', span, message)
    }
    const { backend } = subject.assign(other, side, false)
    return attempt(() => backend.check())?.diagnostic ?? null
  }
  const problem = problemOf(target)
  if (!problem) return null
  const able = subject.targets.filter((other) => !problemOf(other))
  const others = able.length > 0 ? ` These targets can: ${able.join(', ')}.` : ''
  return { ok: false, able, side, diagnostic: { ...problem, message: problem.message + others } }
}

/** Gives a Refusal as a value. */
export function orRefused<T>(work: () => T): T | Refused {
  const result = attempt(work)
  return result instanceof Refusal ? { ok: false, diagnostic: result.diagnostic } : result
}

/** The whole program as one runnable file, or the source file of a project's client or server. */
export function emit(subject: Subject, target: Target, side: Side = 'whole'): Code {
  return orRefused((): Code => {
    const refusal = refusalOf(subject, target, side)
    if (refusal) return refusal
    const inProject = side !== 'whole'
    const assignment = subject.assign(target, side, inProject)
    const { backend } = assignment
    const { lines } = print(backend.build().module, backend.printer, inProject)
    const { sourceLines } = subject
    const stepLines = sourceLines.map((): number[] => [])
    lines.forEach(({ steps = [] }, index) => {
      for (const step of new Set(steps.map((one) => assignment.originalOf(one))))
        stepLines[step].push(index + 1)
    })
    return {
      ok: true,
      fileName: fileNameOf(target, side),
      code: contentOf(lines),
      stepLines,
      sourceLines,
    }
  })
}
