import { FileFault } from '../../src/formats/fault.ts'
import { readShareLink } from '../../src/formats/share-link.ts'
import { MAX_ARCHIVE_BYTES, tooLarge } from '../../src/formats/workspace/archive.ts'
import { tidyName, unusedName, type Contents } from '../../src/formats/workspace/contents.ts'
import type { WorkspaceRecord } from '../../src/formats/workspace/record.ts'
import { fromNewerVersion } from '../../src/formats/workspace/versions.ts'
import { readWorkspaceZip } from '../../src/formats/workspace/zip.ts'
import { formatBytes } from '../../src/model/figures.ts'
import { describeParameters, parametersKey } from '../../src/model/parameters.ts'
import type { Source } from '../../src/session/protocol.ts'
import { ask, closeDialog, useDialog } from '../state/dialogs.ts'
import { notify, notifyWhile } from '../state/notices.ts'
import { useResults } from '../state/results.ts'
import { isCostly, runAll } from '../state/running.ts'
import { atRisk, useStanding } from '../state/storage.ts'
import { wouldLoseWork } from '../state/unsaved.ts'
import { currentSource, useWorkspace } from '../state/workspace.ts'
import { pickFiles } from '../ui/pick-files.ts'
import { BLANK, type Beginning } from './beginning.ts'
import { explainStorageProblem } from './database.ts'
import { flush, keepSaving as startKeeper, show, useHome } from './keeper.ts'
import { entryOf } from './ledger.ts'
import {
  deleteIfUntouched,
  emptyOldBin,
  findRecord,
  listWorkspaces,
  load,
  readable,
  type Loaded,
} from './library.ts'
import { rememberOpenId } from './preferences.ts'
import { describeUnstored } from './wording.ts'

// The ways in which another workspace comes to be the open one.

export function report(problem: unknown, subject = 'The workspace'): void {
  const isFault = problem instanceof FileFault
  notify(isFault ? problem.about(subject).message : explainStorageProblem(problem), 'problem')
}

/** Keys are stored whatever their scheme, but only those of a known one can be shown and used. */
function requireKnownKeys({ keys }: Contents): void {
  try {
    for (const { parameters } of keys) {
      parametersKey(parameters)
      describeParameters(parameters)
    }
  } catch {
    throw fromNewerVersion()
  }
}

/** Saves the open workspace, and asks if that is not enough. */
async function mayLeave(): Promise<boolean> {
  // A workspace can be left before its first result, when nothing saves it yet.
  if (useStanding.getState().untouched || currentSource().program !== '') startKeeper()
  await flush()
  if (!wouldLoseWork()) return true
  const standing = useStanding.getState()
  const lost = atRisk(standing).map(describeUnstored).join(', ')
  return ask({
    title: `Leave “${useWorkspace.getState().name}”?`,
    text: standing.problem
      ? `${standing.problem} Your latest changes would be lost. To keep them, stay and export the workspace.`
      : `Not stored, and so lost if you leave: ${lost}.`,
    yes: 'Leave',
    no: 'Stay',
    dangerous: true,
  })
}

function tellWhatIsMissing({ withheld, program }: Contents, cause: string): void {
  const names = withheld.filter((name) => program.includes(`"${name}"`))
  if (names.length === 0) return
  const them = names.length === 1 ? 'it' : 'them'
  const isMissing = ({ program: text, files }: Source): boolean =>
    names.some((name) => text.includes(`"${name}"`) && !files.has(name))
  notifyWhile(
    `${cause}: ${names.map((name) => `"${name}"`).join(', ')}. Upload ${them} again.`,
    isMissing,
  )
}

function showLoaded({ contents, record, incomplete }: Loaded): void {
  // The loss may be passing, so the record that still names what is missing is left as it is.
  show(contents, incomplete ? null : record, record.untouched)
  if (incomplete) {
    notify(
      `The browser could not read some files or keys of “${record.name}”. This is a copy without them.`,
      'problem',
    )
  } else tellWhatIsMissing(contents, 'Not stored with this workspace')
}

async function loadKnown(record: WorkspaceRecord): Promise<Loaded> {
  const loaded = await load(record)
  requireKnownKeys(loaded.contents)
  return loaded
}

export async function openStored(id: string): Promise<void> {
  try {
    const record = (await findRecord(id)) ?? new FileFault('was deleted in another tab.')
    if (record instanceof FileFault) throw record
    const loaded = await loadKnown(record)
    if (await mayLeave()) showLoaded(loaded)
  } catch (problem) {
    report(problem)
  }
}

/** The workspace of the last visit, or the latest if that is gone. False if there is none. */
export async function restore(id: string): Promise<boolean> {
  try {
    const last = await findRecord(id)
    if (last instanceof FileFault) throw last
    const candidates = last?.deletedAt === null ? [last] : readable(await listWorkspaces())
    const record = candidates.find(({ deletedAt }) => deletedAt === null)
    if (record) showLoaded(await loadKnown(record))
    return record !== undefined
  } catch (problem) {
    report(problem, 'Your last workspace')
    return false
  }
}

const contentsOf = (beginning: Beginning): Contents => {
  const { name, program, files = new Map(), keys = [], withheld = [] } = beginning
  return { name: tidyName(name), program, files, keys, withheld }
}

/** Opens a new workspace, and leaves the open one in the list even if it is untouched. */
export async function openBeside(beginning: Beginning): Promise<boolean> {
  if (!(await mayLeave())) return false
  show(contentsOf(beginning), null, beginning.isStock ?? false)
  return true
}

/** The names in the list, but for that of an open workspace which is about to be replaced. */
async function lastingNames(): Promise<string[]> {
  await flush()
  const replaced = useStanding.getState().untouched ? useHome.getState().base?.id : undefined
  const listed = await listWorkspaces().catch(() => [])
  const names = listed.flatMap(({ id, name }) => (id === replaced ? [] : name))
  return useStanding.getState().untouched ? names : [...names, useWorkspace.getState().name]
}

/**
 * Opens a new workspace. The open one stays in the list, unless it is an untouched example.
 * False if the user stays.
 */
export async function openNew(beginning: Beginning): Promise<boolean> {
  const { name, isStock = false } = beginning
  const contents = contentsOf(beginning)
  if (isStock) contents.name = unusedName(name, await lastingNames())
  if (!(await mayLeave())) return false
  const { base } = useHome.getState()
  const isKept =
    base && !useStanding.getState().untouched && useStanding.getState().phase === 'saved'
  closeDialog()
  show(contents, null, isStock)
  if (isKept) notify(`“${base.name}” is kept under Workspaces.`)
  // If that fails, an example too many is in the list.
  else if (base) void deleteIfUntouched(base.id).catch(() => {})
  return true
}

/** Leaves the open workspace for the latest other one. False if the user stays. */
export async function openAnother(): Promise<boolean> {
  const leaving = useHome.getState().base?.id
  const other = readable(await listWorkspaces()).find(
    ({ id, deletedAt }) => id !== leaving && deletedAt === null,
  )
  const loaded = other && (await loadKnown(other).catch(() => null))
  if (!loaded) return openBeside(BLANK)
  if (!(await mayLeave())) return false
  showLoaded(loaded)
  return true
}

export async function importWorkspace(file: File): Promise<void> {
  try {
    if (file.size > MAX_ARCHIVE_BYTES * 1.01) throw tooLarge()
    const buffer = await file.arrayBuffer().catch(() => null)
    const contents = buffer
      ? readWorkspaceZip(new Uint8Array(buffer))
      : new FileFault('could not be read.')
    if (contents instanceof FileFault) throw contents
    requireKnownKeys(contents)
    for (const { bytes } of contents.keys) entryOf(bytes).leave = 'imported'
    if (!(await openNew(contents))) return
    notify(`Imported “${contents.name}” as a new workspace.`)
    tellWhatIsMissing(contents, 'Left out of this zip')
  } catch (problem) {
    report(problem, `"${file.name}"`)
  }
}

export async function chooseZip(): Promise<void> {
  const [file] = await pickFiles({ accept: '.zip' })
  if (file) await importWorkspace(file)
}

/** A costly program never runs by itself; one from a link says so, and offers to run. */
function askBeforeCostlyRun(): void {
  const shared = currentSource()
  const stop = useResults.subscribe(({ analyzed }) => {
    if (!analyzed) return
    stop()
    if (analyzed.source !== shared || !isCostly(analyzed.analysis)) return
    if (useDialog.getState().request || useResults.getState().progress) return
    const { ms, bytes } = analyzed.analysis.estimate
    void ask({
      title: 'Run this program?',
      text: `The program in this link would take roughly ${Math.ceil(ms / 1000)} s and ${formatBytes(bytes)} of memory. You can read it first, and press Run later.`,
      yes: 'Run it',
      no: 'Not now',
    }).then((yes) => (yes ? runAll() : undefined))
  })
}

/** Opens the link in the address as a new workspace, with no keys and no files. */
export async function openShareLink(): Promise<boolean> {
  const shared = readShareLink(location.hash)
  // A reload must show the workspace as it is by then, not open the link once more.
  history.replaceState(null, '', location.href.split('#')[0])
  dispatchEvent(new HashChangeEvent('hashchange'))
  if (shared instanceof FileFault) {
    report(shared, 'This link')
    return false
  }
  if (!(await openNew(shared))) return false
  notify('The link is open as a new workspace, with keys of its own.')
  askBeforeCostlyRun()
  return true
}

/** Takes over what another tab has stored, unless this one has something of its own or is in use. */
async function catchUp(): Promise<void> {
  await flush()
  const { base } = useHome.getState()
  if (!base) return
  rememberOpenId(base.id)
  const latest = await findRecord(base.id)
  if (!latest || latest instanceof FileFault || latest.deletedAt !== null) return
  if (latest.revision <= base.revision) return
  const loaded = await loadKnown(latest)
  const standing = useStanding.getState()
  const isIdle = !useDialog.getState().request && !useResults.getState().progress
  const isClean = standing.phase === 'saved' && atRisk(standing).length === 0
  if (!isIdle || !isClean || loaded.incomplete || useHome.getState().base !== base) return
  show(loaded.contents, latest, latest.untouched)
  notify('This workspace was changed in another tab, and is up to date here now.')
}

/** Call once, when the first result is on the screen. */
export function keepSaving(): void {
  startKeeper()
  // A failure of the storage is already on the screen, from saving.
  addEventListener('focus', () => void catchUp().catch(() => {}))
  void emptyOldBin().catch(() => {})
}
