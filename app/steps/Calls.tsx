import type { ReactNode } from 'react'
import { isOp, OPERATIONS } from '../../src/model/operations.ts'
import type { Analysis, StepTrace } from '../../src/session/protocol.ts'
import { describeStep } from '../inspector/subjects.ts'
import { select, useView } from '../state/view.ts'
import { usePage } from '../ui/Pager.tsx'
import { Code } from './Code.tsx'
import { measure } from './facts.ts'
import { Figures } from './Figures.tsx'
import { StatusMark } from './StatusMark.tsx'

const PAGE = 50

interface CallsProps {
  line: number
  steps: number[]
  analysis: Analysis
  /** Null unless it is of the same plan as `analysis`. */
  trace: StepTrace[] | null
}

/** The single SEAL calls behind one line. */
export function Calls({ line, steps, analysis, trace }: CallsProps): ReactNode {
  const selected = useView(({ selection }) => selection?.step ?? -1)
  const { items, pager } = usePage(steps, PAGE, 'calls', steps.indexOf(selected))
  return (
    <div className="calls">
      <ol
        className="plain-list"
        aria-label={`${analysis.paillier ? 'Paillier steps' : 'SEAL calls'} of line ${line}`}
      >
        {items.map((index) => {
          const { op, state } = analysis.steps[index]
          const measures = trace && measure(trace, [index], [index])
          return (
            <li key={index} className="step-line" data-selected={index === selected}>
              <button
                type="button"
                className="step-text"
                title={isOp(op) && !analysis.paillier ? OPERATIONS[op].help : undefined}
                onClick={() => select(line, index)}
              >
                <Code text={describeStep(analysis, index)} />
              </button>
              <StatusMark measures={measures} diagnostics={[]} />
              <Figures
                parameters={analysis.parameters}
                predicted={state}
                measures={measures}
                stale={false}
              />
              <span className="step-menu" />
            </li>
          )
        })}
      </ol>
      {pager}
    </div>
  )
}
