import { isPressed } from '../commands/chords.ts'
import { COMMANDS } from '../commands/table.ts'
import { receiveFiles, receivePaste } from '../files/program-file.ts'
import { closeDialog, useDialog } from '../state/dialogs.ts'
import { isOnPage } from './address.ts'

const isWithin = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null

const isInDialog = (event: Event): boolean =>
  useDialog.getState().request !== null || isWithin(event, '[role=dialog]')

/** A field undoes its own typing, and the text view calls `undo` itself. */
const isInText = (event: Event): boolean =>
  isWithin(event, 'input:not([type=checkbox]), textarea, .monaco-editor')

/** A value that the program has taken over is undone there, and the field follows. */
const isTyping = (event: KeyboardEvent): boolean =>
  isInText(event) && !((event.ctrlKey || event.metaKey) && isWithin(event, '[data-committed=true]'))

function runShortcut(event: KeyboardEvent): void {
  // Filling in a form from the browser's memory sends events with no key.
  if (!event.key || event.defaultPrevented) return
  const command = Object.values(COMMANDS).find(({ keys }) =>
    keys?.some((chord) => isPressed(chord, event)),
  )
  if (!command || (command.yieldsToText && isTyping(event))) return
  if (command === COMMANDS.palette && useDialog.getState().request?.kind === 'palette')
    closeDialog()
  else if (isInDialog(event) || (isOnPage() && !command.anywhere)) return
  else void command.run()
  event.preventDefault()
  event.stopPropagation()
}

export function handleShortcuts(): void {
  addEventListener('keydown', runShortcut)
  // The editor has meanings of its own for some of these keys, so it must not see them first.
  addEventListener('keydown', (event) => isWithin(event, '.monaco-editor') && runShortcut(event), {
    capture: true,
  })
}

function takesFiles(event: Event): boolean {
  const open = useDialog.getState().request?.kind
  return !isOnPage() && (open === 'upload' || open === 'model' || !isInDialog(event))
}

/** Left to itself, the browser would open a dropped file in place of this page. */
export function handleDroppedFiles(): void {
  const isOurs = ({ dataTransfer, target }: DragEvent): boolean =>
    dataTransfer?.types.includes('Files') === true &&
    !(target instanceof HTMLInputElement && target.type === 'file')
  addEventListener('dragover', (event) => {
    if (!isOurs(event)) return
    event.preventDefault()
    if (event.dataTransfer && !takesFiles(event)) event.dataTransfer.dropEffect = 'none'
  })
  addEventListener('drop', (event) => {
    if (!isOurs(event)) return
    event.preventDefault()
    if (takesFiles(event)) void receiveFiles([...(event.dataTransfer?.files ?? [])])
  })
  addEventListener('paste', (event) => {
    if (!event.clipboardData || isInText(event) || !takesFiles(event)) return
    event.preventDefault()
    void receivePaste(event.clipboardData)
  })
}

/** The browser's Back button can lead to a page while a dialog about the program is open. */
export function closeDialogsOnLeaving(): void {
  addEventListener('hashchange', () => isOnPage() && closeDialog())
}
