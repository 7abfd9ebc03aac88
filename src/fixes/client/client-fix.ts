// The fix that hands the client what the server cannot do. It is always offered and never taken
// unasked, since the client then sees more than the outputs.
import type { Node } from '../../model/circuit.ts'
import { isError, type Diagnostic, type Fix, type Span } from '../../model/diagnostic.ts'
import { disclosure } from './disclosure.ts'
import { roundsOf, type Draft, type Drafter } from './draft.ts'
import { moved, REACHES } from './moves.ts'
import { withBounds } from './ranges.ts'
import { refreshedTexts } from './refreshes.ts'
import { isAt } from './split-line.ts'

// Each draft is a whole compilation.
const MOST_DRAFTS = 32

const isCostly = ({ kind, holds }: Node): boolean =>
  holds !== 'data' && (kind === 'approximate' || kind === 'compare')

/** Whether client lines might mend a diagnostic. */
function isForClient({ circuit: { nodes } }: Draft, diagnostic: Diagnostic): boolean {
  const { code, span } = diagnostic
  const here = nodes.filter((node) => isAt(node.span, span))
  if (code === 'unguarded' || diagnostic.isOfData) return here.some(isCostly)
  if (code === 'out-of-range')
    return here.some((node) => isCostly(node) || node.operands.some((at) => nodes[at].clientOnly))
  return isError(diagnostic) && (code === 'too-deep' || code === 'unsupported')
}

class Search {
  isRefresh = true
  private left = MOST_DRAFTS
  private readonly first: Draft
  private readonly drafter: Drafter

  constructor(first: Draft, drafter: Drafter) {
    this.first = first
    this.drafter = drafter
  }

  private open(draft: Draft): Diagnostic[] {
    return draft.diagnostics.filter((diagnostic) => isForClient(draft, diagnostic))
  }

  /** Null for an edit that changes nothing, or brings an error that client lines cannot mend. */
  private drafted(from: Draft, text: string): Draft | null {
    const draft = text !== from.program.text && this.left-- > 0 && this.drafter(text)
    if (!draft) return null
    const isOld = ({ message }: Diagnostic): boolean =>
      this.first.diagnostics.some((old) => old.message === message)
    const others = draft.diagnostics.filter((one) => isError(one) && !isForClient(draft, one))
    return others.every(isOld) ? draft : null
  }

  /** Of the ways to move these operations, the one with the fewest rounds, and then the least work. */
  private move(draft: Draft, spans: Span[]): Draft | null {
    const texts = new Set(REACHES.map((reach) => moved(draft, spans, reach)))
    let best: Draft | null = null
    for (const text of texts) {
      const found = this.drafted(draft, text)
      if (found && (!best || roundsOf(found) < roundsOf(best))) best = found
      if (best && roundsOf(best) <= roundsOf(draft)) break
    }
    if (best) this.isRefresh = false
    return best
  }

  /** For depth that no one operation is to blame for. A polynomial costs far more than its round. */
  private shallower(draft: Draft): Draft | null {
    const holds = (found: Draft | null): boolean => !!found && this.open(found).length === 0
    const costly = draft.circuit.nodes.filter(isCostly).map(({ span }) => span)
    if (costly.length > 0) {
      const last = this.move(draft, costly.slice(-1))
      const isFree = last && holds(last) && roundsOf(last) <= roundsOf(draft)
      const all = isFree ? last : this.move(draft, costly)
      if (all) return all
    }
    for (const text of refreshedTexts(draft)) {
      const found = this.drafted(draft, text)
      if (holds(found)) return found
    }
    return null
  }

  /** `inGaps` are the steps that only a run finds fault with. */
  run(inGaps: Span[]): Draft | null {
    let draft = inGaps.length > 0 ? this.move(this.first, inGaps) : this.first
    while (draft) {
      const open = this.open(draft)
      if (open.length === 0) return draft
      const spans = open.map(({ span }) => span)
      const isTooDeep: boolean =
        open.some(({ code }) => code === 'too-deep') && draft.cost() === null
      draft =
        this.drafted(draft, withBounds(draft)) ??
        (isTooDeep ? this.shallower(draft) : null) ??
        this.move(draft, spans)
    }
    return null
  }
}

/** One edit for all the diagnostics that are for the client. Null if it cannot clear them all. */
function clientFix(draft: Draft, mended: Diagnostic[], drafter: Drafter): Fix | null {
  const search = new Search(draft, drafter)
  const found = search.run(mended.filter(({ isOfData }) => isOfData).map(({ span }) => span))
  if (!found || found === draft) return null
  const what = search.isRefresh ? 'Refresh' : 'Compute this'
  const cost = found.cost()
  return {
    title: `${what} on the client, ${disclosure(draft, found)}`,
    program: found.program.text,
    client: true,
    ...(cost && { cost }),
  }
}

/** The diagnostics, each with the client's fix if it has no other, and otherwise as a second choice. */
export function withClientFix(
  diagnostics: Diagnostic[],
  draft: Draft | null,
  drafter: Drafter,
): Diagnostic[] {
  const mended = diagnostics.filter(
    (one) => draft && isForClient(draft, one) && one.step === undefined,
  )
  const fix = draft && mended.length > 0 && clientFix(draft, mended, drafter)
  if (!fix) return diagnostics
  return diagnostics.map((diagnostic) => {
    if (!mended.includes(diagnostic)) return diagnostic
    if (!diagnostic.fix) return { ...diagnostic, fix }
    const cost = drafter(diagnostic.fix.program)?.cost()
    return { ...diagnostic, fix: { ...diagnostic.fix, ...(cost && { cost }) }, otherFix: fix }
  })
}
