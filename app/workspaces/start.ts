import { FIRST_EXAMPLE } from '../shell/examples.ts'
import { useStarted } from '../shell/first-result.ts'
import { notify } from '../state/notices.ts'
import { runProgram } from '../state/running.ts'
import { useStanding } from '../state/storage.ts'
import { useWorkspace } from '../state/workspace.ts'
import type { Beginning } from './beginning.ts'
import { lastOpenId } from './preferences.ts'

// All of workspaces that a first visit downloads before its first result.

const hasShareLink = (): boolean => /^#program(=|%3D)/i.test(location.hash)

type Opening = typeof import('./opening.ts')

async function withStorage<T>(work: (opening: Opening) => T | Promise<T>): Promise<T | null> {
  const opening = await import('./opening.ts').catch(() => null)
  if (opening) return work(opening)
  const problem = 'A part of Sealpad could not be downloaded, so nothing is saved. Reload the page.'
  useStanding.setState({ phase: 'failed', problem })
  notify(problem, 'problem')
  return null
}

function showFirstExample(): void {
  const { name, text } = FIRST_EXAMPLE
  useWorkspace.setState({ name, source: { program: text, files: new Map() } })
  useStanding.setState({ untouched: true })
  void runProgram()
}

/** Opens the link in the address, or the workspace of the last visit, or else the first example. */
export async function openFirstWorkspace(): Promise<void> {
  addEventListener('hashchange', () => {
    if (hasShareLink()) void withStorage(({ openShareLink }) => openShareLink())
  })
  const id = lastOpenId()
  const isOpen =
    (hasShareLink() && (await withStorage(({ openShareLink }) => openShareLink()))) ||
    (id !== null && (await withStorage(({ restore }) => restore(id))))
  if (!isOpen) showFirstExample()
  const stop = useStarted.subscribe(() => {
    stop()
    void withStorage(({ keepSaving }) => keepSaving())
  })
}

/** Opens a new workspace in place of the open one. False if the user stays. */
export async function openWorkspace(beginning: Beginning): Promise<boolean> {
  useStanding.setState({ leaving: true })
  const isOpen = await withStorage(({ openNew }) => openNew(beginning))
  useStanding.setState({ leaving: false })
  return isOpen ?? false
}

export async function importZip(file: File): Promise<void> {
  await withStorage(({ importWorkspace }) => importWorkspace(file))
}
