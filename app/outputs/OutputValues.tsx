import type { ReactNode } from 'react'
import { equals, formatScalar, type Scalar } from '../../src/math/scalar.ts'
import { lengthOf } from '../../src/model/values.ts'
import type { OutputResult } from '../../src/session/protocol.ts'
import { Term } from '../ui/Term.tsx'
import { placeOf } from './places.ts'
import { classScores, ScoreBars } from './ScoreBars.tsx'

const MOST_COLUMNS = 32
const ROOMY_COLUMNS = 7
const MOST_ROWS = 5
const COUNTED_AT_A_GLANCE = 4
const [FEWEST_DIGITS, MOST_DIGITS] = [4, 7]

interface OutputValuesProps {
  output: OutputResult
  onMore: () => void
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index)

/** Fewer digits, but all those before the point. The inspector has the rest. */
function formatBriefly(value: Scalar): string {
  if (typeof value !== 'number') return formatScalar(value)
  const whole = Math.ceil(Math.log10(Math.abs(value)))
  return formatScalar(value, Math.min(MOST_DIGITS, Math.max(FEWEST_DIGITS, whole)))
}

/** The start of an output: one row over its expected values, or the first rows of a larger array. */
export function OutputValues({ output, onMore }: OutputValuesProps): ReactNode {
  const { name, shape, values, expected, verdict, steps } = output
  const length = lengthOf(shape)
  const isGrid = shape.length > 1 && length > MOST_COLUMNS && verdict !== 'wrong'
  const width = isGrid ? shape[shape.length - 1] : length
  const columns = upTo(Math.min(width, MOST_COLUMNS))
  const rows = upTo(Math.min(length / width, MOST_ROWS))
  const hidden = length - rows.length * columns.length
  const isCrowded = columns.length > ROOMY_COLUMNS && verdict === 'right'
  const format = (value: Scalar): string => (isCrowded ? formatBriefly(value) : formatScalar(value))
  // Reals always differ a little, so only integers are marked one by one.
  const differs = (value: Scalar, index: number): boolean =>
    verdict === 'wrong' &&
    typeof value === 'bigint' &&
    !!expected &&
    !equals(value, expected[index])
  const origin = steps.length > 0 ? 'decrypted' : 'result'
  const heading = isGrid ? (values ? origin : 'expected') : 'index'
  const scores = classScores(output)
  const shown = values ?? expected ?? []
  return (
    <div className="output-values" tabIndex={0}>
      <table aria-label={`Values of ${name}`}>
        {(shape.length > 1 || length > COUNTED_AT_A_GLANCE) && (
          <thead>
            <tr>
              <th scope="row">{heading}</th>
              {columns.map((index) => (
                <th key={index} scope="col">
                  {isGrid ? index : placeOf(index, shape)}
                </th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {scores && <ScoreBars scores={scores} />}
          {isGrid &&
            rows.map((row) => (
              <tr key={row}>
                <th scope="row">{placeOf(row, shape.slice(0, -1))}</th>
                {columns.map((index) => (
                  <td key={index}>{format(shown[row * width + index])}</td>
                ))}
              </tr>
            ))}
          {!isGrid && values && (
            <tr data-wrong={verdict === 'wrong'}>
              <th scope="row">{origin}</th>
              {columns.map((index) => (
                <td key={index}>
                  {differs(values[index], index) ? (
                    <mark>{format(values[index])}</mark>
                  ) : (
                    format(values[index])
                  )}
                </td>
              ))}
            </tr>
          )}
          {!isGrid && expected && (
            <tr className="muted">
              <th scope="row">
                <Term name="expected" />
              </th>
              {columns.map((index) => (
                <td key={index}>{format(expected[index])}</td>
              ))}
            </tr>
          )}
        </tbody>
      </table>
      {hidden > 0 && (
        <button type="button" className="link small" onClick={onMore}>
          {hidden} more
        </button>
      )}
    </div>
  )
}
