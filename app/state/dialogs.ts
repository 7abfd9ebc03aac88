import { create } from 'zustand'
import type { StatementOf } from '../../src/language/syntax.ts'
import type { ObjectKind } from '../../src/model/files.ts'
import type { KeyParameters } from '../../src/model/parameters.ts'
import type { SaveTarget } from '../../src/session/protocol.ts'
import type { Amendment } from '../files/entries.ts'
import type { Row } from '../steps/rows.ts'

export interface Question {
  title: string
  text: string
  yes: string
  no: string
  /** Whether yes loses something. */
  dangerous?: boolean
}

/** The dialogs are modal, so the text does not change under the offsets and statements here. */
export type DialogRequest =
  /** `offset` is the start of the line where the step goes. */
  | { kind: 'addStep'; offset: number }
  | { kind: 'editStep'; row: Row }
  | { kind: 'variable'; editing: StatementOf<'data'> | null }
  | { kind: 'save'; target: Exclude<SaveTarget, { kind: 'step' }> }
  /** A value of the latest run; `parts` are all its steps, where it takes several ciphertexts. */
  | { kind: 'saveStep'; step: number; name: string; parts?: number[] }
  | {
      kind: 'upload'
      topic?: 'table' | 'library'
      wanted?: ObjectKind
      keySet?: string
      files?: File[]
      preset?: Amendment
    }
  | { kind: 'model'; files?: File[] }
  | { kind: 'workspaces' | 'secretKeys' | 'share' }
  /** Null is the open workspace. */
  | { kind: 'exportWorkspace'; id: string | null }
  | ({ kind: 'question'; answer: (yes: boolean) => void } & Question)
  | { kind: 'compare' }
  | { kind: 'gallery' }
  | { kind: 'palette' | 'shortcuts' }
  | { kind: 'rewrite'; how: 'fit' | 'expand' }
  | { kind: 'nameKeySet'; renaming: string | null }
  | { kind: 'deleteKeys'; keySet: string; parameters: KeyParameters; regenerate: boolean }

export const useDialog = create<{ request: DialogRequest | null }>(() => ({ request: null }))

export const openDialog = (request: DialogRequest): void => useDialog.setState({ request })

export const closeDialog = (): void => useDialog.setState({ request: null })

/** Closing the dialog in any other way is a no. */
export function ask(question: Question): Promise<boolean> {
  return new Promise((resolve) => {
    const answer = (yes: boolean): void => {
      resolve(yes)
      closeDialog()
    }
    openDialog({ kind: 'question', answer, ...question })
    const stop = useDialog.subscribe(() => {
      stop()
      resolve(false)
    })
  })
}
