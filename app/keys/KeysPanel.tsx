import {
  Download,
  Ellipsis,
  KeyRound,
  Pencil,
  Plus,
  RefreshCw,
  ShieldOff,
  Trash2,
  Upload,
  X,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { setSetting } from '../../src/language/edits.ts'
import { keySetUses, removeKeySet } from '../../src/language/statement-edits.ts'
import { formatBytes } from '../../src/model/figures.ts'
import {
  KEY_KINDS,
  KEY_LABELS,
  MAIN_KEY_SET,
  type KeyKind,
  type KeySet,
} from '../../src/model/keys.ts'
import {
  hasBatching,
  hasSpecialPrime,
  type PaillierParameters,
  type Parameters,
} from '../../src/model/parameters.ts'
import type { KeyListing } from '../../src/session/protocol.ts'
import { change, Setting } from '../parameters/Setting.tsx'
import { integersIn, loadedFile, writtenValue } from '../parameters/settings.ts'
import { openDialog } from '../state/dialogs.ts'
import { useKeys } from '../state/keys.ts'
import { notify } from '../state/notices.ts'
import { keyParametersOf, useAnalysis } from '../state/results.ts'
import { useSealDetails } from '../state/seal-details.ts'
import { editProgram, useSyntax, useWorkspace } from '../state/workspace.ts'
import { IconButton } from '../ui/Button.tsx'
import { CommitInput } from '../ui/Field.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { Section } from '../ui/Section.tsx'
import { Select } from '../ui/Select.tsx'
import { Explained, Term } from '../ui/Term.tsx'
import { belongsTo } from '../worker/runner.ts'
import {
  askForKeys,
  dropSecretKey,
  makeableKinds,
  offerKeyAsFile,
  useShownKeySet,
} from './actions.ts'
import { KeptKeys, SHORT_LABELS } from './KeptKeys.tsx'
import { keySetNames } from './key-sets.ts'
import './keys.css'

/** One key set, as far as the analysis knows it. */
interface Shown {
  name: string
  keySet: KeySet | undefined
  parameters: Parameters | PaillierParameters | null
  /** Its generated keys for the current parameters. */
  held: KeyListing[]
}

export function KeysPanel(): ReactNode {
  const names = keySetNames(useSyntax())
  const chosen = useShownKeySet((shown) => shown.name)
  const name = names.includes(chosen) ? chosen : MAIN_KEY_SET
  const analysis = useAnalysis()
  const parameters = keyParametersOf(analysis)
  const keySet = analysis?.keySets.find((set) => set.name === name)
  const listed = useKeys((keys) => keys.listed)
  const held = listed.filter((key) => parameters && belongsTo(key, name, parameters))
  const details = useSealDetails()
  const shown = { name, keySet, parameters, held }
  return (
    <Section
      title="Keys"
      actions={
        <>
          <Select
            aria-label="Key set shown"
            className="key-set-select"
            value={name}
            options={names}
            onChange={(value) => useShownKeySet.setState({ name: value })}
          />
          <IconButton
            icon={Plus}
            label="New key set"
            onClick={() => openDialog({ kind: 'nameKeySet', renaming: null })}
          />
          <KeySetMenu {...shown} />
        </>
      }
    >
      <ul className="plain-list">
        {KEY_KINDS.slice(0, analysis?.paillier ? 2 : undefined).map((kind) => (
          <Key key={kind} kind={kind} {...shown} />
        ))}
      </ul>
      {details && !analysis?.paillier && <Rotations keySet={keySet} />}
      {keySet?.sources.secretKey.from === 'nowhere' && (
        <p className="note small">Without its secret key, this set cannot decrypt.</p>
      )}
      {analysis?.steps.length === 0 && held.length === 0 && (
        <p className="small muted">
          <button type="button" className="link" onClick={() => void askForKeys(name, KEY_KINDS)}>
            Generate all keys
          </button>{' '}
          now, or let each step make those that it needs.
        </p>
      )}
      <KeptKeys />
    </Section>
  )
}

function KeySetMenu({ name, keySet, parameters, held }: Shown): ReactNode {
  const program = useSyntax()
  const isKnown = keySet && parameters
  const remove = (): void => {
    const use = keySetUses(program, name).find(({ kind }) => kind !== 'setting')
    if (use) notify(`Line ${use.span.line} still uses key set ${name}.`, 'problem')
    else editProgram(removeKeySet(program, name))
  }
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for key set ${name}`} />}>
      <MenuItem
        icon={KeyRound}
        disabled={!isKnown}
        onSelect={() => void askForKeys(name, KEY_KINDS)}
      >
        Generate all keys
      </MenuItem>
      <MenuItem
        icon={RefreshCw}
        disabled={held.length === 0 || keySet?.sources.secretKey.from !== 'generated'}
        onSelect={() =>
          parameters &&
          openDialog({
            kind: 'deleteKeys',
            keySet: name,
            parameters,
            regenerate: true,
          })
        }
      >
        Regenerate
      </MenuItem>
      <MenuItem
        icon={ShieldOff}
        disabled={!isKnown || keySet.sources.secretKey.from === 'nowhere'}
        onSelect={() => isKnown && void dropSecretKey(keySet, parameters)}
      >
        Drop the secret key
      </MenuItem>
      <MenuSeparator />
      <MenuItem
        icon={Pencil}
        disabled={name === MAIN_KEY_SET}
        onSelect={() => openDialog({ kind: 'nameKeySet', renaming: name })}
      >
        Rename
      </MenuItem>
      <MenuItem icon={Trash2} disabled={name === MAIN_KEY_SET} onSelect={remove}>
        Remove from the program
      </MenuItem>
    </Menu>
  )
}

function Key({ kind, name, keySet, parameters, held }: Shown & { kind: KeyKind }): ReactNode {
  const program = useSyntax()
  const file = loadedFile(program, kind, name)
  const fileBytes = useWorkspace(({ source }) => source.files.get(file ?? '')?.length)
  const analysis = useAnalysis()
  const sizeOfOne = analysis?.advice?.bytes[kind]
  const label = KEY_LABELS[kind]
  const isMakeable = !!keySet && !!parameters && makeableKinds(keySet, parameters).includes(kind)
  const steps = keySet?.galoisSteps ?? []
  const count = kind === 'galoisKeys' ? steps.length : 1
  const parts = held.filter(
    (key) => key.kind === kind && (key.galoisStep === null || steps.includes(key.galoisStep)),
  )
  // Asking for it writes the primes or the Galois steps that are missing, unless the user has.
  const hasPrimes = !!parameters && 'degree' in parameters && hasSpecialPrime(parameters)
  const lacksSlots =
    kind === 'galoisKeys' &&
    !!parameters &&
    'degree' in parameters &&
    !hasBatching(parameters) &&
    writtenValue(program, 'plain') !== null
  const canBeAllowed =
    !lacksSlots &&
    keySet?.sources[kind].from === 'generated' &&
    (hasPrimes || !!analysis?.chosen.settings.includes('coeff')) &&
    (kind !== 'galoisKeys' || steps.length > 0 || writtenValue(program, 'galois') === null)
  const isOffered = isMakeable || canBeAllowed

  let status: ReactNode = keySet?.sources[kind].from === 'nowhere' ? 'absent' : '—'
  if (file !== null) {
    status = (
      <Explained explanation={`From the file ${file}.`}>
        {fileBytes === undefined ? 'file missing' : `file, ${formatBytes(fileBytes)}`}
      </Explained>
    )
  } else if (lacksSlots) {
    status = <Term name="batching">needs batching</Term>
  } else if (!isOffered && parameters && keySet?.sources[kind].from === 'generated') {
    status = hasPrimes ? 'no steps' : 'needs two primes'
  } else if (isMakeable && parts.length >= count) {
    status = (
      <>
        {count === 1 && (
          <code className="fingerprint" title="Changes only when the key is regenerated">
            {parts[0].fingerprint}
          </code>
        )}
        {formatBytes(parts.reduce((total, { size }) => total + size, 0))}
      </>
    )
  } else if (isOffered) {
    status = (
      <>
        <button
          type="button"
          className="link"
          aria-label={`Generate the ${label}`}
          onClick={() => void askForKeys(name, [kind])}
        >
          generate
        </button>
        {isMakeable && sizeOfOne && ` ${formatBytes(count * sizeOfOne)}`}
      </>
    )
  }
  return (
    <li className="entry" aria-label={label}>
      <span className="key-name">
        <Term name={kind}>{SHORT_LABELS[kind]}</Term>
      </span>
      <span className="entry-detail clip">{status}</span>
      <IconButton
        icon={Download}
        label={`Download or copy the ${label}`}
        disabled={!isOffered && fileBytes === undefined}
        onClick={() => void offerKeyAsFile(name, kind)}
      />
      {file === null ? (
        <IconButton
          icon={Upload}
          label={`Upload or paste the ${label}`}
          onClick={() => openDialog({ kind: 'upload', wanted: kind, keySet: name })}
        />
      ) : (
        <IconButton
          icon={X}
          label={`Stop loading the ${label}`}
          onClick={() => editProgram((text) => setSetting(text, kind, null, name))}
        />
      )}
    </li>
  )
}

function commitRotations(text: string): string | void {
  if (['', 'all', 'none'].includes(text)) return change({ galois: text || null })
  const steps = integersIn(text)
  if (!steps?.length) return 'Give steps, such as 1, 2, -4; or all; or none.'
  change({ galois: `[${steps.join(', ')}]` })
}

function Rotations({ keySet }: { keySet: KeySet | undefined }): ReactNode {
  const written = writtenValue(useSyntax(), 'galois')
  const used = keySet?.galoisSteps.join(', ') ?? ''
  const toggle = { galois: written ? null : used ? `[${used}]` : 'none' }
  return (
    <Setting label="Galois steps" term="rotations" pinning={{ pinned: written !== null, toggle }}>
      {(id) => (
        <CommitInput
          id={id}
          value={written === null ? used : (integersIn(written)?.join(', ') ?? written)}
          placeholder="none used"
          onCommit={commitRotations}
        />
      )}
    </Setting>
  )
}
