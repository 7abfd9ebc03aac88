import { compile, type Compiled } from '../compiler/compile.ts'
import { roundsToZero } from '../diagnosis/causes.ts'
import { isError, type Diagnostic, type Fix } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { CALL_EDITS, scaleMistakes } from './call-edits.ts'
import { CallSite } from './call-site.ts'
import { withClientFix } from './client/client-fix.ts'
import type { Draft } from './client/draft.ts'
import { sealDraft } from './client/seal-draft.ts'
import { lineEdits } from './line-edits.ts'
import { computesTheSame } from './meaning.ts'
import { fitParameters, PARAMETER_CODES } from './parameters.ts'

// Each fix compiles the program several times, and mending the first errors changes the later ones.
const MOST_FIXED = 4
// How many more edits one fix may make on its own line, and on other lines with the same mistake.
const FOLLOW_UPS = 3
const MOST_ALIKE = 24

/** The diagnostics, with a fix where one exists, and otherwise with what stands in its way. */
export function withFixes(
  compiled: Compiled,
  diagnostics: Diagnostic[],
  reader: FileReader,
): Diagnostic[] {
  const fixer = new Fixer(reader)
  const onServer = diagnostics.map((diagnostic, position) => {
    const worthFixing =
      isError(diagnostic) ||
      !['insecure-parameters', 'unsupported', 'missing-key'].includes(diagnostic.code)
    if (position >= MOST_FIXED || !worthFixing) return diagnostic
    const mended = fixer.mendAllAlike(compiled, diagnostic)
    return mended ? { ...diagnostic, fix: mended } : diagnostic
  })
  const drafter = (text: string): Draft | null => sealDraft(compile(text, reader))
  return withClientFix(onServer, sealDraft(compiled), drafter).map((diagnostic, position) => {
    const isStuck = position < MOST_FIXED && isError(diagnostic) && !diagnostic.fix
    const obstacle =
      isStuck && diagnostic.code !== 'too-deep' && fixer.obstacle(compiled, diagnostic)
    return obstacle
      ? { ...diagnostic, message: `${diagnostic.message} No fix is offered. ${obstacle}` }
      : diagnostic
  })
}

interface Mended extends Fix {
  compiled: Compiled
}

/** Lines are counted from the end, since a fix only ever inserts them above the one it mends. */
function linesBelow({ program }: Compiled, { span }: Diagnostic): number {
  return program.text.slice(span.start).split(/\r\n?|\n/).length
}

/** How well the parameters are expected to hold a program; the last two bits of precision are free. */
function prospects(compiled: Compiled): number {
  if (!compiled.plan) return -Infinity
  const { capacity, precision } = compiled.schedule
  return (capacity.bits < 0 ? -8 : 0) + Math.max(-1000, Math.min(-2, Math.ceil(precision.bits)))
}

const lowerFirst = (text: string): string => text[0].toLowerCase() + text.slice(1)

class Fixer {
  private readonly reader: FileReader
  private readonly refits = new Map<Compiled, ReturnType<typeof fitParameters>>()

  constructor(reader: FileReader) {
    this.reader = reader
  }

  private refit(
    compiled: Compiled,
    { code, step, isOfData }: Diagnostic,
  ): ReturnType<typeof fitParameters> | null {
    if (isOfData) return null
    const tooLong =
      code === 'out-of-range' &&
      compiled.plan?.steps.some(({ data }, i) => data && !compiled.states[i])
    const vanishes =
      code === 'transparent' &&
      compiled.plan &&
      step !== undefined &&
      roundsToZero(compiled.plan, compiled.plan.steps[step])
    if (!PARAMETER_CODES.includes(code) && !tooLong && !vanishes) return null
    if (!this.refits.has(compiled))
      this.refits.set(
        compiled,
        fitParameters(compiled, this.reader, code === 'insecure-parameters' ? 'secure' : 'mend'),
      )
    return this.refits.get(compiled)!
  }

  obstacle(compiled: Compiled, diagnostic: Diagnostic): string | null {
    const outcome = compiled.settings && this.refit(compiled, diagnostic)
    return outcome && 'failure' in outcome ? outcome.failure : null
  }

  /** One fix for this mistake and for the same one further down. */
  mendAllAlike(compiled: Compiled, diagnostic: Diagnostic): Fix | null {
    const first = this.mend(compiled, diagnostic, FOLLOW_UPS)
    if (!first) return null
    let [latest, alike] = [first, 0]
    for (
      ;
      alike < MOST_ALIKE && diagnostic.step !== undefined && diagnostic === compiled.diagnostics[0];
      alike++
    ) {
      const next = latest.compiled.diagnostics[0]
      const further =
        next?.code === diagnostic.code &&
        next.step !== undefined &&
        this.mend(latest.compiled, next, FOLLOW_UPS)
      if (!further) break
      latest = further
    }
    return {
      title: alike > 0 ? `${first.title}, and mend ${alike} more like it` : first.title,
      program: latest.program,
    }
  }

  private candidates(compiled: Compiled, diagnostic: Diagnostic): Fix[] {
    const { code, step } = diagnostic
    const lines = lineEdits(compiled, diagnostic)
    if (!compiled.plan || step === undefined) return lines
    const site = CallSite.of(compiled, step)
    const overwrites = [
      'precision-lost',
      'overflow',
      'transparent',
      'scale-out-of-bounds',
      'chain-exhausted',
    ].includes(code)
      ? scaleMistakes(compiled, step)
      : []
    return [...lines, ...((site && CALL_EDITS[code]?.(site, compiled, step)) ?? []), ...overwrites]
  }

  /** The most promising edit that clears the line of errors, or else other parameters. */
  private mend(compiled: Compiled, diagnostic: Diagnostic, followUps: number): Mended | null {
    let best: Mended | null = null
    for (const candidate of this.candidates(compiled, diagnostic)) {
      const mended = this.follow(compiled, diagnostic, candidate, followUps)
      if (mended && (!best || prospects(mended.compiled) > prospects(best.compiled))) best = mended
      if (best && prospects(best.compiled) >= -2) break
    }
    if (best) return best
    const outcome = this.refit(compiled, diagnostic)
    return outcome && 'program' in outcome
      ? { ...outcome, compiled: compile(outcome.program, this.reader) }
      : null
  }

  /** Tries an edit, and mends what it then brings to light on the same line. */
  private follow(
    compiled: Compiled,
    diagnostic: Diagnostic,
    edit: Fix,
    followUps: number,
  ): Mended | null {
    if (edit.program === compiled.program.text) return null
    const after = compile(edit.program, this.reader)
    const isFatal = (it: Diagnostic): boolean =>
      isError(it) && ['syntax', 'type', 'unknown-name', 'unsupported'].includes(it.code)
    if (
      after.diagnostics.filter(isFatal).length >=
      Math.max(1, compiled.diagnostics.filter(isFatal).length)
    ) {
      // A misspelt name hides the errors in what it names.
      if (!diagnostic.suggestion) return null
    }
    if (!computesTheSame(compiled, after)) return null

    const place = linesBelow(compiled, diagnostic)
    const known = compiled.diagnostics.filter(
      (it) => it !== diagnostic && it.span !== diagnostic.span,
    )
    const isNew = (it: Diagnostic): boolean =>
      !known.some(
        (old) => old.code === it.code && linesBelow(compiled, old) === linesBelow(after, it),
      )
    const remaining = after.diagnostics.find(
      (it) => isError(it) && linesBelow(after, it) >= place && isNew(it),
    )
    if (!remaining || diagnostic.suggestion) return { ...edit, compiled: after }
    if (followUps === 0 || remaining.message === diagnostic.message) return null
    const next = this.mend(after, remaining, followUps - 1)
    if (!next) return null
    const finishes = remaining.code === diagnostic.code && !next.title.startsWith('Use')
    return {
      ...next,
      title: finishes ? edit.title : `${edit.title}, then ${lowerFirst(next.title)}`,
    }
  }
}
