import type { CSSProperties, ReactNode } from 'react'
import type { Element } from '../../src/labs/ring/ring.ts'
import { power, signed } from './notation.ts'
import { useShown } from './residues.ts'
import { SMALL_RING } from './Table.tsx'

const MOST_ROWS = 4
/** A long row shows this many slots at each end. */
const ENDS = 4

interface SlotRowsProps {
  title: string
  /** In the CRT basis. */
  element: Element
  /** The units, as they are laid out. */
  rows: number[][]
  /** How far the rows have turned left. A value keeps its colour as it moves. */
  turned?: number
}

export function SlotRows({ title, element, rows, turned = 0 }: SlotRowsProps): ReactNode {
  const { field, slotOf, dimension } = element.ring
  const values = useShown(field)(element.coefficients)
  const isWhole = dimension <= SMALL_RING
  const shownRows = isWhole ? rows : rows.slice(0, MOST_ROWS)
  const { length } = rows[0]
  const columns = [...rows[0].keys()].filter((c) => isWhole || c < ENDS || c >= length - ENDS)
  const width = `${Math.max(6, String(field.q).length + 2)}ch`
  const colour = (column: number): CSSProperties => {
    const origin = columns.indexOf((column + turned) % length)
    const hue = 250 + (360 * origin) / columns.length
    return origin < 0 ? {} : { background: `oklch(0.7 0.15 ${hue} / 0.25)` }
  }
  return (
    <figure className="ring-slots" aria-label={title}>
      <figcaption>{title}</figcaption>
      {shownRows.map((row) => (
        <ol key={row[0]} className="plain-list">
          {columns.map((column, i) => (
            <li
              key={column}
              style={{ width, ...colour(column) }}
              data-after-gap={i > 0 && column > columns[i - 1] + 1}
            >
              <span className="muted">{power('ω', row[column])}</span>
              <b className="mono">{signed(values[slotOf[row[column]]])}</b>
            </li>
          ))}
        </ol>
      ))}
      {shownRows.length < rows.length && (
        <p className="muted small">
          The first {shownRows.length} of {rows.length} rows.
        </p>
      )}
    </figure>
  )
}
