import { ChevronRight, Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { hasScale, schemeNamed } from '../parameters/scheme.ts'
import { writtenValue } from '../parameters/settings.ts'
import { openDialog } from '../state/dialogs.ts'
import { useResults } from '../state/results.ts'
import { useSealDetails } from '../state/seal-details.ts'
import { useView } from '../state/view.ts'
import { useSyntax, useWorkspace } from '../state/workspace.ts'
import { Button } from '../ui/Button.tsx'
import { usePage } from '../ui/Pager.tsx'
import { addStep, addVariable } from './actions.ts'
import { factsOf } from './facts.ts'
import { FigureHeadings } from './Figures.tsx'
import { Findings } from './Findings.tsx'
import { useReordering } from './reordering.ts'
import { introOf, offsetBeside, rowOnLine, rowsOf, runsOfWeights, type Row } from './rows.ts'
import { indent, StepRow } from './StepRow.tsx'
import './steps.css'

const PAGE = 100

export function StepList(): ReactNode {
  const source = useWorkspace((workspace) => workspace.source)
  const program = useSyntax()
  const analyzed = useResults((results) => results.analyzed)
  const ran = useResults((results) => results.ran)
  const rows = rowsOf(program)
  const selected = useView(({ selection }) => selection && rowOnLine(rows, selection.line))
  const { items, pager } = usePage(rows, PAGE, 'lines', selected ? rows.indexOf(selected) : -1)
  const scheme =
    analyzed?.analysis.parameters?.scheme ?? schemeNamed(writtenValue(program, 'scheme'))
  const reordering = useReordering()
  const details = useSealDetails()
  const intro = introOf(program)
  const [showsWeights, setShowsWeights] = useState(false)
  const facts = analyzed && factsOf(analyzed.source, analyzed.analysis)
  const needsSeeing = (row: Row): boolean =>
    row === selected || (facts?.rows.get(row.id)?.diagnostics.length ?? 0) > 0
  const runs = runsOfWeights(showsWeights ? [] : items)
  const foldedRun = (row: Row): Row[] | undefined =>
    runs.get(row)?.some(needsSeeing) ? undefined : runs.get(row)
  return (
    <div className="steps" data-details={details}>
      {intro && (
        <p className="steps-intro">
          <strong>{intro[0]}</strong> {intro[1]}
        </p>
      )}
      <Findings diagnostics={facts?.elsewhere ?? []} outdated={analyzed?.source !== source} />
      {rows.length === 0 ? (
        <p className="empty">
          Start with a variable: some numbers to encrypt.
          <br />
          Then add the steps that compute on it.
        </p>
      ) : (
        <div className="steps-heading">
          <div className="grow row">{pager}</div>
          <FigureHeadings scaled={hasScale(scheme)} />
          <span className="step-menu" />
        </div>
      )}
      <ol className="plain-list" aria-label="Steps">
        {items.map((row) => {
          const run = foldedRun(row)
          if (run)
            return (
              row === run[0] && (
                <FoldedRun key={row.id} run={run} onOpen={() => setShowsWeights(true)} />
              )
            )
          return row.part === 'end' ? (
            <li key={row.id} className="step" {...reordering.target(row)}>
              <div className="step-line">
                <span className="step-number">{row.line}</span>
                <code style={indent(row)}>{row.text}</code>
                <Button
                  variant="quiet"
                  icon={Plus}
                  className="small"
                  onClick={() =>
                    openDialog({ kind: 'addStep', offset: offsetBeside(program, row, 'above') })
                  }
                >
                  Add to the loop
                </Button>
              </div>
            </li>
          ) : (
            <StepRow key={row.id} row={row} analyzed={analyzed} ran={ran} reordering={reordering} />
          )
        })}
      </ol>
      <div className="steps-add row" data-alone={rows.length === 0}>
        <Button icon={Plus} onClick={addVariable}>
          Add a variable
        </Button>
        <Button icon={Plus} onClick={addStep}>
          Add a step
        </Button>
      </div>
      {rows.length === 0 && (
        <p className="empty">
          Or start from{' '}
          <button type="button" className="link" onClick={() => openDialog({ kind: 'gallery' })}>
            an example
          </button>
          , or read <a href="#/docs/getting-started">getting started</a>.
        </p>
      )}
    </div>
  )
}

function FoldedRun({ run, onOpen }: { run: Row[]; onOpen: () => void }): ReactNode {
  return (
    <li className="step">
      <div className="step-line">
        <span className="step-number">{run[0].line}</span>
        <button type="button" className="step-fold step-run" aria-expanded={false} onClick={onOpen}>
          <ChevronRight aria-hidden />
          {run.length} public values from files
        </button>
      </div>
    </li>
  )
}
