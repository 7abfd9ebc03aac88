import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatBytes } from '../../src/model/figures.ts'
import { IconButton } from '../ui/Button.tsx'
import { Choice, Problem, TextInput } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import { ArrayPicker } from './ArrayPicker.tsx'
import { ColumnPicker } from './ColumnPicker.tsx'
import type { Amendment, Entry } from './entries.ts'
import type { SealIdentity } from './identify.ts'
import { capitalized, KIND_LABELS } from './names.ts'
import { SecretBadge } from './SecretBadge.tsx'

interface UploadEntryProps {
  entry: Entry
  /** Whether the uploads make a program of their own. */
  alone: boolean
  onAmend: (change: Amendment) => void
  onRemove: () => void
}

export function UploadEntry({ entry, alone, onAmend, onRemove }: UploadEntryProps): ReactNode {
  const { upload, identity, load, needsName, problem } = entry
  const seal = identity && 'kinds' in identity ? identity : null
  const data = identity && 'data' in identity ? identity : null
  const choices = seal?.kinds.length === 1 ? seal.kinds[0] : []
  const mismatch = seal?.mismatch[alone ? 'alone' : 'here']
  return (
    <li aria-label={upload.name}>
      <div className="row upload-title">
        <strong className="clip">{upload.name}</strong>
        <span className="small muted grow">{formatBytes(upload.bytes.length)}</span>
        {!identity && <span className="small muted">Reading…</span>}
        {seal?.kinds.some(([kind]) => kind === 'secretKey') && <SecretBadge />}
        {load && choices.length > 1 && (
          <Select
            aria-label={`What ${upload.name} holds`}
            value={load.kinds[0]}
            options={choices.map((value) => ({ value, label: KIND_LABELS[value] }))}
            onChange={(kind) => onAmend({ kind })}
          />
        )}
        {load?.data && needsName && (
          <Choice
            label={`Kind of ${upload.name}`}
            value={load.data.secret ? 'secret' : 'public'}
            options={{ secret: 'Encrypt', public: 'Keep clear' }}
            onChange={(word) => onAmend({ secret: word === 'secret' })}
          />
        )}
        {load && needsName && (load.data?.variables.length ?? 1) <= 1 && (
          <TextInput
            aria-label={`Variable for ${upload.name}`}
            size={9}
            value={load.variable}
            onChange={(variable) => onAmend({ variable })}
          />
        )}
        <IconButton icon={X} label={`Remove ${upload.name}`} onClick={onRemove} />
      </div>
      {seal && <Facts {...seal} />}
      {data && !needsName && <p className="small muted">A file that the program asks for.</p>}
      {data?.data === 'table' && needsName && (
        <ColumnPicker upload={upload} onChange={(lines) => onAmend({ lines })} />
      )}
      {data?.data === 'arrays' && needsName && (
        <ArrayPicker arrays={data.arrays} onChange={(lines) => onAmend({ lines })} />
      )}
      <Problem className="small">
        {identity && 'problem' in identity ? identity.problem : problem}
      </Problem>
      {mismatch && <p className="small upload-mismatch">{mismatch}</p>}
    </li>
  )
}

function Facts({ phrase, facts }: SealIdentity): ReactNode {
  return (
    <>
      <p className="small">{capitalized(phrase)}</p>
      <dl className="small file-facts">
        {facts.map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </>
  )
}
