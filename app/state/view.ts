import { create } from 'zustand'
import type { Diagnostic } from '../../src/model/diagnostic.ts'

type Column = 'setup' | 'program' | 'details'

export interface View {
  /** The selected line, and one plan step of it; without a step, the line's result is meant. */
  selection: { line: number; step: number | null } | null
  programTab: 'steps' | 'text'
  detailsTab: 'inspector' | 'code' | 'protocol'
  /** The one column that a phone shows. */
  column: Column
  /** Null while neither the user nor the program has asked for SEAL's details. */
  sealDetails: boolean | null
}

export const useView = create<View>(() => ({
  selection: null,
  programTab: 'steps',
  detailsTab: 'inspector',
  column: 'program',
  sealDetails: null,
}))

export function select(line: number, step: number | null = null): void {
  const { selection } = useView.getState()
  if (selection?.line !== line || selection.step !== step) {
    useView.setState({ selection: { line, step } })
  }
}

/** Selects, and brings the inspector to the front. */
export function inspect(line: number, step: number | null = null): void {
  useView.setState({ selection: { line, step }, detailsTab: 'inspector', column: 'details' })
}

export function showFirstProblem([first]: Diagnostic[]): void {
  useView.setState({ column: 'program' })
  select(first.span.line)
}
