import { parametersKey, type KeyParameters, type Parameters } from '../../src/model/parameters.ts'
import { useKeys } from './keys.ts'
import { notify } from './notices.ts'
import { useResults } from './results.ts'
import { atRisk, useStanding } from './storage.ts'
import { currentSource, useWorkspace } from './workspace.ts'

let savedProgram = ''
/** The parameters, by `parametersKey`, whose keys the user cares about. */
const keysInUse = new Set<string>()

/** This text can be had again: it is an example, or was just opened, downloaded or stored. */
export function markSaved(program: string): void {
  savedProgram = program
}

/** Keys that a run made on its own are no loss, until the user asks for one or takes a ciphertext. */
export function markKeysInUse(): void {
  const parameters = useResults.getState().analyzed?.analysis.parameters
  if (parameters) keysInUse.add(parametersKey(parameters))
  useStanding.setState({ keysMatter: true, untouched: false })
}

useWorkspace.subscribe(({ source, name }, before) => {
  const isChanged = source !== before.source || name !== before.name
  if (isChanged && useStanding.getState().untouched) useStanding.setState({ untouched: false })
})

export const forgetKeysInUse = (): void => keysInUse.clear()

/** Whether closing the workspace now would lose something. */
export function wouldLoseWork(): boolean {
  const standing = useStanding.getState()
  if (atRisk(standing).length > 0) return true
  if (standing.phase === 'saved' || standing.untouched) return false
  const { program, files } = currentSource()
  const losesKeys = standing.keysMatter && useKeys.getState().stored.length > 0
  return program !== savedProgram || files.size > 0 || losesKeys
}

export function warnBeforeLosingWork(): void {
  addEventListener('beforeunload', (event) => {
    if (wouldLoseWork()) event.preventDefault()
  })
}

const lastUsed = new Map<string, Parameters>()

/** With the security level and the scale that they had in this tab, which a key does not record. */
export const asLastUsed = (parameters: KeyParameters): KeyParameters | Parameters =>
  lastUsed.get(parametersKey(parameters)) ?? parameters

/** Chosen parameters follow the steps, so an edit far from them can set keys aside. */
export function tellWhenKeysAreSetAside(): void {
  let last = ''
  useResults.subscribe(({ analyzed }) => {
    const parameters = analyzed?.analysis.parameters
    if (!parameters) return
    const current = parametersKey(parameters)
    lastUsed.set(current, parameters)
    if (keysInUse.has(last) && !keysInUse.has(current)) {
      notify(
        'The parameters changed, and need other keys. Yours are under “Keys kept from earlier”.',
      )
    }
    last = current
  })
}
