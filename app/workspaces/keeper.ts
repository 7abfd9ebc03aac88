import { create } from 'zustand'
import { isSwitchingKey, type Contents } from '../../src/formats/workspace/contents.ts'
import type { WorkspaceRecord } from '../../src/formats/workspace/record.ts'
import type { Files } from '../../src/model/files.ts'
import { useKeys } from '../state/keys.ts'
import { notify } from '../state/notices.ts'
import { useResults } from '../state/results.ts'
import { clearResults } from '../state/running.ts'
import { FRESH_STANDING, useStanding } from '../state/storage.ts'
import { forgetKeysInUse, markSaved } from '../state/unsaved.ts'
import { useView } from '../state/view.ts'
import { useWorkspace } from '../state/workspace.ts'
import { analyst } from '../worker/analyst.ts'
import { CANCELLED, isFailure } from '../worker/connection.ts'
import { replaceKeys } from '../worker/runner.ts'
import { explainStorageProblem } from './database.ts'
import { entryOf } from './ledger.ts'
import { rememberOpenId } from './preferences.ts'
import { save, type Draft, type Outcome } from './saving.ts'

// Writes the open workspace to the storage after every change, one write at a time.

/** Where the open workspace is stored. */
interface Home {
  /** Its record as this tab last read or wrote it; null before the first write. */
  base: WorkspaceRecord | null
  withheld: string[]
}

let home: Home = { base: null, withheld: [] }
let queue: Promise<unknown> = Promise.resolve()
let isWaiting = false
let isKeeping = false
let changes = 0

/** The record of the open workspace. */
export const useHome = create<{ base: WorkspaceRecord | null }>(() => ({ base: null }))

export function currentDraft(): Draft {
  const { name, source } = useWorkspace.getState()
  const { untouched } = useStanding.getState()
  return { name, ...source, keys: useKeys.getState().stored, withheld: home.withheld, untouched }
}

/** The files that may hold a secret key. One that no worker could look at counts among them. */
export async function findSecretFiles(files: Files): Promise<string[]> {
  for (const [name, bytes] of files) {
    while (entryOf(bytes).secret === undefined) {
      const answer = await analyst.request(files, (api) => api.mayHoldSecretKey(name))
      if (answer !== CANCELLED) entryOf(bytes).secret = isFailure(answer) || answer
    }
  }
  return [...files].flatMap(([name, bytes]) => (entryOf(bytes).secret ? name : []))
}

async function writeTo(target: Home, draft: Draft): Promise<Outcome> {
  await findSecretFiles(draft.files)
  const outcome = await save(draft, target.base)
  if ('record' in outcome) target.base = outcome.record
  return outcome
}

function announce(): void {
  useHome.setState({ base: home.base })
  if (home.base) rememberOpenId(home.base.id)
}

async function writeCurrent(): Promise<void> {
  isWaiting = false
  const [target, draft, changesBefore] = [home, currentDraft(), changes]
  try {
    const outcome = await writeTo(target, draft)
    if (target !== home) return
    if (outcome.status === 'gone') {
      const problem = 'This workspace was deleted from the storage meanwhile.'
      markSaved('')
      return useStanding.setState({ phase: 'failed', problem })
    }
    if (outcome.status === 'copied') {
      const { name } = outcome.record
      useWorkspace.setState({ name })
      notify(`Another tab changed “${draft.name}” too. This tab goes on in “${name}”.`, 'problem')
    }
    markSaved(draft.program)
    announce()
    const phase = changes === changesBefore ? 'saved' : 'saving'
    useStanding.setState({ phase, problem: null, unstored: outcome.unstored })
  } catch (cause) {
    if (target !== home) return
    useStanding.setState({ phase: 'failed', problem: explainStorageProblem(cause) })
  }
}

function saveSoon(): void {
  if (!isWaiting) queue = queue.then(writeCurrent)
  isWaiting = true
}

function noteChange(): void {
  changes++
  if (useStanding.getState().phase !== 'failed') useStanding.setState({ phase: 'saving' })
  saveSoon()
}

/** Resolves when all changes so far are stored or have failed. */
export async function flush(): Promise<void> {
  if (isKeeping) saveSoon()
  for (let awaited; awaited !== queue;) await (awaited = queue)
}

/** For a change of what may be stored. */
export function saveAgain(): Promise<void> {
  noteChange()
  return flush()
}

export function renameOpen(name: string): Promise<void> {
  useWorkspace.setState({ name })
  return flush()
}

/** Tries again all that was refused, and stores a workspace anew that was deleted elsewhere. */
export async function retry(isGone: boolean): Promise<void> {
  const { files, keys } = currentDraft()
  for (const bytes of [...files.values(), ...keys.map((key) => key.bytes)]) {
    entryOf(bytes).refused = false
  }
  if (isGone) home.base = null
  await saveAgain()
}

export function keepSaving(): void {
  if (isKeeping) return
  isKeeping = true
  useWorkspace.subscribe((now, before) => {
    if (now.source !== before.source || now.name !== before.name) noteChange()
  })
  useKeys.subscribe(({ stored }, before) => {
    const last = stored.at(-1)
    const isBulk = stored.length > before.stored.length && last && isSwitchingKey(last)
    if (stored !== before.stored && !isBulk) noteChange()
  })
  // Switching keys wait for the end of the run: only then is it known whether they all fit.
  useResults.subscribe(({ progress }, before) => {
    if (!progress && before.progress) saveSoon()
  })
  useStanding.subscribe(({ untouched }, before) => {
    if (before.untouched && !untouched) noteChange()
  })
  noteChange()
}

/** Puts a workspace in the place of the open one. Without a record, it is stored as a new one. */
export function show(contents: Contents, base: WorkspaceRecord | null, untouched: boolean): void {
  const { name, program, files, keys, withheld } = contents
  home = { base, withheld }
  markSaved(base ? program : '')
  forgetKeysInUse()
  clearResults()
  useView.setState({ selection: null, sealDetails: null })
  useWorkspace.setState({ name, source: { program, files }, past: [], future: [] })
  useStanding.setState({ ...FRESH_STANDING, untouched })
  replaceKeys(keys)
  announce()
  keepSaving()
  if (base) useStanding.setState({ phase: 'saved' })
}
