import { Brain, FileKey, ListOrdered, Sigma, Table, type LucideIcon } from 'lucide-react'
import { openDialog } from '../state/dialogs.ts'
import { notify } from '../state/notices.ts'
import { useView } from '../state/view.ts'
import { addVariable } from '../steps/actions.ts'
import { BLANK } from '../workspaces/beginning.ts'
import { openWorkspace } from '../workspaces/start.ts'

export interface Way {
  title: string
  about: string
  icon: LucideIcon
  run: () => unknown
}

function learnSeal(): Promise<void> {
  return import('../gallery/opening.ts').then(
    ({ openFirstCalls }) => openFirstCalls(),
    () => notify('The example could not be downloaded. Reload the page.', 'problem'),
  )
}

async function writeFormula(): Promise<void> {
  if (!(await openWorkspace({ ...BLANK, program: 'scheme ckks\n' }))) return
  useView.setState({ sealDetails: null })
  addVariable()
}

/** The jobs that people come with. */
export const WAYS: Way[] = [
  { title: 'Learn SEAL', about: 'call by call', icon: ListOrdered, run: learnSeal },
  { title: 'Write a formula', about: 'on your own numbers', icon: Sigma, run: writeFormula },
  {
    title: 'Bring a table',
    about: 'CSV or Excel',
    icon: Table,
    run: () => openDialog({ kind: 'upload', topic: 'table' }),
  },
  {
    title: 'Bring a model',
    about: 'ONNX, from PyTorch or scikit-learn',
    icon: Brain,
    run: () => openDialog({ kind: 'model' }),
  },
  {
    title: "Open a library's files",
    about: 'SEAL, TenSEAL or Pyfhel',
    icon: FileKey,
    run: () => openDialog({ kind: 'upload', topic: 'library' }),
  },
]
