import type { ReactNode } from 'react'
import type { Files } from '../../src/model/files.ts'
import type { Source } from '../../src/session/protocol.ts'
import { Checkbox } from '../ui/Field.tsx'
import type { Identity } from './identify.ts'
import type { Upload } from './upload.ts'
import { areEqual, quotableName } from './names.ts'

/** An upload with the name of a file of the workspace, and other content. */
export interface Clash {
  name: string
  replaces: boolean
}

/** Data is taken for a correction. Keys and ciphertexts cannot be made again, so both are kept. */
export function clashesOf(
  uploads: Upload[],
  identities: Identity[] | undefined,
  files: Files,
  chosen: ReadonlyMap<string, boolean>,
): Clash[] {
  return uploads.flatMap((upload, index) => {
    const name = quotableName(upload.name)
    const [old, identity] = [files.get(name), identities?.[index]]
    if (!old || !identity || 'problem' in identity || areEqual(old, upload.bytes)) return []
    return { name, replaces: chosen.get(name) ?? !('kinds' in identity) }
  })
}

export const withoutFiles = (source: Source, names: string[]): Source =>
  names.length === 0
    ? source
    : { ...source, files: new Map([...source.files].filter(([name]) => !names.includes(name))) }

interface ReplaceChoiceProps {
  clash: Clash
  onChange: (replaces: boolean) => void
}

export function ReplaceChoice({ clash, onChange }: ReplaceChoiceProps): ReactNode {
  return (
    <div className="note">
      <Checkbox checked={clash.replaces} onChange={onChange}>
        Replace the earlier {clash.name}
      </Checkbox>
      <p className="small muted">
        {clash.replaces
          ? 'The lines that read it get the new content. Undo brings the earlier file back.'
          : 'Both are kept, and the new file gets a number in its name.'}
      </p>
    </div>
  )
}
