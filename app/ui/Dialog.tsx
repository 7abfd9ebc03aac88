import { X } from 'lucide-react'
import { Dialog as Primitive } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import { IconButton } from './Button.tsx'

interface DialogProps {
  title: string
  onClose: () => void
  wide?: boolean
  children: ReactNode
}

let lastOpener: Element | null = null

/** A menu or another dialog will be gone when this one closes, so what opened that counts. */
function findOpener(): Element | null {
  const focused = document.activeElement
  const menu = focused?.closest('[role=menu]')
  if (menu) lastOpener = document.getElementById(menu.getAttribute('aria-labelledby') ?? '')
  else if (focused !== document.body && !focused?.closest('[role=dialog]')) lastOpener = focused
  return lastOpener
}

/** Open for as long as it is rendered. Focus returns to where it was. */
export function Dialog({ title, onClose, wide = false, children }: DialogProps): ReactNode {
  const [opener] = useState(findOpener)
  const restoreFocus = (event: Event): void => {
    event.preventDefault()
    const focusIsLost = document.activeElement === document.body
    if (focusIsLost && opener instanceof HTMLElement) opener.focus()
  }
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        {/* The second half of a double click on the opener lands here, and must not close it. */}
        <Primitive.Overlay
          className="dialog-backdrop"
          onMouseDown={(event) => (event.detail > 1 ? event.preventDefault() : onClose())}
        />
        <Primitive.Content
          className="floating dialog"
          data-wide={wide}
          aria-describedby={undefined}
          onEscapeKeyDown={leaveEscapeToField}
          onPointerDownOutside={(event) => event.preventDefault()}
          onOpenAutoFocus={focusFirst}
          onCloseAutoFocus={restoreFocus}
        >
          <header>
            <Primitive.Title>{title}</Primitive.Title>
          </header>
          <div className="dialog-body stack">{children}</div>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="dialog-actions">{children}</div>
}

/** A control marked `data-first-focus` comes before the first one in the dialog. */
function focusFirst(event: Event): void {
  const first = (event.target as HTMLElement).querySelector<HTMLElement>('[data-first-focus]')
  if (!first) return
  event.preventDefault()
  first.focus()
}

/** Escape in a field marked `data-takes-escape` ends the editing, and not the dialog. */
function leaveEscapeToField(event: KeyboardEvent): void {
  if (event.target instanceof Element && event.target.matches('[data-takes-escape]')) {
    event.preventDefault()
  }
}
