import { ChevronDown, ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { isMeasured } from '../../src/labs/benchmarks/report.ts'
import { rowKey, rowsOf } from '../../src/labs/benchmarks/selection.ts'
import type { Outline } from '../../src/labs/benchmarks/suite.ts'
import { plural } from '../../src/model/figures.ts'
import { figuresOf, FIGURE_LOOKS, type FigureColumns } from './figures.ts'
import { ResultRow } from './ResultRow.tsx'
import { pick, type Results } from './state.ts'

/** A longer table starts with only its first group open. */
const MOST_OPEN_ROWS = 60

interface TableProps {
  suite: Outline
  picked: ReadonlySet<string>
  results: Results
}

export function ResultTable(props: TableProps): ReactNode {
  const { suite, results } = props
  const columns = figuresOf(suite, results)
  const isShort = rowsOf(suite).length <= MOST_OPEN_ROWS
  return (
    <div className="result-table">
      <table aria-label={suite.title}>
        <thead>
          <tr>
            <th rowSpan={2} scope="col">
              Operation
            </th>
            {columns.map(({ figure, references }) => (
              <th
                key={figure}
                scope="colgroup"
                colSpan={1 + references.length}
                className="first-figure"
              >
                {FIGURE_LOOKS[figure].title}
              </th>
            ))}
            <th rowSpan={2} scope="col" className="first-figure">
              Value
            </th>
          </tr>
          <tr>
            {columns.flatMap(({ figure, references }) => [
              <th key={figure} scope="col" className="figure first-figure live">
                This machine
              </th>,
              ...references.map(({ id, label }) => (
                <th key={`${figure} ${id}`} scope="col" className="figure">
                  {label}
                  <span className="published-mark"> published</span>
                </th>
              )),
            ])}
          </tr>
        </thead>
        {suite.groups.map((group, place) => (
          <GroupRows
            key={group.parameters}
            {...props}
            group={group}
            columns={columns}
            startsOpen={isShort || place === 0}
          />
        ))}
      </table>
    </div>
  )
}

interface GroupProps extends TableProps {
  group: Outline['groups'][number]
  columns: FigureColumns[]
  startsOpen: boolean
}

function GroupRows({ suite, picked, results, group, columns, startsOpen }: GroupProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen)
  const { parameters, rows } = group
  const keys = rows.map(({ operation }) => rowKey({ parameters, operation }))
  const pickedCount = keys.filter((key) => picked.has(key)).length
  const measured = keys.flatMap((key) => results.get(key) ?? [])
  const faults = measured.filter(
    (result) => !isMeasured(result) || result.verdict === 'wrong',
  ).length
  const Chevron = isOpen ? ChevronDown : ChevronRight
  return (
    <tbody aria-label={parameters}>
      <tr className="group-head">
        <th
          scope="rowgroup"
          colSpan={columns.reduce((count, { references }) => count + 1 + references.length, 2)}
        >
          <div className="row">
            <input
              type="checkbox"
              aria-label={`Pick all of ${parameters}`}
              checked={pickedCount === keys.length}
              ref={(box) => {
                if (box) box.indeterminate = pickedCount > 0 && pickedCount < keys.length
              }}
              onChange={() => pick(suite.id, keys, pickedCount < keys.length)}
            />
            <button
              type="button"
              className="row"
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
            >
              <Chevron aria-hidden />
              {parameters}
            </button>
            <span className="muted small">
              {measured.length > 0
                ? `${measured.length} of ${keys.length} run`
                : plural(keys.length, 'row')}
              {!group.quick && ' · slow'}
            </span>
            {faults > 0 && (
              <span className="badge" data-tone="wrong">
                {faults} wrong
              </span>
            )}
          </div>
        </th>
      </tr>
      {isOpen &&
        rows.map((row, place) => (
          <ResultRow
            key={row.operation}
            row={row}
            columns={columns}
            result={results.get(keys[place])}
            isPicked={picked.has(keys[place])}
            onPick={(isPicked) => pick(suite.id, [keys[place]], isPicked)}
          />
        ))}
    </tbody>
  )
}
