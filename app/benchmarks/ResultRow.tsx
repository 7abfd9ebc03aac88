import { Check, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatSpread, formatTime, VERDICT_TEXTS } from '../../src/labs/benchmarks/notation.ts'
import { isMeasured } from '../../src/labs/benchmarks/report.ts'
import type { FailedRow, Measurement } from '../../src/labs/benchmarks/run.ts'
import type { Row } from '../../src/labs/benchmarks/suite.ts'
import { plural } from '../../src/model/figures.ts'
import { Checkbox } from '../ui/Field.tsx'
import { formatFigure, type FigureColumns } from './figures.ts'

const VERDICT_LOOKS = {
  right: { Icon: Check, tone: 'right' },
  wrong: { Icon: X, tone: 'wrong' },
  'wrong-as-expected': { Icon: TriangleAlert, tone: 'warning' },
}

interface RowProps {
  row: Row
  columns: FigureColumns[]
  result: Measurement | FailedRow | undefined
  isPicked: boolean
  onPick: (isPicked: boolean) => void
}

export function ResultRow({ row, columns, result, isPicked, onPick }: RowProps): ReactNode {
  const measured = result && isMeasured(result) ? result : undefined
  return (
    <tr>
      <th scope="row" className="mono">
        <Checkbox checked={isPicked} onChange={onPick}>
          {row.operation}
        </Checkbox>
      </th>
      {columns.flatMap(({ figure, references }) => [
        <td key={figure} className="figure first-figure live">
          {formatFigure(figure, measured)}
          {figure === 'microseconds' && measured && <Spread measured={measured} />}
        </td>,
        ...references.map(({ id }) => (
          <td key={`${figure} ${id}`} className="figure muted">
            {formatFigure(figure, row.published?.[id])}
          </td>
        )),
      ])}
      <td className="first-figure verdict">{result && <Verdict result={result} />}</td>
    </tr>
  )
}

function Spread({ measured }: { measured: Measurement }): ReactNode {
  const { spread, batches, callsPerBatch } = measured
  const method =
    batches < 2
      ? 'Timed once.'
      : `The median of ${batches} batches of ${plural(callsPerBatch, 'call')}. The middle half lies from ${spread.map(formatTime).join(' to ')}.`
  return (
    <span className="spread" title={method}>
      {' '}
      {formatSpread(measured) || 'once'}
    </span>
  )
}

function Verdict({ result }: { result: Measurement | FailedRow }): ReactNode {
  const [{ Icon, tone }, text, note] = isMeasured(result)
    ? [VERDICT_LOOKS[result.verdict], VERDICT_TEXTS[result.verdict], result.note]
    : [VERDICT_LOOKS.wrong, 'failed', result.failure]
  return (
    <>
      <span className="badge" data-tone={tone}>
        <Icon aria-hidden />
        {text}
      </span>
      {note && <p className="muted small">{note}</p>}
    </>
  )
}
