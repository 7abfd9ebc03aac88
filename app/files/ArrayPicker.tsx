import { useEffect, useEffectEvent, useState, type ReactNode } from 'react'
import { Checkbox, Problem } from '../ui/Field.tsx'
import type { ArrayPreview, DataLine } from './data-files.ts'
import { capitalized } from './names.ts'

interface ArrayPickerProps {
  arrays: ArrayPreview[]
  /** Null while no array is ticked. */
  onChange: (lines: DataLine[] | null) => void
}

/** The arrays of a NumPy file, each of which can become a variable. */
export function ArrayPicker({ arrays, onChange }: ArrayPickerProps): ReactNode {
  const [unticked, setUnticked] = useState<ArrayPreview['member'][]>([])
  const report = useEffectEvent(onChange)
  useEffect(() => {
    const lines = arrays.flatMap(({ member, outcome }) =>
      'line' in outcome && !unticked.includes(member) ? outcome.line : [],
    )
    report(lines.length > 0 ? lines : null)
  }, [arrays, unticked])

  return arrays.map(({ member, outcome }) => (
    <div key={member} className="small">
      {'problem' in outcome ? (
        <Problem>{outcome.problem}</Problem>
      ) : member === null ? (
        <p className="muted">{capitalized(outcome.summary)}.</p>
      ) : (
        <Checkbox
          checked={!unticked.includes(member)}
          onChange={(isOn) =>
            setUnticked(isOn ? unticked.filter((it) => it !== member) : [...unticked, member])
          }
        >
          <code>{member}</code> <span className="muted">{outcome.summary}</span>
        </Checkbox>
      )}
    </div>
  ))
}
