import {
  BookOpen,
  Brain,
  Compass,
  Download,
  FilePlus,
  FolderOpen,
  Keyboard,
  KeyRound,
  Layers,
  LayoutGrid,
  Link,
  Play,
  Redo2,
  Scale,
  Search,
  Square,
  StepForward,
  Undo2,
  Upload,
} from 'lucide-react'
import { chooseProgram, downloadProgram, newProgram } from '../files/program-file.ts'
import { downloadOfflineFile, showNotices } from '../shell/own-files.ts'
import { goTo } from '../shell/address.ts'
import { openDialog } from '../state/dialogs.ts'
import { useResults } from '../state/results.ts'
import { runAll } from '../state/running.ts'
import { redo, undo, useWorkspace } from '../state/workspace.ts'
import { runNextStep } from '../steps/actions.ts'
import { startTour } from '../tour/start.ts'
import { cancel } from '../worker/runner.ts'
import type { Command } from './command.ts'

const isBusy = (): boolean => useResults.getState().progress !== null

const TABLE = {
  run: { title: 'Run all', icon: Play, keys: ['Mod+Enter'], run: runAll },
  step: { title: 'Run one step', icon: StepForward, enabled: () => !isBusy(), run: runNextStep },
  cancel: { title: 'Cancel the run', icon: Square, enabled: isBusy, run: cancel },
  undo: {
    title: 'Undo',
    icon: Undo2,
    keys: ['Mod+Z'],
    yieldsToText: true,
    enabled: () => useWorkspace.getState().past.length > 0,
    run: undo,
  },
  redo: {
    title: 'Redo',
    icon: Redo2,
    keys: ['Mod+Shift+Z', 'Mod+Y'],
    yieldsToText: true,
    enabled: () => useWorkspace.getState().future.length > 0,
    run: redo,
  },

  newProgram: { title: 'New blank program', icon: FilePlus, run: newProgram },
  examples: {
    title: 'Browse the examples…',
    icon: LayoutGrid,
    run: () => openDialog({ kind: 'gallery' }),
  },
  open: { title: 'Open a program…', icon: FolderOpen, run: chooseProgram },
  download: {
    title: 'Download the program',
    icon: Download,
    keys: ['Mod+S'],
    run: downloadProgram,
  },
  share: { title: 'Share a link…', icon: Link, run: () => openDialog({ kind: 'share' }) },
  workspaces: { title: 'Workspaces…', icon: Layers, run: () => openDialog({ kind: 'workspaces' }) },
  secretKeys: {
    title: 'Stored secret keys…',
    icon: KeyRound,
    run: () => openDialog({ kind: 'secretKeys' }),
  },
  upload: {
    title: 'Upload a table, keys or ciphertexts…',
    icon: Upload,
    run: () => openDialog({ kind: 'upload' }),
  },
  model: { title: 'Import a model…', icon: Brain, run: () => openDialog({ kind: 'model' }) },
  offline: {
    title: 'Download Sealpad for offline use',
    icon: Download,
    anywhere: true,
    enabled: () => import.meta.env.MODE === 'production',
    run: downloadOfflineFile,
  },

  palette: {
    title: 'Search commands and the manual…',
    icon: Search,
    keys: ['Mod+K'],
    anywhere: true,
    run: () => openDialog({ kind: 'palette' }),
  },
  tour: { title: 'Take the tour', icon: Compass, run: startTour },
  manual: { title: 'Manual', icon: BookOpen, anywhere: true, run: () => goTo('docs') },
  shortcuts: {
    title: 'Keyboard shortcuts',
    icon: Keyboard,
    keys: ['?'],
    yieldsToText: true,
    anywhere: true,
    run: () => openDialog({ kind: 'shortcuts' }),
  },
  licences: { title: 'Licences', icon: Scale, anywhere: true, run: showNotices },
} satisfies Record<string, Command>

/** The commands of the header and its menus. Those of the panels load with the palette. */
export const COMMANDS: Record<keyof typeof TABLE, Command> = TABLE
