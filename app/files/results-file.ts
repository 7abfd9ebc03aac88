import type { ExportFormat } from '../../src/session/export.ts'
import type { RunResult } from '../../src/session/protocol.ts'
import { notify } from '../state/notices.ts'
import { useWorkspace } from '../state/workspace.ts'
import { download } from '../ui/download.ts'

export function downloadResults(result: RunResult, format: ExportFormat): void {
  const name = `${useWorkspace.getState().name}-results.${format}`
  import('../../src/session/export.ts').then(
    ({ exportResults }) => download(name, exportResults(result, format)),
    () => notify('The export could not be loaded. Check the connection and try again.', 'problem'),
  )
}
