import { useState, type ReactNode } from 'react'
import { currentSource } from '../state/workspace.ts'
import { Problem } from '../ui/Field.tsx'
import { rangesAround } from '../worker/analyst.ts'
import { isFailure } from '../worker/connection.ts'
import { asEnds, EndFields, RangeGrid, type Ends } from './RangeGrid.tsx'

interface RangeFieldsProps {
  ranges: Ends[]
  isSecret: boolean
  /** The program up to this variable, and its data; null while that cannot be read. */
  data: { before: string; expression: string } | null
  onChange: (ranges: Ends[]) => void
}

/** One range, or one for each column, typed or filled in from the data. */
export function RangeFields({ ranges, isSecret, data, onChange }: RangeFieldsProps): ReactNode {
  const [problem, setProblem] = useState<string | null>(null)
  const placeholder = isSecret ? 'automatic' : 'none'

  async function fill(): Promise<void> {
    if (!data) return
    const found = await rangesAround({ ...currentSource(), program: data.before }, data.expression)
    setProblem(isFailure(found) ? found.failure : null)
    if (!isFailure(found)) onChange(found.map(asEnds))
  }
  return (
    <>
      {ranges.length > 1 ? (
        <RangeGrid ranges={ranges} onChange={onChange} />
      ) : (
        <EndFields
          ends={ranges[0]}
          placeholder={placeholder}
          onChange={(ends) => onChange([ends])}
        />
      )}
      <p className="row small muted range-actions">
        <button type="button" className="link" disabled={!data} onClick={() => void fill()}>
          Fill from the data
        </button>
        {ranges.length > 1 && (
          <button type="button" className="link" onClick={() => onChange([['', '']])}>
            One range for all
          </button>
        )}
        {isSecret
          ? 'Ranges are public. A table gets one for each column.'
          : 'With a range, a server can replace these numbers without new code.'}
      </p>
      <Problem>{problem}</Problem>
    </>
  )
}
