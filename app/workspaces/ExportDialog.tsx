import { useEffect, useState, type ReactNode } from 'react'
import { FileFault } from '../../src/formats/fault.ts'
import { withoutBulk, withoutSecrets, type Contents } from '../../src/formats/workspace/contents.ts'
import { writeWorkspaceZip } from '../../src/formats/workspace/zip.ts'
import { withDisabledLines } from '../../src/language/edits.ts'
import { parse } from '../../src/language/parser.ts'
import { formatBytes, plural } from '../../src/model/figures.ts'
import { namedFiles } from '../files/loading.ts'
import { closeDialog } from '../state/dialogs.ts'
import { markKeysInUse, markSaved } from '../state/unsaved.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { download } from '../ui/download.ts'
import { Checkbox, Problem } from '../ui/Field.tsx'
import { Form } from '../ui/Form.tsx'
import { currentDraft, findSecretFiles } from './keeper.ts'
import { findRecord, load } from './library.ts'
import { report } from './opening.ts'

interface Exportable {
  contents: Contents
  secretFiles: string[]
}

/** The open workspace comes from memory, so that it can be exported when storage fails. */
async function gather(id: string | null): Promise<Exportable> {
  const record = id === null ? null : ((await findRecord(id)) ?? new FileFault('is gone.'))
  if (record instanceof FileFault) throw record
  const contents = record ? (await load(record)).contents : currentDraft()
  return { contents, secretFiles: await findSecretFiles(contents.files) }
}

export function ExportDialog({ id }: { id: string | null }): ReactNode {
  const [exportable, setExportable] = useState<Exportable | null>(null)
  useEffect(() => {
    gather(id).then(setExportable, (problem) => {
      closeDialog()
      report(problem)
    })
  }, [id])
  return (
    <Dialog title="Export the workspace" onClose={closeDialog}>
      {exportable ? (
        <ExportForm {...exportable} isOpen={id === null} />
      ) : (
        <p className="muted">Reading…</p>
      )}
    </Dialog>
  )
}

function ExportForm({
  contents: whole,
  secretFiles: allSecretFiles,
  isOpen,
}: Exportable & { isOpen: boolean }): ReactNode {
  const [withSecrets, setWithSecrets] = useState(false)
  const [problem, setProblem] = useState<string | null>(null)
  const [withUnused, setWithUnused] = useState(false)
  const named = namedFiles(parse(withDisabledLines(whole.program)))
  const unused = [...whole.files.keys()].filter((file) => !named.has(file))
  const files = new Map([...whole.files].filter(([file]) => withUnused || named.has(file)))
  const contents = { ...whole, files }
  const secretFiles = allSecretFiles.filter((file) => files.has(file))
  const { name, keys } = contents
  const generated = keys.filter(({ kind }) => kind === 'secretKey').length
  const secrets = secretFiles.map((file) => `"${file}"`)
  if (generated > 0) secrets.unshift(plural(generated, 'generated secret key'))
  const packed = [...files].filter(([file]) => withSecrets || !secretFiles.includes(file))

  function submit(): void {
    const zip = writeWorkspaceZip(
      withSecrets
        ? { ...contents, keys: withoutBulk(keys) }
        : withoutSecrets(contents, secretFiles),
    )
    if (zip instanceof FileFault) return setProblem(zip.about('The workspace').message)
    download(`${name}${withSecrets ? '.SECRET' : ''}.zip`, zip)
    if (isOpen) markSaved(contents.program)
    if (isOpen && withSecrets) markKeysInUse()
    closeDialog()
  }
  return (
    <Form submit="Export" onSubmit={submit}>
      <p>The zip of “{name}” holds:</p>
      <ul className="plain-list export-list" aria-label="In the zip">
        <li className="entry">the program</li>
        {packed.map(([file, bytes]) => (
          <li key={file} className="entry">
            <span className="clip grow">{file}</span>
            <span className="entry-detail">{formatBytes(bytes.length)}</span>
          </li>
        ))}
      </ul>
      {unused.length > 0 && (
        <Checkbox checked={withUnused} onChange={setWithUnused}>
          Include files that the program does not use: {unused.join(', ')}
        </Checkbox>
      )}
      {secrets.length > 0 && (
        <>
          <Checkbox checked={withSecrets} onChange={setWithSecrets}>
            Include secret keys
          </Checkbox>
          <p className="note small" data-tone={withSecrets ? 'warning' : undefined}>
            {withSecrets
              ? `Included: ${secrets.join(', ')}. Whoever has the zip can decrypt your ciphertexts.`
              : `Left out: ${secrets.join(', ')}. ${generated > 0 ? 'On import, new keys are generated.' : ''}`}
          </p>
        </>
      )}
      <Problem>{problem}</Problem>
    </Form>
  )
}
