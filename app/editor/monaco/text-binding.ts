import { lineEndOf } from '../../../src/language/edits.ts'
import { currentSource, editProgram, redo, undo, useWorkspace } from '../../state/workspace.ts'
import { editorText, smallestEdit } from '../positions.ts'
import { editor, KeyCode, KeyMod, Range } from './api.ts'

/** Keeps the editor and the workspace the same. The workspace's undo stack replaces Monaco's. */
export function bindText(view: editor.IStandaloneCodeEditor, model: editor.ITextModel): () => void {
  let isCopying = false
  const copying = (copy: () => void): void => {
    if (isCopying) return
    isCopying = true
    try {
      copy()
    } finally {
      isCopying = false
    }
  }

  model.onDidChangeContent(() =>
    copying(() => {
      const text = model.getValue().replaceAll('\n', lineEndOf(currentSource().program))
      editProgram(text, { typing: true })
    }),
  )

  const { CtrlCmd, Shift } = KeyMod
  const history = [
    { label: 'Undo', run: undo, keybindings: [CtrlCmd | KeyCode.KeyZ] },
    {
      label: 'Redo',
      run: redo,
      keybindings: [CtrlCmd | Shift | KeyCode.KeyZ, CtrlCmd | KeyCode.KeyY],
    },
  ]
  const actions = history.map((action) =>
    view.addAction({
      ...action,
      id: `sealpad.${action.label}`,
      keybindingContext: 'editorTextFocus',
    }),
  )

  const unsubscribe = useWorkspace.subscribe(({ source }, previous) => {
    if (source.program === previous.source.program) return
    copying(() => {
      const { start, end, text } = smallestEdit(model.getValue(), editorText(source.program))
      const range = Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end))
      model.applyEdits([{ range, text }])
      if (!view.hasTextFocus()) return
      const cursor = model.getPositionAt(start + text.length)
      view.setPosition(cursor)
      view.revealPositionInCenterIfOutsideViewport(cursor)
    })
  })
  return () => {
    unsubscribe()
    for (const action of actions) action.dispose()
  }
}
