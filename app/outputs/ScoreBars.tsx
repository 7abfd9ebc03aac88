import type { ReactNode } from 'react'
import { lengthOf } from '../../src/model/values.ts'
import type { OutputResult } from '../../src/session/protocol.ts'

const [FEWEST_CLASSES, MOST_CLASSES] = [2, 20]

/** The values of an output that is named like a classifier's and has one row; else null. */
export function classScores({ name, shape, values }: OutputResult): number[] | null {
  const count = lengthOf(shape)
  const isOneRow = count === shape.at(-1) && count >= FEWEST_CLASSES && count <= MOST_CLASSES
  if (!isOneRow || !/scores|probab|logit/i.test(name)) return null
  return values?.every((value) => typeof value === 'number') ? values : null
}

/** A row of a table, with a bar above each class. */
export function ScoreBars({ scores }: { scores: number[] }): ReactNode {
  const [low, high] = [Math.min(0, ...scores), Math.max(...scores)]
  return (
    <tr className="score-bars" aria-hidden>
      <td aria-hidden />
      {scores.map((score, index) => (
        <td key={index} aria-hidden data-top={score === high}>
          <span style={{ height: `${(2 * (score - low)) / (high - low || 1)}rem` }} />
        </td>
      ))}
    </tr>
  )
}
