/** Modifiers and a `KeyboardEvent.key`, joined by `+`. `Mod` is Ctrl or ⌘. */
export type Chord = string

type Press = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>

const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent)

const CAPS: Record<string, string> = {
  Mod: isApple ? '⌘' : 'Ctrl',
  Alt: isApple ? '⌥' : 'Alt',
  ArrowUp: '↑',
  ArrowDown: '↓',
}

/** As the keys are labelled on this machine. */
export const capsOf = (chord: Chord): string[] => chord.split('+').map((key) => CAPS[key] ?? key)

export const labelOf = (chord: Chord): string => capsOf(chord).join('+')

export function isPressed(chord: Chord, press: Press): boolean {
  const parts = chord.split('+')
  const key = parts[parts.length - 1]
  // Whether a sign takes Shift depends on the keyboard's layout.
  const isSign = /^\W$/.test(key)
  return (
    key.toLowerCase() === press.key.toLowerCase() &&
    parts.includes('Mod') === (press.ctrlKey || press.metaKey) &&
    parts.includes('Alt') === press.altKey &&
    (isSign || parts.includes('Shift') === press.shiftKey)
  )
}
