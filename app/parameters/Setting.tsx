import { Pin } from 'lucide-react'
import { useId, useRef, type MouseEvent, type ReactNode } from 'react'
import { editProgram } from '../state/workspace.ts'
import type { TermName } from '../ui/glossary.ts'
import { Term } from '../ui/Term.tsx'
import { withSettings, type Settings } from './settings.ts'

export const change = (settings: Settings): void =>
  editProgram((text) => withSettings(text, settings))

interface Pinning {
  /** Whether the program has a line for the setting. */
  pinned: boolean
  /** The edit that pins or frees it; null while there is no chosen value to pin. */
  toggle: Settings | null
}

interface SettingProps {
  label: string
  term: TermName
  pinning?: Pinning | null
  children: (id: string) => ReactNode
}

/** A label, a control, and the switch between a chosen value and a written one. */
export function Setting({ label, term, pinning, children }: SettingProps): ReactNode {
  const id = useId()
  const wasPinned = useRef<boolean | null>(null)
  // Leaving the field for this button pins what was typed, and the click must not free it again.
  const toggle = ({ detail }: MouseEvent): void => {
    const isPinnedByTyping = detail > 0 && wasPinned.current === false && pinning?.pinned
    if (pinning?.toggle && !isPinnedByTyping) change(pinning.toggle)
  }
  return (
    <div className="setting">
      <label htmlFor={id}>
        <Term name={term}>{label}</Term>
      </label>
      <div className="setting-control">{children(id)}</div>
      {pinning && (
        <button
          type="button"
          className="pin"
          aria-label={`${label} auto`}
          aria-pressed={!pinning.pinned}
          title={
            pinning.pinned
              ? 'Written in the program. Click to have it chosen for you.'
              : 'Chosen for this program. Click to keep this value.'
          }
          disabled={!pinning.toggle}
          onPointerDown={() => (wasPinned.current = pinning.pinned)}
          onClick={toggle}
        >
          {pinning.pinned ? <Pin aria-hidden /> : 'auto'}
        </button>
      )}
    </div>
  )
}
