import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useRef, type ReactNode } from 'react'
import { formatScalar, isComplex, type Scalar } from '../../src/math/scalar.ts'
import type { Shape } from '../../src/model/values.ts'
import { placeOf } from '../outputs/places.ts'
import { Term } from '../ui/Term.tsx'
import { formatError } from './figures.ts'
import type { Comparison } from './slots.ts'

const ROW_HEIGHT = 21
/** Browsers cap the height of an element at some millions of pixels. */
const MOST_ROWS = 500_000

interface SlotTableProps {
  comparison: Comparison
  heading: string
  /** Given, each value goes by its index on every axis. */
  shape: Shape | null
  /** Any difference is wrong, as under BFV and BGV. */
  isExact: boolean
  /** A new object scrolls to its slot. */
  focus: { slot: number } | null
}

/** Draws only the rows in view. */
export function SlotTable(props: SlotTableProps): ReactNode {
  const { comparison, heading, shape, isExact, focus } = props
  const { decrypted, expected, errors, indices } = comparison
  const count = Math.min(comparison.count, MOST_ROWS)
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is memoized.
  const rows = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 16,
  })
  useEffect(() => {
    if (focus) rows.scrollToIndex(focus.slot, { align: 'center' })
  }, [focus, rows])

  const visible = rows.getVirtualItems()
  const above = visible.at(0)?.start ?? 0
  const below = rows.getTotalSize() - (visible.at(-1)?.end ?? 0)

  return (
    <>
      <div ref={scroller} className="slot-table" tabIndex={0}>
        <table aria-label="Expected and decrypted values" aria-rowcount={count + 1}>
          <thead>
            <tr aria-rowindex={1}>
              <th scope="col" style={{ width: Math.max(52, 22 * (shape?.length ?? 0) + 8) }}>
                {heading}
              </th>
              <th scope="col">
                <Term name="expected" />
              </th>
              <th scope="col">decrypted</th>
              <th scope="col">error</th>
            </tr>
          </thead>
          <tbody className="mono">
            <tr aria-hidden style={{ height: above }} />
            {visible.map(({ index }) => (
              <tr
                key={index}
                aria-rowindex={index + 2}
                data-wrong={isExact && errors !== null && errors[index] > 0}
                data-focus={index === focus?.slot}
                style={{ height: ROW_HEIGHT }}
              >
                <th scope="row">
                  {shape ? placeOf(indices?.[index] ?? index, shape).replaceAll(' ', '') : index}
                </th>
                <Cell value={expected?.[index]} />
                <Cell value={decrypted?.[index]} />
                <td>{errors ? formatError(errors[index]) : '–'}</td>
              </tr>
            ))}
            <tr aria-hidden style={{ height: below }} />
          </tbody>
        </table>
      </div>
      {count < comparison.count && (
        <p className="muted small">The table ends after {count} rows.</p>
      )}
    </>
  )
}

function Cell({ value }: { value: Scalar | undefined }): ReactNode {
  if (value === undefined) return <td>–</td>
  return <td title={formatScalar(value, 17)}>{formatCell(value)}</td>
}

function formatCell(value: Scalar): string {
  if (isComplex(value)) return formatScalar(value, 4).replaceAll(' ', '')
  if (typeof value === 'bigint' || value === 0) return String(value)
  const size = Math.abs(value)
  return size < 1e-3 || size >= 1e10 ? value.toExponential(4) : formatScalar(value, 10)
}
