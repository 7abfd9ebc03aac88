import { FileUp } from 'lucide-react'
import { useCallback, useEffect, useState, type ReactNode } from 'react'
import type { ObjectKind } from '../../src/model/files.ts'
import { MAIN_KEY_SET } from '../../src/model/keys.ts'
import { KeySetField } from '../keys/KeySetField.tsx'
import { pinParameters } from '../parameters/settings.ts'
import { closeDialog } from '../state/dialogs.ts'
import { useAnalysis } from '../state/results.ts'
import { useStanding } from '../state/storage.ts'
import { editSource, syntaxOf, useWorkspace } from '../state/workspace.ts'
import { isBlank } from '../steps/rows.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox, Problem, VERBATIM } from '../ui/Field.tsx'
import { Form } from '../ui/Form.tsx'
import { isFailure } from '../worker/connection.ts'
import { openWorkspace } from '../workspaces/start.ts'
import { entriesFor, repeatedKind, type Amendment } from './entries.ts'
import type { Identified, Identity } from './identify.ts'
import { readUpload, type Upload } from './upload.ts'
import { isAwaited, isValue, withLoad } from './loading.ts'
import { KIND_LABELS, PASTED } from './names.ts'
import { clashesOf, ReplaceChoice, withoutFiles } from './Replacing.tsx'
import { receiveFiles } from './program-file.ts'
import { UploadEntry } from './UploadEntry.tsx'
import { useAnalyst } from './useAnalyst.ts'
import './files.css'

const TOPICS = {
  table: [
    'Bring a table',
    'A CSV file, an Excel workbook or a NumPy file. You pick its columns next. It stays in this browser.',
  ],
  library: [
    "Open a library's files",
    'Parameters, keys, ciphertexts and plaintexts from SEAL, Pyfhel, TenSEAL or python-paillier, together or one at a time. They stay in this browser.',
  ],
  any: [
    'Upload',
    'Tables, programs, workspaces, and the parameters, keys and ciphertexts of SEAL, Pyfhel, TenSEAL or python-paillier. They stay in this browser.',
  ],
}

interface UploadDialogProps {
  /** What the user has said that they bring. Any file is taken all the same. */
  topic?: 'table' | 'library'
  /** The kind whose upload button was pressed. */
  wanted?: ObjectKind
  keySet?: string
  files?: File[]
  /** What the user has already said about those files. */
  preset?: Amendment
}

const keys = new WeakMap<Upload, number>()
let lastKey = 0

/** An entry keeps what is ticked in it when one above it is removed. */
function keyOf(upload: Upload): number {
  const key = keys.get(upload) ?? ++lastKey
  keys.set(upload, key)
  return key
}

/** Null while the worker looks at the uploads. */
function useIdentified(uploads: Upload[]): (Identified & { isPartial?: true }) | null {
  const [analysis] = useState(useAnalysis())
  const answer = useAnalyst<Identified>(
    useCallback(
      (api) =>
        api.identify(uploads, {
          parameters: analysis?.parameters ?? null,
          isPaillier: analysis?.paillier !== undefined,
          areAutomatic: analysis?.chosen.settings.includes('coeff') ?? true,
        }),
      [uploads, analysis],
    ),
  )
  // While one more file is read, the others keep their identity, and so their pickers stay.
  const [known] = useState(new WeakMap<Upload, Identity>())
  if (answer === null) {
    const earlier = uploads.flatMap((upload) => known.get(upload) ?? [])
    return earlier.length > 0 ? { identities: earlier, own: 'none', isPartial: true } : null
  }
  if (!isFailure(answer)) {
    uploads.forEach((upload, index) => known.set(upload, answer.identities[index]))
    return answer
  }
  return { identities: uploads.map(() => ({ problem: answer.failure })), own: 'none' }
}

/** Takes any mix of parameters, keys, values and tables, and tells them apart by content. */
export function UploadDialog(props: UploadDialogProps): ReactNode {
  const { wanted, files: dropped, preset } = props
  const current = useWorkspace(({ source }) => source)
  const isExample = useStanding(({ untouched }) => untouched) && !isBlank(syntaxOf(current))
  const parameters = useAnalysis()?.parameters
  const [uploads, setUploads] = useState<Upload[]>([])
  const [unread, setUnread] = useState<string[]>([])
  const [amendments, setAmendments] = useState(new Map<Upload, Amendment>())
  const [chosenKeySet, setKeySet] = useState(props.keySet ?? MAIN_KEY_SET)
  const [shown, setShown] = useState(true)
  const [wantsAlone, setAlone] = useState<boolean | null>(null)
  const [replacing, setReplacing] = useState(new Map<string, boolean>())
  const { identities, own = 'none', isPartial } = useIdentified(uploads) ?? {}

  const [add] = useState(() => async (files: File[], said?: Amendment): Promise<void> => {
    const results = await Promise.all(files.map(readUpload))
    setUnread(results.filter((result) => typeof result === 'string'))
    const added = results.filter((result) => typeof result !== 'string')
    setUploads((old) => [...old, ...added])
    if (said) setAmendments(new Map(added.map((upload) => [upload, said])))
  })
  useEffect(() => void (dropped && add(dropped, preset)), [add, dropped, preset])

  const clashes = clashesOf(uploads, identities, current.files, replacing)
  const ready = withoutFiles(
    current,
    clashes.flatMap(({ name, replaces }) => (replaces ? name : [])),
  )
  const sealFiles = identities?.filter((identity) => 'kinds' in identity) ?? []
  const bringsValue = sealFiles.some(({ kinds }) => kinds.some(([kind]) => isValue(kind)))
  const isForeign = bringsValue && own === 'other'
  const canBeAlone =
    (isExample || (bringsValue && own !== 'none')) &&
    uploads.length > 0 &&
    !uploads.some(({ name }) => isAwaited(ready, name))
  // Files have nothing to do with an example, unless they were brought for one of its keys or lines.
  // A value that comes with other parameters than the program's is there to be looked at.
  const alone = canBeAlone && (wantsAlone ?? (isForeign || (isExample && !wanted && !preset)))
  const fresh = { program: sealFiles.length > 0 ? '' : 'scheme ckks\n', files: new Map() }
  const base = alone ? fresh : ready
  const keySet = alone ? MAIN_KEY_SET : chosenKeySet
  const entries = entriesFor(uploads, identities, base, { amendments, wanted, keySet })
  const loads = entries.flatMap(({ load }) => load ?? [])
  const kinds = loads.flatMap((load) => load.kinds)
  const repeated = repeatedKind(loads, base)

  function submit(): void {
    // Text is compared exactly, which takes integers.
    const hasText = loads.some(({ data }) => data?.variables.some(({ call }) => call === 'text'))
    const start = alone && hasText ? { ...fresh, program: 'scheme bfv\n' } : base
    const source = loads.reduce((so, load) => withLoad(so, load, keySet, shown), start)
    const fits = own !== 'other' && sealFiles.some(({ mismatch }) => mismatch.here === null)
    closeDialog()
    if (alone)
      void openWorkspace({
        name: sealFiles.length > 0 ? 'opened-files' : loads[0].name.replace(/\.[^.]*$/, ''),
        ...source,
      })
    else if (!parameters || !fits) editSource(source)
    else editSource({ ...source, program: pinParameters(source.program, parameters) })
  }

  const paste = (text: string): void => {
    if (text.trim())
      setUploads([...uploads, { name: PASTED, bytes: new TextEncoder().encode(text) }])
  }
  const [title, hint] = TOPICS[props.topic ?? 'any']
  const isOtherKind = wanted && loads.length > 0 && !kinds.includes(wanted)
  return (
    <Dialog
      title={wanted ? `Upload the ${KIND_LABELS[wanted]}` : title}
      wide={uploads.length > 0}
      onClose={closeDialog}
    >
      <Form
        submit="Load"
        disabled={
          loads.length === 0 ||
          isPartial ||
          !!repeated ||
          entries.some(({ problem, isUnsettled }) => problem ?? isUnsettled)
        }
        onSubmit={submit}
        aside={
          entries.some(({ needsName }) => needsName) && (
            <Checkbox checked={shown} onChange={setShown}>
              Add to the outputs
            </Checkbox>
          )
        }
      >
        <label className="drop-zone">
          <FileUp aria-hidden />
          <span>Choose files, or drop them here</span>
          <span className="small muted">{hint}</span>
          <input
            type="file"
            multiple
            onChange={({ target }) => {
              void receiveFiles([...(target.files ?? [])])
              target.value = ''
            }}
          />
        </label>
        <textarea
          className="input mono"
          rows={1}
          aria-label="Paste base64"
          placeholder="…or paste base64, hex or cells"
          value=""
          onPaste={(event) => {
            // Megabytes in a text field would stall the page.
            event.preventDefault()
            paste(event.clipboardData.getData('text'))
          }}
          onChange={({ target }) => target.value.length > 1 && paste(target.value)}
          {...VERBATIM}
        />
        {unread.map((problem) => (
          <Problem key={problem}>{problem}</Problem>
        ))}
        {entries.length > 0 && (
          <ul className="plain-list uploads" aria-label="Files to load">
            {entries.map((entry, index) => (
              <UploadEntry
                alone={alone}
                key={keyOf(entry.upload)}
                entry={entry}
                onAmend={(change) =>
                  setAmendments((old) =>
                    new Map(old).set(entry.upload, { ...old.get(entry.upload), ...change }),
                  )
                }
                onRemove={() => setUploads(uploads.toSpliced(index, 1))}
              />
            ))}
          </ul>
        )}
        {!alone &&
          clashes.map((clash) => (
            <ReplaceChoice
              key={clash.name}
              clash={clash}
              onChange={(replaces) => setReplacing(new Map(replacing).set(clash.name, replaces))}
            />
          ))}
        {repeated && (
          <Problem>
            Two files hold the {KIND_LABELS[repeated]}. Remove one of them from the list.
          </Problem>
        )}
        {isOtherKind && (
          <p className="note" data-tone="warning">
            This is not the {KIND_LABELS[wanted]}. It can be loaded as what it is.
          </p>
        )}
        {canBeAlone && (
          <Checkbox checked={alone} onChange={setAlone}>
            Start a new workspace with {uploads.length === 1 ? 'this file' : 'these files'}
          </Checkbox>
        )}
        {!alone && kinds.some((kind) => kind !== 'parameters' && kind !== 'plaintext') && (
          <KeySetField value={keySet} onChange={setKeySet} />
        )}
      </Form>
    </Dialog>
  )
}
