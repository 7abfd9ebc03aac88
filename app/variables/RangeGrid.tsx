import type { ReactNode } from 'react'
import type { Extent } from '../../src/math/round-range.ts'
import { TextField, TextInput } from '../ui/Field.tsx'
import './variables.css'

export type Ends = [low: string, high: string]

export const asEnds = ([low, high]: Extent): Ends => [String(low), String(high)]

interface RangeGridProps {
  ranges: Ends[]
  /** The columns' names, where they have any. */
  titles?: string[]
  onChange: (ranges: Ends[]) => void
}

/** A low and a high end for each column. */
export function RangeGrid({ ranges, titles = [], onChange }: RangeGridProps): ReactNode {
  return (
    <ul className="plain-list range-grid" aria-label="Ranges">
      {ranges.map(([low, high], at) => {
        const title = ranges.length === 1 ? 'All values' : (titles.at(at) ?? `Column ${at + 1}`)
        return (
          <li key={at} className="row">
            <span className="small clip grow" title={title}>
              {title}
            </span>
            <TextInput
              aria-label={`${title} from`}
              value={low}
              onChange={(end) => onChange(ranges.with(at, [end, high]))}
            />
            <TextInput
              aria-label={`${title} to`}
              value={high}
              onChange={(end) => onChange(ranges.with(at, [low, end]))}
            />
          </li>
        )
      })}
    </ul>
  )
}

interface EndFieldsProps {
  ends: Ends
  placeholder: string
  onChange: (ends: Ends) => void
}

/** One range for all values. */
export function EndFields({ ends: [low, high], placeholder, onChange }: EndFieldsProps): ReactNode {
  return (
    <div className="fields">
      <TextField
        label="Range from"
        placeholder={placeholder}
        value={low}
        onChange={(end) => onChange([end, high])}
      />
      <TextField
        label="Range to"
        placeholder={placeholder}
        value={high}
        onChange={(end) => onChange([low, end])}
      />
    </div>
  )
}
