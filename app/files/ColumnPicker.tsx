import { useCallback, useEffect, useEffectEvent, useState, type ReactNode } from 'react'
import type { TablePreview } from '../../src/formats/table/preview.ts'
import { plural } from '../../src/model/figures.ts'
import { withChoice, type TableOptions } from '../../src/model/tables.ts'
import { Choice, Field, Problem } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import { isFailure } from '../worker/connection.ts'
import type { DataLine, Pick, Picked } from './data-files.ts'
import type { Upload } from './upload.ts'
import { capitalized } from './names.ts'
import { TableChoices } from './TableChoices.tsx'
import { TableRows } from './TableRows.tsx'
import { useAnalyst } from './useAnalyst.ts'

interface ColumnPickerProps {
  upload: Upload
  /** For a model, which takes all the columns of numbers together. */
  isOneMatrix?: boolean
  /** Null while the choice is being read, or cannot be. */
  onChange: (lines: DataLine[] | null) => void
}

/** A table's rows, in which the user ticks columns and settles what is ambiguous. */
export function ColumnPicker({
  upload,
  isOneMatrix = false,
  onChange,
}: ColumnPickerProps): ReactNode {
  const [pick, setPick] = useState<Pick>({
    options: {},
    columns: null,
    isForModel: isOneMatrix,
    apart: false,
  })
  const answer = useAnalyst<Picked>(
    useCallback((api) => api.pickFromTable(upload, pick), [upload, pick]),
  )
  const picked = isFailure(answer) ? null : answer
  // The last rows stay in view, and keep the focus, while the next are read.
  const [shown, setShown] = useState<Picked | null>(null)
  if (picked?.preview && picked !== shown) setShown(picked)

  const report = useEffectEvent(onChange)
  useEffect(
    () => report(picked && 'lines' in picked.outcome ? picked.outcome.lines : null),
    [picked],
  )

  const chosen = pick.columns ?? shown?.columns ?? []
  const choose = (choice: TableOptions): void =>
    setPick({ ...pick, options: withChoice(pick.options, choice) })
  const tick = (columns: number[]): void =>
    setPick({ ...pick, columns: columns.toSorted((a, b) => a - b) })
  return (
    <>
      {shown?.preview && (
        <>
          <div className="row table-settings">
            <Layout preview={shown.preview} pick={pick} onChange={setPick} />
            {shown.preview.numericColumns.length > 1 && (
              <button
                type="button"
                className="link"
                onClick={() => tick(shown.preview?.numericColumns ?? [])}
              >
                Tick all columns of numbers
              </button>
            )}
            {chosen.filter((at) => shown.preview?.numericColumns.includes(at)).length > 1 &&
              !isOneMatrix && (
                <Choice
                  label={`Variables from ${upload.name}`}
                  value={pick.apart ? 'apart' : 'matrix'}
                  options={{ matrix: 'One matrix', apart: 'A variable each' }}
                  onChange={(way) => setPick({ ...pick, apart: way === 'apart' })}
                />
              )}
          </div>
          <TableRows
            name={upload.name}
            preview={shown.preview}
            options={pick.options}
            chosen={chosen}
            onColumn={(at, isOn) => tick(isOn ? [...chosen, at] : chosen.filter((it) => it !== at))}
            onRow={(number, counts) => choose(counts ? { keep: [number] } : { skip: [number] })}
          />
        </>
      )}
      {answer === null && <p className="small muted">Reading…</p>}
      {isFailure(answer) && <Problem className="small">{answer.failure}</Problem>}
      {picked && <Outcome picked={picked} onChoose={choose} />}
    </>
  )
}

function Layout(props: {
  preview: TablePreview
  pick: Pick
  onChange: (pick: Pick) => void
}): ReactNode {
  const { preview, pick, onChange } = props
  const { sheetNames, rows } = preview
  const header = pick.options.header ?? rows.find(({ role }) => role === 'heading')?.number ?? 0
  const headings = rows.map(({ number }) => ({ value: String(number), label: `Row ${number}` }))
  return (
    <>
      {sheetNames.length > 1 && (
        <Field label="Sheet">
          {(id) => (
            <Select
              id={id}
              value={pick.options.sheet ?? sheetNames[0]}
              options={sheetNames}
              onChange={(sheet) => onChange({ ...pick, options: { sheet }, columns: null })}
            />
          )}
        </Field>
      )}
      <Field label="Headings">
        {(id) => (
          <Select
            id={id}
            value={String(header)}
            options={[{ value: '0', label: 'None' }, ...headings]}
            onChange={(row) =>
              onChange({ ...pick, options: { ...pick.options, header: Number(row) } })
            }
          />
        )}
      </Field>
    </>
  )
}

function Outcome(props: { picked: Picked; onChoose: (choice: TableOptions) => void }): ReactNode {
  const { outcome, preview } = props.picked
  if ('finding' in outcome) {
    return (
      <>
        <Problem className="small">The table {outcome.finding}</Problem>
        <TableChoices choices={outcome.choices} onChoose={props.onChoose} />
      </>
    )
  }
  const omitted = preview?.omittedCount ?? 0
  return (
    <p className="small muted">
      {capitalized(outcome.summary)}.{omitted > 0 && ` ${plural(omitted, 'row')} left out.`}
    </p>
  )
}
