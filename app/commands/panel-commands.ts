import {
  CircleX,
  Code,
  Columns3,
  Copy,
  Download,
  FileDown,
  FolderDown,
  KeyRound,
  PanelTop,
  Plus,
  Scaling,
  SunMoon,
  Ungroup,
  Upload,
  Wrench,
} from 'lucide-react'
import type { Fix } from '../../src/model/diagnostic.ts'
import { KEY_KINDS, MAIN_KEY_SET, type KeySet } from '../../src/model/keys.ts'
import type { Analysis } from '../../src/session/protocol.ts'
import { copyCode, downloadCode, downloadProject, withCode } from '../code/deployment.ts'
import { applyFix } from '../diagnostics/apply.ts'
import { downloadResults } from '../files/results-file.ts'
import { askForKeys, useShownKeySet } from '../keys/actions.ts'
import { canBeFitted } from '../parameters/settings.ts'
import { openDialog, type DialogRequest } from '../state/dialogs.ts'
import { diagnosticsOf, hasManagedSteps, keyParametersOf, useResults } from '../state/results.ts'
import { switchTheme } from '../state/theme.ts'
import { showFirstProblem, useView, type View } from '../state/view.ts'
import { currentSource } from '../state/workspace.ts'
import { addStep, addVariable, currentProgram } from '../steps/actions.ts'
import { chooseZip } from '../workspaces/opening.ts'
import type { Command } from './command.ts'

const analysis = (): Analysis | null => useResults.getState().analyzed?.analysis ?? null

const firstFix = (): Fix | undefined =>
  diagnosticsOf(currentSource(), useResults.getState()).find(({ fix }) => fix && !fix.client)?.fix

function hasResults(): boolean {
  const { ran } = useResults.getState()
  return ran?.source === currentSource() && ran.result.outputs.length > 0
}

function shownKeySet(): KeySet | undefined {
  const named = (wanted: string): KeySet | undefined =>
    analysis()?.keySets.find(({ name }) => name === wanted)
  return named(useShownKeySet.getState().name) ?? named(MAIN_KEY_SET)
}

const opening = (request: DialogRequest) => (): void => openDialog(request)

const showing = (what: string, view: Partial<View>): Command => ({
  title: `Show the ${what}`,
  icon: PanelTop,
  run: () => useView.setState(view),
})

/** What the buttons of the panels do, by the palette's headings. */
export const PANEL_COMMANDS: Record<string, Command[]> = {
  Program: [
    { title: 'Add a variable…', icon: Plus, run: addVariable },
    { title: 'Add a step…', icon: Plus, run: addStep },
    {
      title: 'Go to the first problem',
      icon: CircleX,
      enabled: () => Boolean(analysis()?.diagnostics.length),
      run: () => showFirstProblem(analysis()?.diagnostics ?? []),
    },
    {
      title: 'Apply the first fix',
      icon: Wrench,
      enabled: () => Boolean(firstFix()),
      run() {
        const fix = firstFix()
        if (fix) applyFix(fix)
      },
    },
    {
      title: 'Expand to raw calls…',
      icon: Ungroup,
      enabled: () => hasManagedSteps(analysis()),
      run: opening({ kind: 'rewrite', how: 'expand' }),
    },
  ],
  'Parameters and keys': [
    {
      title: 'Fit the parameters to this program…',
      icon: Scaling,
      enabled: () => !analysis()?.paillier && canBeFitted(currentProgram()),
      run: opening({ kind: 'rewrite', how: 'fit' }),
    },
    { title: 'Compare schemes…', icon: Columns3, run: opening({ kind: 'compare' }) },
    {
      title: 'Download or copy the parameters…',
      icon: Download,
      enabled: () => Boolean(analysis()?.parameters),
      run: opening({ kind: 'save', target: { kind: 'parameters' } }),
    },
    {
      title: 'Upload or paste parameters…',
      icon: Upload,
      run: opening({ kind: 'upload', wanted: 'parameters' }),
    },
    {
      title: 'Generate all keys',
      icon: KeyRound,
      enabled: () => Boolean(shownKeySet() && keyParametersOf(analysis())),
      run: () => askForKeys(shownKeySet()?.name ?? MAIN_KEY_SET, KEY_KINDS),
    },
    { title: 'New key set…', icon: Plus, run: opening({ kind: 'nameKeySet', renaming: null }) },
  ],
  Export: [
    { title: 'Copy the code', icon: Copy, run: () => withCode(copyCode) },
    { title: 'Download the code', icon: Code, run: () => withCode(downloadCode) },
    { title: 'Download the project', icon: FolderDown, run: () => downloadProject(false) },
    { title: 'Download client and server', icon: FolderDown, run: () => downloadProject(true) },
    ...(['csv', 'json'] as const).map((format) => ({
      title: `Export the results as ${format.toUpperCase()}`,
      icon: FileDown,
      enabled: hasResults,
      run() {
        const { ran } = useResults.getState()
        if (ran) downloadResults(ran.result, format)
      },
    })),
  ],
  Workspace: [
    { title: 'Import a workspace…', icon: Upload, run: chooseZip },
    {
      title: 'Export the workspace…',
      icon: Download,
      run: opening({ kind: 'exportWorkspace', id: null }),
    },
  ],
  View: [
    showing('steps', { column: 'program', programTab: 'steps' }),
    showing('text', { column: 'program', programTab: 'text' }),
    showing('inspector', { column: 'details', detailsTab: 'inspector' }),
    showing('code', { column: 'details', detailsTab: 'code' }),
    showing('protocol', { column: 'details', detailsTab: 'protocol' }),
    { title: 'Switch the theme, light or dark', icon: SunMoon, anywhere: true, run: switchTheme },
  ],
}
