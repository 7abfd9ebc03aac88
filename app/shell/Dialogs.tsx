import { lazy, type ReactNode } from 'react'
import { Palette } from '../commands/Palette.tsx'
import { ShortcutsDialog } from '../commands/ShortcutsDialog.tsx'
import { SaveDialog, SaveStepDialog } from '../files/SaveDialog.tsx'
import { UploadDialog } from '../files/UploadDialog.tsx'
import { DeleteKeysDialog, NameKeySetDialog } from '../keys/KeyDialogs.tsx'
import { RewriteDialog } from '../parameters/RewriteDialog.tsx'
import type { DialogRequest } from '../state/dialogs.ts'
import { AddStepDialog, EditStepDialog } from '../steps/StepDialogs.tsx'
import { VariableDialog } from '../variables/VariableDialog.tsx'
import { ExportDialog } from '../workspaces/ExportDialog.tsx'
import { SecretKeysDialog } from '../workspaces/SecretKeysDialog.tsx'
import { WorkspacesDialog } from '../workspaces/WorkspacesDialog.tsx'
import { QuestionDialog } from './QuestionDialog.tsx'

const CompareDialog = lazy(async () => ({
  default: (await import('../compare/CompareDialog.tsx')).CompareDialog,
}))
const GalleryDialog = lazy(async () => ({
  default: (await import('../gallery/GalleryDialog.tsx')).GalleryDialog,
}))
const ModelDialog = lazy(async () => ({
  default: (await import('../models/ModelDialog.tsx')).ModelDialog,
}))
const ShareDialog = lazy(async () => ({
  default: (await import('../workspaces/ShareDialog.tsx')).ShareDialog,
}))

/** All the dialogs, which load together after the first result. */
export function Dialogs({ request }: { request: DialogRequest | null }): ReactNode {
  if (!request) return null
  switch (request.kind) {
    case 'addStep':
      return <AddStepDialog {...request} />
    case 'editStep':
      return <EditStepDialog {...request} />
    case 'variable':
      return <VariableDialog {...request} />
    case 'save':
      return <SaveDialog {...request} />
    case 'saveStep':
      return <SaveStepDialog {...request} />
    case 'upload':
      return <UploadDialog {...request} />
    case 'model':
      return <ModelDialog {...request} />
    case 'workspaces':
      return <WorkspacesDialog />
    case 'secretKeys':
      return <SecretKeysDialog />
    case 'share':
      return <ShareDialog />
    case 'exportWorkspace':
      return <ExportDialog {...request} />
    case 'question':
      return <QuestionDialog {...request} />
    case 'compare':
      return <CompareDialog />
    case 'gallery':
      return <GalleryDialog />
    case 'rewrite':
      return <RewriteDialog {...request} />
    case 'nameKeySet':
      return <NameKeySetDialog {...request} />
    case 'palette':
      return <Palette />
    case 'shortcuts':
      return <ShortcutsDialog />
    case 'deleteKeys':
      return <DeleteKeysDialog {...request} />
  }
}
