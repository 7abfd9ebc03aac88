import { create } from 'zustand'
import type { Source } from '../../src/session/protocol.ts'
import { useWorkspace } from './workspace.ts'

export interface Notice {
  text: string
  tone: 'done' | 'problem'
  /** Whether it is still true of the program and its files. */
  holds?: (source: Source) => boolean
}

export const useNotice = create<{ notice: Notice | null }>(() => ({ notice: null }))

/** A short confirmation fades by itself; a problem stays until it is dismissed. */
export function notify(text: string, tone: Notice['tone'] = 'done'): void {
  useNotice.setState({ notice: { text, tone } })
}

/** A problem that goes from the screen when the user has mended it. */
export function notifyWhile(text: string, holds: Notice['holds']): void {
  useNotice.setState({ notice: { text, tone: 'problem', holds } })
}

useWorkspace.subscribe(({ source }) => {
  if (useNotice.getState().notice?.holds?.(source) === false) useNotice.setState({ notice: null })
})
