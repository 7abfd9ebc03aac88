import type { ReactNode } from 'react'
import type { TableChoice, TableOptions } from '../../src/model/tables.ts'
import { Button } from '../ui/Button.tsx'
import { capitalized } from './names.ts'

/** A button for each way to read an ambiguous table. */
export function TableChoices(props: {
  choices: TableChoice[]
  onChoose: (options: TableOptions) => void
}): ReactNode {
  if (props.choices.length === 0) return null
  return (
    <div className="row table-choices">
      {props.choices.map(({ label, options }) => (
        <Button key={label} onClick={() => props.onChoose(options)}>
          {capitalized(label)}
        </Button>
      ))}
    </div>
  )
}
