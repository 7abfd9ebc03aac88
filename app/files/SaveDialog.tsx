import { Copy, Download } from 'lucide-react'
import { useEffect, useMemo, useState, type ReactNode } from 'react'
import { MAX_BASE64_STRING_BYTES, toBase64, toBase64Bytes } from '../../src/formats/base64.ts'
import { compressionsFor, RECIPIENTS, type Recipient } from '../../src/formats/recipients.ts'
import { formatBytes } from '../../src/model/figures.ts'
import type { Compression, ObjectKind } from '../../src/model/files.ts'
import { MAIN_KEY_SET, type KeySet } from '../../src/model/keys.ts'
import { isOp } from '../../src/model/operations.ts'
import {
  describeParameters,
  parametersKey,
  type KeyParameters,
} from '../../src/model/parameters.ts'
import { isEncryption } from '../../src/model/plan.ts'
import { layoutFile } from '../../src/session/layout-file.ts'
import type { Failure, SaveOptions, SaveTarget, Source } from '../../src/session/protocol.ts'
import { PaillierSaving } from '../paillier/PaillierSaving.tsx'
import { isAdditive } from '../parameters/scheme.ts'
import { pinParameters } from '../parameters/settings.ts'
import { Activity } from '../shell/Activity.tsx'
import { closeDialog } from '../state/dialogs.ts'
import { keyParametersOf, useAnalysis, useResults, type Ran } from '../state/results.ts'
import { markKeysInUse } from '../state/unsaved.ts'
import { editProgram, useWorkspace } from '../state/workspace.ts'
import { Button } from '../ui/Button.tsx'
import { copyText } from '../ui/clipboard.ts'
import { Dialog, DialogActions } from '../ui/Dialog.tsx'
import { download } from '../ui/download.ts'
import { Checkbox, Choice, Field, Problem } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import { isFailure } from '../worker/connection.ts'
import { save } from '../worker/runner.ts'
import { capitalized, KIND_LABELS, stemFor } from './names.ts'
import './files.css'

type Encoding = 'binary' | 'base64'

let lastChoice: Required<SaveOptions> & { encoding: Encoding } = {
  recipient: 'node-seal',
  seeded: false,
  encoding: 'binary',
  compression: 'zstd',
}

const COMPRESSION_LABELS: Record<Compression, string> = { zstd: 'zstd', zlib: 'zlib', none: 'None' }

/** A seeded file is made anew, which takes the secret key. */
const hasSecretKey = (keySet: KeySet | undefined): boolean =>
  keySet?.sources.secretKey.from !== 'nowhere'

interface Subject {
  canBeSeeded: boolean
  source: Source
  target: SaveTarget
  kind: ObjectKind
  stem: string
  keySet: string | null
  parameters: KeyParameters | null
}

export function SaveDialog(props: { target: Exclude<SaveTarget, { kind: 'step' }> }): ReactNode {
  const { target } = props
  const source = useWorkspace((workspace) => workspace.source)
  const analysis = useAnalysis()
  const current = keyParametersOf(analysis)
  const kind = target.kind === 'variable' ? 'plaintext' : target.kind
  const key = 'keySet' in target ? target : null
  const name = 'name' in target ? target.name : null
  const keySet = key?.parameters
    ? undefined
    : analysis?.keySets.find((set) => set.name === key?.keySet)
  const isMadeHere =
    key !== null && keySet?.sources[key.kind].from !== 'file' && hasSecretKey(keySet)
  return (
    <Dialog title={capitalized(`${KIND_LABELS[kind]} ${name ?? ''}`.trim())} onClose={closeDialog}>
      <Saving
        canBeSeeded={isMadeHere && kind !== 'secretKey'}
        source={source}
        target={target}
        kind={kind}
        stem={name ?? stemFor(kind, key?.keySet)}
        keySet={key?.keySet ?? null}
        parameters={key?.parameters ?? current}
      />
    </Dialog>
  )
}

interface SaveStepProps {
  step: number
  name: string
  parts?: number[]
}

export function SaveStepDialog(props: SaveStepProps): ReactNode {
  // Step numbers mean nothing in another run, so the dialog keeps to the one that it opened on.
  const [ran] = useState(() => useResults.getState().ran)
  return ran && <SaveStep {...props} ran={ran} />
}

function SaveStep({ step, name, parts = [step], ran }: SaveStepProps & { ran: Ran }): ReactNode {
  const isReplaced = useResults((results) => results.ran?.result !== ran.result)
  const [target, setTarget] = useState({ kind: 'step', step } as const)
  const { op, result, keySet } = ran.result.steps[target.step]
  const kind = result === 'ciphertext' ? result : 'plaintext'
  const prefix = kind === 'ciphertext' && keySet !== MAIN_KEY_SET ? `${keySet}-` : ''
  const suffix = parts.length > 1 ? `-${parts.indexOf(target.step) + 1}` : ''
  const output = ran.result.outputs.find(({ steps }) => steps.includes(step))
  return (
    <Dialog title={capitalized(`${kind} ${name}`)} onClose={closeDialog}>
      {output?.placements && (
        <p className="note">
          Its values do not lie in the order of the slots.{' '}
          <button
            type="button"
            className="link"
            onClick={() => download(`${name}.layout.json`, layoutFile(output) ?? '')}
          >
            Download the layout
          </button>
          , which gives the slot of each.
        </p>
      )}
      {parts.length > 1 && (
        <Field label={`It takes ${parts.length} ciphertexts, each a file of its own`}>
          {(id) => (
            <Select
              id={id}
              value={String(target.step)}
              options={parts.map((part, i) => ({ value: String(part), label: `Part ${i + 1}` }))}
              onChange={(part) => setTarget({ kind: 'step', step: Number(part) })}
            />
          )}
        </Field>
      )}
      {isReplaced ? (
        <Problem>The program has run again meanwhile. Choose the value once more.</Problem>
      ) : (
        <Saving
          canBeSeeded={
            isOp(op) &&
            isEncryption(op) &&
            hasSecretKey(ran.result.keySets.find((set) => set.name === keySet))
          }
          source={ran.source}
          target={target}
          kind={kind}
          stem={prefix + name + suffix}
          keySet={kind === 'ciphertext' ? keySet : null}
          parameters={keyParametersOf(ran.result)}
        />
      )}
    </Dialog>
  )
}

/** The bytes for these choices; null while they are being made. */
function useSaved(
  source: Source,
  target: SaveTarget,
  options: SaveOptions,
): Uint8Array | Failure | null {
  const [saved, setSaved] = useState<{
    target: SaveTarget
    options: SaveOptions
    answer: Uint8Array | Failure
  } | null>(null)
  useEffect(() => {
    void save(source, target, options).then((answer) => setSaved({ target, options, answer }))
  }, [source, target, options])
  return saved?.target === target && saved.options === options ? saved.answer : null
}

/** For TenSEAL, keys travel in a context, which the name should say. */
function fileStem({ kind, stem }: Subject, recipient: Recipient): string {
  if (recipient !== 'tenseal' || kind === 'ciphertext' || kind === 'parameters') return stem
  return stem.replace(stemFor(kind), kind === 'secretKey' ? 'secret-context' : 'context')
}

function Saving(subject: Subject): ReactNode {
  const { source, target, kind, keySet, parameters, canBeSeeded } = subject
  const [choice, setChoice] = useState(lastChoice)
  useEffect(() => void (lastChoice = choice), [choice])
  const { encoding, recipient } = choice
  const compressions = compressionsFor(recipient)
  const compression = compressions.includes(choice.compression)
    ? choice.compression
    : compressions[0]
  const seeded = canBeSeeded && choice.seeded
  const options = useMemo(
    () => ({ compression, recipient, seeded }),
    [compression, recipient, seeded],
  )
  const saved = useSaved(source, target, options)
  const analysis = useAnalysis()
  // A file does not depend on the scale, which only says how later values are encoded.
  const isChosen = analysis?.chosen.settings.some((setting) => setting !== 'scale')
  const current = analysis?.parameters
  const isCurrent = current && parameters && parametersKey(current) === parametersKey(parameters)
  const toPin = isChosen && isCurrent ? current : null
  const bytes = isFailure(saved) ? null : saved
  const file = `${fileStem(subject, recipient)}.${encoding === 'binary' ? 'bin' : 'b64'}`

  if (isAdditive(parameters?.scheme)) {
    return (
      <PaillierSaving
        saved={saved}
        stem={subject.stem}
        keySet={keySet}
        isSecret={kind === 'secretKey'}
      />
    )
  }

  const handOver = (give: (content: Uint8Array) => unknown) => (): void => {
    if (!bytes) return
    give(bytes)
    if (keySet !== null) markKeysInUse()
    closeDialog()
    if (toPin) editProgram((text) => pinParameters(text, toPin))
  }
  const what = `the ${KIND_LABELS[kind]}${keySet === null ? '' : ` of key set ${keySet}`} as base64`
  return (
    <>
      <p className="muted small">
        {keySet !== null && `Belongs to key set ${keySet}. `}
        {parameters && `${describeParameters(parameters)}.`}
        {toPin && ' Saving the file pins these parameters, so that it still fits after an edit.'}
      </p>
      {kind === 'secretKey' && (
        <p className="note" data-tone="warning">
          Whoever has this key can decrypt every ciphertext of the set.
        </p>
      )}
      <div className="save-choices">
        <span className="muted">For</span>
        <Select
          aria-label="For"
          value={recipient}
          options={Object.entries(RECIPIENTS).map(([value, { label }]) => ({
            value: value as Recipient,
            label,
          }))}
          onChange={(value) => setChoice({ ...choice, recipient: value })}
        />
        <p className="small muted save-help">{RECIPIENTS[recipient].help}</p>
        <span className="muted">Format</span>
        <Choice
          label="Format"
          value={encoding}
          options={{ binary: 'Binary', base64: 'Base64' }}
          onChange={(value) => setChoice({ ...choice, encoding: value })}
        />
        {compressions.length > 1 && (
          <>
            <span className="muted">Compression</span>
            <Choice
              label="Compression"
              value={compression}
              options={COMPRESSION_LABELS}
              onChange={(value) => setChoice({ ...choice, compression: value })}
            />
          </>
        )}
        {canBeSeeded && (
          <>
            <span className="muted">Size</span>
            <Checkbox
              checked={seeded}
              onChange={(value) => setChoice({ ...choice, seeded: value })}
            >
              Seeded: half the size
            </Checkbox>
          </>
        )}
        <span className="muted">File</span>
        {saved === null && <Activity />}
        {isFailure(saved) && <Problem>{saved.failure}</Problem>}
        {bytes && (
          <output>
            <code>{file}</code>,{' '}
            {formatBytes(encoding === 'binary' ? bytes.length : 4 * Math.ceil(bytes.length / 3))}
          </output>
        )}
      </div>
      <DialogActions>
        <Button
          icon={Copy}
          disabled={!bytes || bytes.length > MAX_BASE64_STRING_BYTES}
          onClick={handOver((content) => copyText(toBase64(content), what))}
        >
          Copy as base64
        </Button>
        <Button
          variant="primary"
          icon={Download}
          disabled={!bytes}
          onClick={handOver((content) =>
            download(file, encoding === 'binary' ? content : toBase64Bytes(content)),
          )}
        >
          Download
        </Button>
      </DialogActions>
    </>
  )
}
