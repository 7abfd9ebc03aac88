import { useWorkspace } from '../../state/workspace.ts'
import { hintsOf, type Hint } from '../hints.ts'
import { editor, Range } from './api.ts'
import { followReports } from './report.ts'

/** Hints line up in a column, except after lines longer than this. */
const WIDEST_ALIGNED = 34
/** Only lines this near to the top one in view get hints: thousands would slow every keystroke. */
const REACH = 80

interface Shown extends Hint {
  /** The line that it describes, as it read then. */
  content: string
  stale: boolean
}

/** Writes the trace after each line. After an edit the hints fade, and ticks go, until a new run. */
export function showTraceHints(
  view: editor.IStandaloneCodeEditor,
  model: editor.ITextModel,
): () => void {
  const [gaps, texts] = [view.createDecorationsCollection(), view.createDecorationsCollection()]
  /** Those of the text as it stands, for every line. */
  let all: Hint[] = []
  let shown: Shown[] = []
  let drawn = { from: 0, to: 0 }

  function draw(hints: Shown[]): void {
    shown = hints
    const column = hints.reduce(
      (widest, { content: { length } }) =>
        length > WIDEST_ALIGNED ? widest : Math.max(widest, length),
      0,
    )
    const gap = ({ content }: Shown): string =>
      '\u00a0'.repeat(Math.max(0, column - content.length) + 2)
    gaps.set(hints.map((hint) => afterLine(hint, gap(hint), null)))
    texts.set(
      hints.map((hint) =>
        afterLine(hint, hint.text, `trace-hint trace-hint-${hint.stale ? 'stale' : hint.tone}`),
      ),
    )
  }

  const topLine = (): number => view.getVisibleRanges().at(0)?.startLineNumber ?? 1

  /** Draws the hints of the lines around those in view, where `kept` has none. */
  function drawNearby(kept: Shown[]): void {
    drawn = { from: topLine() - REACH, to: topLine() + 2 * REACH }
    const isNear = ({ line }: Hint): boolean => line >= drawn.from && line <= drawn.to
    const taken = new Set(kept.map(({ line }) => line))
    const fresh = all
      .filter((hint) => isNear(hint) && !taken.has(hint.line))
      .map((hint) => ({ ...hint, content: model.getLineContent(hint.line), stale: false }))
    const near = kept.filter(isNear)
    if (fresh.length > 0 || near.length !== shown.length) draw([...near, ...fresh])
  }

  const scrolling = view.onDidScrollChange(() => {
    if (Math.abs(topLine() - REACH - drawn.from) > REACH / 2) drawNearby(shown)
  })
  const stopFading = useWorkspace.subscribe(({ source }, previous) => {
    if (source === previous.source) return
    all = []
    const ranges = texts.getRanges()
    const kept = shown
      .map((hint, index) => ({ ...hint, line: ranges[index].startLineNumber, stale: true }))
      .filter(
        ({ line, content, tone }) => tone === 'plain' && model.getLineContent(line) === content,
      )
    // Monaco moves decorations by itself.
    if (kept.length === shown.length && shown.every(({ stale }) => stale)) shown = kept
    else draw(kept)
  })
  const stopFollowing = followReports((report) => {
    all = hintsOf(report)
    // Predictions only fill the gaps, so that hints do not flicker between a keystroke and its run.
    drawNearby('trace' in report ? [] : shown)
  })
  return () => {
    scrolling.dispose()
    stopFading()
    stopFollowing()
  }
}

function afterLine(
  { line, content }: Shown,
  text: string,
  className: string | null,
): editor.IModelDeltaDecoration {
  return {
    range: new Range(line, 1, line, content.length + 1),
    options: {
      stickiness: editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
      after: {
        content: text,
        inlineClassName: className,
        inlineClassNameAffectsLetterSpacing: true,
        cursorStops: editor.InjectedTextCursorStops.None,
      },
    },
  }
}
