import { ChevronDown, ChevronRight, GripVertical, Pencil } from 'lucide-react'
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { plural } from '../../src/model/figures.ts'
import { MAIN_KEY_SET } from '../../src/model/keys.ts'
import { isPressed } from '../commands/chords.ts'
import type { Command } from '../commands/command.ts'
import type { Analyzed, Ran } from '../state/results.ts'
import { select, useView } from '../state/view.ts'
import { syntaxOf, useWorkspace } from '../state/workspace.ts'
import { IconButton } from '../ui/Button.tsx'
import { editRow } from './actions.ts'
import { Calls } from './Calls.tsx'
import { Code } from './Code.tsx'
import { factsOf, measure, resultSteps } from './facts.ts'
import { Figures } from './Figures.tsx'
import { Findings } from './Findings.tsx'
import type { Reordering } from './reordering.ts'
import { ROW_COMMANDS } from './row-commands.ts'
import { RowMenu } from './RowMenu.tsx'
import { commentsOf, type Row } from './rows.ts'
import { StatusMark } from './StatusMark.tsx'

const KEYED = Object.values<Command<Row>>(ROW_COMMANDS).filter(({ keys }) => keys)

interface StepRowProps {
  row: Row
  analyzed: Analyzed | null
  ran: Ran | null
  reordering: Reordering
}

export function StepRow({ row, analyzed, ran, reordering }: StepRowProps): ReactNode {
  const source = useWorkspace((workspace) => workspace.source)
  const selection = useView(({ selection: chosen }) =>
    chosen && chosen.line >= row.line && chosen.line <= row.lastLine ? chosen : null,
  )
  const [unfolded, setUnfolded] = useState(false)
  const element = useRef<HTMLDivElement>(null)
  const isSelected = selection !== null
  useEffect(() => {
    if (isSelected) element.current?.scrollIntoView({ block: 'nearest' })
  }, [isSelected])

  const comments = commentsOf(syntaxOf(source), row)
  const known = analyzed && factsOf(analyzed.source, analyzed.analysis).rows.get(row.id)
  const traced = ran && factsOf(ran.source, ran.result).rows.get(row.id)
  const measures =
    ran && traced ? measure(ran.result.trace, traced.steps, resultSteps(traced)) : null
  const stale = ran?.source !== source
  const analysis = analyzed?.analysis
  const { steps = [], diagnostics = [], variable = null } = known ?? {}
  const unfolds = steps.length > 1 || (steps.length === 1 && !analysis?.steps[steps[0]].raw)
  const isRound = steps.some((step) => (analysis?.steps[step].stage ?? 0) > 0)
  const keySet = (analysis?.keySets.length ?? 0) > 1 || variable?.keySet !== MAIN_KEY_SET
  return (
    <li className="step" data-kind={row.statement.kind} {...reordering.target(row)}>
      {comments.above && (
        <p className="step-comment" style={indent(row)}>
          {comments.above}
        </p>
      )}
      <div
        ref={element}
        className="step-line"
        data-selected={isSelected && (selection.step === null || !unfolded)}
        data-paused={!stale && ran.untilLine === row.lastLine}
        {...reordering.source(row)}
      >
        <span className="step-number" title="Drag to move, or press Alt+↑ or Alt+↓">
          <GripVertical aria-hidden />
          <span>{row.line}</span>
        </span>
        <button
          type="button"
          className="step-text"
          style={indent(row)}
          data-line={row.line}
          aria-current={isSelected}
          aria-keyshortcuts={KEYED.flatMap(({ keys }) => keys).join(' ')}
          onClick={() => select(row.line)}
          onDoubleClick={() => editRow(row)}
          onKeyDown={(event) => onKey(event, row)}
        >
          <Code text={row.text} />
          {comments.beside && <span className="step-aside"># {comments.beside}</span>}
        </button>
        {row.statement.kind === 'disabled' ? (
          <span className="badge">off</span>
        ) : (
          <IconButton
            icon={Pencil}
            label={`Edit line ${row.line}`}
            className="step-edit"
            tabIndex={-1}
            onClick={() => editRow(row)}
          />
        )}
        <StatusMark measures={stale ? null : measures} diagnostics={diagnostics} />
        {keySet && variable?.kind === 'ciphertext' && variable.keySet && (
          <span className="badge" title="Key set">
            {variable.keySet}
          </span>
        )}
        {row.statement.kind === 'assign' && row.statement.client && (
          <span className="badge" title="The key holder computes this line, in the clear.">
            {isRound ? 'round trip' : 'in the clear'}
          </span>
        )}
        {unfolds && (
          <button
            type="button"
            className="step-fold"
            aria-expanded={unfolded}
            onClick={() => setUnfolded(!unfolded)}
          >
            {unfolded ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
            {plural(steps.length, 'call')}
          </button>
        )}
        <Figures
          parameters={analysis?.parameters ?? null}
          predicted={(known && analysis?.steps[resultSteps(known)[0]]?.state) ?? null}
          measures={measures}
          stale={stale}
          shape={variable?.shape}
        />
        <RowMenu row={row} />
      </div>
      {unfolds && unfolded && analysis && (
        <Calls
          line={row.line}
          steps={steps}
          analysis={analysis}
          trace={!stale && ran.result === analysis ? ran.result.trace : null}
        />
      )}
      <Findings diagnostics={diagnostics} outdated={analyzed?.source !== source} />
    </li>
  )
}

export const indent = ({ depth }: Row): { paddingLeft: string } => ({
  paddingLeft: `calc(${2 * depth}ch + 4px)`,
})

function onKey(event: KeyboardEvent<HTMLElement>, row: Row): void {
  const list = event.currentTarget.closest('ol')
  const lines = (): HTMLElement[] => [...(list?.querySelectorAll<HTMLElement>('[data-line]') ?? [])]
  const position = lines().indexOf(event.currentTarget)
  const command = KEYED.find(({ keys }) => keys?.some((chord) => isPressed(chord, event)))
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key]
  if (command === ROW_COMMANDS.edit) editRow(row)
  else if (command) {
    // A row that has moved tells its new line; one that is gone leaves the focus to its successor.
    const line = flushSync(() => command.run(row))
    const moved = lines().find(({ dataset }) => Number(dataset.line) === line)
    const next = moved ?? lines()[position] ?? lines().at(-1)
    next?.focus()
  } else if (direction) {
    const next = lines()[position + direction]
    next?.focus()
    next?.click()
  } else return
  event.preventDefault()
}
