import { runAll } from '../state/running.ts'
import { useView } from '../state/view.ts'
import { entryOf } from '../workspaces/ledger.ts'
import { openWorkspace } from '../workspaces/start.ts'
import { EXAMPLES, type Example } from './catalog.ts'

/** Opens it in a workspace of its own, with its own files and new keys, and runs it. */
export async function openExample({ path, program, files }: Example): Promise<void> {
  // A key that is published with Sealpad is no secret, so storing it needs no consent.
  for (const bytes of files.values()) entryOf(bytes).secret = false
  const name = path.slice(path.lastIndexOf('/') + 1)
  if (!(await openWorkspace({ name, program, files, isStock: true }))) return
  useView.setState({ column: 'program' })
  await runAll()
}

/** The first example that is written in SEAL's own calls. */
export async function openFirstCalls(): Promise<void> {
  const example = EXAMPLES.find(({ path }) => path === 'order-total')
  if (example) await openExample(example)
}
