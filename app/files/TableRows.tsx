import { Fragment, type ReactNode } from 'react'
import type { PreviewRow, TablePreview } from '../../src/formats/table/preview.ts'
import { plural } from '../../src/model/figures.ts'
import type { TableOptions } from '../../src/model/tables.ts'
import { Checkbox } from '../ui/Field.tsx'

interface TableRowsProps {
  name: string
  preview: TablePreview
  options: TableOptions
  chosen: number[]
  onColumn: (at: number, isOn: boolean) => void
  onRow: (number: number, counts: boolean) => void
}

/** The ends of a table and what is left out of it, with a checkbox on each column and row. */
export function TableRows(props: TableRowsProps): ReactNode {
  const { name, preview, options, chosen, onColumn, onRow } = props
  const { columns, rows } = preview
  // The options are ahead of the preview while the worker reads.
  const counts = ({ number, role }: PreviewRow): boolean =>
    Boolean(options.keep?.includes(number)) || (role === 'data' && !options.skip?.includes(number))
  return (
    <div className="column-picker" tabIndex={0}>
      <table aria-label={`Columns of ${name}`}>
        <thead>
          <tr>
            <th scope="col">Row</th>
            {columns.map(({ label }, at) => (
              <th key={at} scope="col" data-chosen={chosen.includes(at)}>
                <Checkbox checked={chosen.includes(at)} onChange={(isOn) => onColumn(at, isOn)}>
                  {label}
                </Checkbox>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Fragment key={row.number}>
              {row.hiddenBefore > 0 && (
                <tr>
                  <td colSpan={columns.length + 1} className="muted">
                    ⋮ {plural(row.hiddenBefore, 'more row')}
                  </td>
                </tr>
              )}
              {row.role !== 'heading' && (
                <tr data-counts={counts(row)}>
                  <th scope="row">
                    <label className="row">
                      <input
                        type="checkbox"
                        aria-label={`Count row ${row.number}`}
                        checked={counts(row)}
                        disabled={row.role === 'title'}
                        onChange={() => onRow(row.number, !counts(row))}
                      />
                      {row.number}
                      {row.role !== 'data' && <span className="badge">{row.role}</span>}
                    </label>
                  </th>
                  {columns.map(({ numeric }, at) => (
                    <td
                      key={at}
                      data-chosen={chosen.includes(at) && counts(row)}
                      data-numeric={numeric}
                    >
                      {row.cells[at]}
                    </td>
                  ))}
                </tr>
              )}
            </Fragment>
          ))}
        </tbody>
      </table>
    </div>
  )
}
