import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { csvFile } from '../../src/formats/table/write.ts'
import { range } from '../../src/labs/ring/integers.ts'
import type { Basis, Ring } from '../../src/labs/ring/ring.ts'
import { IconButton } from '../ui/Button.tsx'
import { download } from '../ui/download.ts'
import { usePage } from '../ui/Pager.tsx'
import { lowered, power, powerfulName, signed } from './notation.ts'

/** A column of numbers, or one that names the rows. */
export type Column = { heading: string } & (
  { values: ArrayLike<number>; isResult?: boolean } | { label: (row: number) => string }
)

/** Up to this many rows are all shown. */
export const SMALL_RING = 64
const PAGE_ROWS = 16

/** The column that names the elements of a basis. */
export function basisColumn(ring: Ring, basis: Basis, root = 'ω'): Column {
  if (basis === 'crt') return { heading: 'Slot', label: (slot) => power(root, ring.units[slot]) }
  if (basis === 'decoding') return { heading: 'Element', label: (j) => `d${lowered(j)}` }
  return { heading: 'Element', label: (j) => powerfulName(ring, j) }
}

interface TableProps {
  title: string
  length: number
  columns: Column[]
  /** A sentence or two on what the table shows. */
  children: ReactNode
}

function csvOf({ length, columns }: TableProps): string {
  const rows = range(length).map((row) =>
    columns.map((column) => ('label' in column ? column.label(row) : column.values[row])),
  )
  return csvFile([columns.map(({ heading }) => heading), ...rows])
}

export function Table(props: TableProps): ReactNode {
  const { title, length, columns, children } = props
  const { items, pager } = usePage(range(length), length <= SMALL_RING ? length : PAGE_ROWS, 'rows')
  const fileName = `${title.toLowerCase().replaceAll(' ', '-')}.csv`
  return (
    <section className="ring-table">
      <header className="row">
        <h2 className="grow">{title}</h2>
        <IconButton
          icon={Download}
          label={`Download “${title}” as CSV`}
          onClick={() => download(fileName, csvOf(props))}
        />
      </header>
      <p className="muted">{children}</p>
      <div>
        <div className="ring-scroll" tabIndex={0}>
          <table aria-label={title}>
            <thead>
              <tr>
                {columns.map((column) => (
                  <th key={column.heading} scope="col" data-label={'label' in column}>
                    {column.heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {items.map((row) => (
                <tr key={row}>
                  {columns.map((column) =>
                    'label' in column ? (
                      <th key={column.heading} scope="row" data-label>
                        {column.label(row)}
                      </th>
                    ) : (
                      <td
                        key={column.heading}
                        data-result={column.isResult}
                        data-zero={column.values[row] === 0}
                      >
                        {signed(column.values[row])}
                      </td>
                    ),
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        {pager}
      </div>
    </section>
  )
}
