/** A stretch of the program text: UTF-16 offsets, end excluded, and the 1-based line of its start. */
export interface Span {
  start: number
  end: number
  line: number
}

export const CODES = [
  'syntax',
  'unknown-name',
  'type',
  'unsupported',
  'out-of-range',
  'invalid-parameters',
  'insecure-parameters',
  'batching-unavailable',
  'keyswitching-unavailable',
  'missing-key',
  'wrong-key',
  'level-mismatch',
  'scale-mismatch',
  'scale-out-of-bounds',
  'chain-exhausted',
  'not-relinearized',
  'ntt-form',
  'transparent',
  'noise-exhausted',
  'overflow',
  'precision-lost',
  'too-deep',
  'unguarded',
  'bad-file',
  'wrong-parameters',
  'limit',
  'internal',
] as const
export type Code = (typeof CODES)[number]

export interface Fix {
  title: string
  /** The whole text, fixed. */
  program: string
  /** Set where it moves work to the client, which then sees what the title says. */
  client?: true
  /** What a request would take, where that helps to choose. */
  cost?: string
}

export interface Diagnostic {
  code: Code
  severity: 'error' | 'warning'
  span: Span
  message: string
  /** SEAL's own words, where it threw. */
  sealMessage?: string
  /** The plan step at fault, where there is one. */
  step?: number
  /** Set where the data is the cause, so that other parameters would change nothing. */
  isOfData?: true
  /** Text that is likely meant in place of the span. */
  suggestion?: string
  fix?: Fix
  /** Where either side could do the work: the fix that gives it to the client. */
  otherFix?: Fix
}

export const START: Span = { start: 0, end: 0, line: 1 }

export function error(code: Code, span: Span, message: string): Diagnostic {
  return { code, severity: 'error', span, message }
}

export function warning(code: Code, span: Span, message: string): Diagnostic {
  return { code, severity: 'warning', span, message }
}

export const isError = ({ severity }: Diagnostic): boolean => severity === 'error'

/** Carries a diagnostic out of a deep recursion, up to the pass that reports it as a value. */
export class Refusal extends Error {
  readonly diagnostic: Diagnostic

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.message)
    this.diagnostic = diagnostic
  }
}

export function refuse(code: Code, span: Span, message: string, suggestion?: string): never {
  throw new Refusal({ ...error(code, span, message), ...(suggestion && { suggestion }) })
}

/** Runs `pass`, and gives the diagnostic in place of its result if it refuses. */
export function attempt<T>(pass: () => T): T | Refusal {
  try {
    return pass()
  } catch (problem) {
    if (problem instanceof Refusal) return problem
    throw problem
  }
}

/** Errors first, then by line; the rounds of a loop give one diagnostic for each place and code. */
export function inOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const seen = new Set<string>()
  const byCause = (a: Diagnostic, b: Diagnostic): number =>
    a.step !== undefined && b.step !== undefined ? a.step - b.step : a.span.line - b.span.line
  return diagnostics
    .toSorted((a, b) => Number(isError(b)) - Number(isError(a)) || byCause(a, b))
    .filter(({ code, span, message }) => {
      const keys = [`${code} ${span.start} ${span.end}`, `${span.line} ${message}`]
      return keys.every((key) => !seen.has(key)) && keys.map((key) => seen.add(key))
    })
}
