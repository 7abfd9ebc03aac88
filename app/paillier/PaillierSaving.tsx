import { Copy, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatBytes } from '../../src/model/figures.ts'
import type { Failure } from '../../src/session/protocol.ts'
import { Activity } from '../shell/Activity.tsx'
import { closeDialog } from '../state/dialogs.ts'
import { markKeysInUse } from '../state/unsaved.ts'
import { Button } from '../ui/Button.tsx'
import { copyText } from '../ui/clipboard.ts'
import { DialogActions } from '../ui/Dialog.tsx'
import { download } from '../ui/download.ts'
import { Problem } from '../ui/Field.tsx'
import { isFailure } from '../worker/connection.ts'

interface PaillierSavingProps {
  /** Null while it is being made. */
  saved: Uint8Array | Failure | null
  stem: string
  keySet: string | null
  isSecret: boolean
}

/** Paillier's files have one format, so there is nothing to choose. */
export function PaillierSaving({ saved, stem, keySet, isSecret }: PaillierSavingProps): ReactNode {
  const bytes = isFailure(saved) ? null : saved
  const file = `${stem}.json`
  const handOver = (give: (content: Uint8Array) => unknown) => (): void => {
    if (!bytes) return
    give(bytes)
    markKeysInUse()
    closeDialog()
  }
  return (
    <>
      <p className="muted small">
        {keySet !== null && `Belongs to key set ${keySet}. `}
        JSON as python-paillier’s pheutil writes it.
      </p>
      {isSecret && (
        <p className="note" data-tone="warning">
          Whoever has this key can decrypt every ciphertext of the set.
        </p>
      )}
      {saved === null && <Activity />}
      {isFailure(saved) && <Problem>{saved.failure}</Problem>}
      {bytes && (
        <output>
          <code>{file}</code>, {formatBytes(bytes.length)}
        </output>
      )}
      <DialogActions>
        <Button
          icon={Copy}
          disabled={!bytes}
          onClick={handOver((content) => copyText(new TextDecoder().decode(content), file))}
        >
          Copy
        </Button>
        <Button
          variant="primary"
          icon={Download}
          disabled={!bytes}
          onClick={handOver((content) => download(file, content))}
        >
          Download
        </Button>
      </DialogActions>
    </>
  )
}
