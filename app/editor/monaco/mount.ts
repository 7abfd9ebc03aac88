import { currentSource } from '../../state/workspace.ts'
import { editorText } from '../positions.ts'
import { token } from '../token.ts'
import { editor, LANGUAGE } from './api.ts'
import { registerLanguage } from './language.ts'
import { registerQuickFixes, showMarks } from './marks.ts'
import { bindSelection } from './selection-binding.ts'
import { bindText } from './text-binding.ts'
import { followTheme } from './theme.ts'
import { showTraceHints } from './trace-hints.ts'

registerLanguage()
registerQuickFixes()
followTheme()

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  ariaLabel: 'Program text',
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontSize: 12.5,
  lineHeight: 22,
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 12,
  padding: { top: 8, bottom: 8 },
  minimap: { enabled: false },
  guides: { indentation: false },
  folding: false,
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlight: 'none',
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  wordBasedSuggestions: 'off',
  // Enter after a name that is already whole ends the line.
  acceptSuggestionOnEnter: 'smart',
  suggest: { showWords: false, snippetsPreventQuickSuggestions: false },
  // Tab moves on to the next control, so the keyboard is never trapped.
  tabFocusMode: true,
}

/** Puts the editor into `host`, and returns how to take it out. */
export function mountEditor(host: HTMLElement): () => void {
  const model = editor.createModel(editorText(currentSource().program), LANGUAGE)
  model.setEOL(editor.EndOfLineSequence.LF)
  model.updateOptions({ tabSize: 2, indentSize: 2 })
  const view = editor.create(host, { ...OPTIONS, model, fontFamily: token('--font-code') })
  // The text goes first: the others read the model when the workspace changes.
  const unbinders = [
    bindText(view, model),
    bindSelection(view, model),
    showMarks(model),
    showTraceHints(view, model),
  ]
  return () => {
    for (const unbind of unbinders) unbind()
    view.dispose()
    model.dispose()
  }
}
