import { statementAt } from '../../inspector/subjects.ts'
import { inspect, select, useView } from '../../state/view.ts'
import { currentSource, syntaxOf } from '../../state/workspace.ts'
import { Range, type editor } from './api.ts'

/** The first line of the statement that covers a line, which is how the other views name it. */
const statementLine = (line: number): number =>
  statementAt(syntaxOf(currentSource()), line)?.span.line ?? line

/** The cursor selects a step for the other views, and their selection shows here. */
export function bindSelection(
  view: editor.IStandaloneCodeEditor,
  model: editor.ITextModel,
): () => void {
  const highlight = view.createDecorationsCollection()

  function show(): void {
    const line = useView.getState().selection?.line
    if (line === undefined || line > model.getLineCount()) return highlight.clear()
    const options = {
      isWholeLine: true,
      className: 'selected-statement',
      marginClassName: 'selected-statement selected-statement-margin',
    }
    highlight.set([{ range: new Range(line, 1, line, 1), options }])
    if (statementLine(view.getPosition()?.lineNumber ?? 0) === line) return
    view.setPosition({ lineNumber: line, column: 1 })
    view.revealLineInCenterIfOutsideViewport(line)
  }

  view.onDidChangeCursorPosition(({ position, source }) => {
    if (source !== 'api' && view.hasTextFocus()) select(statementLine(position.lineNumber))
  })
  view.onMouseUp(({ target: { element, position } }) => {
    const isHintClick = element?.classList.contains('trace-hint') && view.getSelection()?.isEmpty()
    if (position && isHintClick) inspect(statementLine(position.lineNumber))
  })
  show()
  return useView.subscribe(({ selection }, previous) => selection !== previous.selection && show())
}
