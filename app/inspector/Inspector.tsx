import { useMemo, useState, type ReactNode } from 'react'
import { textOf } from '../../src/language/edits.ts'
import type { Program } from '../../src/language/syntax.ts'
import type { Analysis, RunResult } from '../../src/session/protocol.ts'
import { ProgramText } from '../editor/ProgramText.tsx'
import { useResults } from '../state/results.ts'
import { select, useView } from '../state/view.ts'
import { syntaxOf, useSyntax, useWorkspace } from '../state/workspace.ts'
import { isBlank } from '../steps/rows.ts'
import { Approximation } from './Approximation.tsx'
import { ProgramChart } from './ProgramChart.tsx'
import { SubjectPicker } from './SubjectPicker.tsx'
import { defaultLine, statementAt, subjectsOf, type Subject } from './subjects.ts'
import { SubjectView } from './SubjectView.tsx'
import './inspector.css'

const LONGEST_TITLE = 110

interface Basis {
  report: Analysis | RunResult
  program: Program
  stale: boolean
}

function statementText(program: Program, line: number): string | null {
  const statement = statementAt(program, line)
  return statement && textOf(program.text, statement.span)
}

/** The last run, for as long as the selected line reads as it did then; else the analysis. */
function useBasis(line: number | undefined): Basis | null {
  const source = useWorkspace((workspace) => workspace.source)
  const current = useSyntax()
  const ran = useResults((results) => results.ran)
  const analyzed = useResults((results) => results.analyzed)
  const isOutdated = useMemo(() => {
    if (!ran || ran.source === source || analyzed?.source === ran.source) return false
    const then = syntaxOf(ran.source)
    return line !== undefined && statementText(then, line) !== statementText(current, line)
  }, [ran, analyzed, source, current, line])
  const chosen = ran && !isOutdated ? { ...ran, analysis: ran.result } : analyzed
  const basis = chosen?.source
  const program = useMemo(() => basis && syntaxOf(basis), [basis])
  if (!chosen || !program) return null
  return { report: chosen.analysis, program, stale: chosen.source !== source }
}

/** Everything about the selected step. */
export function Inspector(): ReactNode {
  const selection = useView((view) => view.selection)
  const basis = useBasis(selection?.line)
  // Two outputs can share a step, or have none, so the selection alone cannot tell them apart.
  const [picked, setPicked] = useState<{ selection: unknown; index: number } | null>(null)
  const [report, program] = [basis?.report, basis?.program]
  const line = selection?.line ?? (report && defaultLine(report))
  const found = useMemo(() => {
    const statement = program && line ? statementAt(program, line) : null
    return statement && report ? { statement, ...subjectsOf(report, statement) } : null
  }, [report, program, line])
  if (!basis) return null

  const subjects = found?.subjects ?? []
  const selected = subjects.findIndex(({ step }) => step !== null && step === selection?.step)
  const index = picked?.selection === selection ? picked.index : selected
  const subject: Subject | undefined = subjects[index] ?? subjects[found?.main ?? 0]
  const pick = (index: number): void => {
    if (line) select(line, subjects[index].step)
    setPicked({ selection: useView.getState().selection, index })
  }
  const title = found ? textOf(basis.program.text, found.statement.span).replace(/\s+/g, ' ') : ''

  return (
    <div className="inspector" data-stale={basis.stale}>
      <div className="inspector-body">
        {found && subject ? (
          <SubjectView
            report={basis.report}
            subject={subject}
            stale={basis.stale}
            title={
              <h2 className="mono">
                <span className="inspector-line">{found.statement.span.line}</span>
                <code>
                  <ProgramText text={title.slice(0, LONGEST_TITLE)} />
                  {title.length > LONGEST_TITLE && '…'}
                </code>
              </h2>
            }
            picker={
              <SubjectPicker report={basis.report} {...{ subjects, subject }} onPick={pick} />
            }
          >
            {basis.report.approximations
              .filter((approximation) => approximation.line === found.statement.span.line)
              .slice(0, 8)
              .map((approximation, order) => (
                <Approximation key={order} approximation={approximation} />
              ))}
          </SubjectView>
        ) : (
          <p className="empty">
            {selection && `Line ${selection.line} has no value to show. `}
            {isBlank(basis.program)
              ? 'Add a variable, and its values and noise will show here.'
              : 'Select a variable, a step or an output.'}
          </p>
        )}
      </div>
      {'trace' in basis.report && <ProgramChart run={basis.report} step={subject?.step ?? null} />}
    </div>
  )
}
