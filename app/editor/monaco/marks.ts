import type { Diagnostic, Fix } from '../../../src/model/diagnostic.ts'
import { applyFix } from '../../diagnostics/apply.ts'
import { currentSource, useWorkspace } from '../../state/workspace.ts'
import { Positions } from '../positions.ts'
import { editor, LANGUAGE, languages, MarkerSeverity, Range } from './api.ts'
import { currentReport, followReports } from './report.ts'

const APPLY_FIX = 'sealpad.applyFix'
const MOST_MARKS = 500

function markOf(diagnostic: Diagnostic, positions: Positions): editor.IMarkerData {
  const { code, severity, span, message, sealMessage } = diagnostic
  const range = Range.fromPositions(positions.at(span.start), positions.at(span.end))
  return {
    ...range.toJSON(),
    code,
    message: sealMessage ? `${message}\nSEAL: ${sealMessage}` : message,
    severity: severity === 'error' ? MarkerSeverity.Error : MarkerSeverity.Warning,
  }
}

/** Underlines the diagnostics. Old marks move with the text until new ones arrive. */
export function showMarks(model: editor.ITextModel): () => void {
  return followReports(({ diagnostics }) => {
    const positions = new Positions(currentSource().program)
    const marks = diagnostics.slice(0, MOST_MARKS).map((found) => markOf(found, positions))
    editor.setModelMarkers(model, LANGUAGE, marks)
  })
}

export function registerQuickFixes(): void {
  // A fix is a whole text, so one offered for an earlier text would undo what was typed since.
  const offered = new Set<Fix>()
  useWorkspace.subscribe(() => offered.clear())
  editor.registerCommand(APPLY_FIX, (_, fix: Fix) => offered.has(fix) && applyFix(fix))
  languages.registerCodeActionProvider(LANGUAGE, {
    provideCodeActions(_, { startLineNumber, endLineNumber }) {
      const positions = new Positions(currentSource().program)
      const actions = (currentReport()?.diagnostics ?? []).flatMap((diagnostic) => {
        const mark = markOf(diagnostic, positions)
        if (mark.startLineNumber > endLineNumber || mark.endLineNumber < startLineNumber) return []
        return [diagnostic.fix, diagnostic.otherFix].flatMap((fix) => {
          if (!fix) return []
          offered.add(fix)
          const command = { id: APPLY_FIX, title: fix.title, arguments: [fix] }
          return { title: fix.title, kind: 'quickfix', diagnostics: [mark], command }
        })
      })
      return { actions, dispose() {} }
    },
  })
}
