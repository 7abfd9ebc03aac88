import { Copy, Download, Search } from 'lucide-react'
import { lazy, type ReactNode } from 'react'
import { formatScalar, type Scalar } from '../../src/math/scalar.ts'
import { plural } from '../../src/model/figures.ts'
import { lengthOf, type Shape } from '../../src/model/values.ts'
import type { OutputResult, RunResult } from '../../src/session/protocol.ts'
import { ExportMenu } from '../files/ExportMenu.tsx'
import { Boundary } from '../shell/Boundary.tsx'
import { openDialog } from '../state/dialogs.ts'
import { useResults, useRun } from '../state/results.ts'
import { runAll } from '../state/running.ts'
import { inspect } from '../state/view.ts'
import { useSyntax, useWorkspace } from '../state/workspace.ts'
import { isBlank } from '../steps/rows.ts'
import { IconButton } from '../ui/Button.tsx'
import { copyText } from '../ui/clipboard.ts'
import { usePage } from '../ui/Pager.tsx'
import { VerdictBadge } from '../ui/VerdictBadge.tsx'
import { OutputValues } from './OutputValues.tsx'
import { DRAWING_FILE, isPicture } from './picture-shape.ts'
import './outputs.css'

const OutputPictures = lazy(async () => ({
  default: (await import('./OutputPictures.tsx')).OutputPictures,
}))

const DrawingPad = lazy(async () => ({ default: (await import('./DrawingPad.tsx')).DrawingPad }))

const PAGE = 20
/** An output of so few values can stand beside another. */
const FEW = 2

export function Outputs(): ReactNode {
  const { result, stale } = useRun()
  const busy = useResults(({ progress }) => progress !== null)
  const untilLine = useResults(({ ran }) => ran?.untilLine ?? null)
  const { items, pager } = usePage(result?.outputs ?? [], PAGE, 'outputs')
  const drawing = useWorkspace(({ source }) => source.files.get(DRAWING_FILE))
  const runLink = (
    <button type="button" className="link" onClick={() => void runAll()}>
      Run all
    </button>
  )
  return (
    <section className="outputs" aria-label="Outputs" data-stale={stale}>
      <header className="row">
        <h2 className="eyebrow grow">Outputs</h2>
        {pager}
        {!busy && stale && <p className="small outputs-note">Changed since this run. {runLink}</p>}
        {!busy && !stale && untilLine !== null && (
          <p className="small muted">
            Stopped after line {untilLine}. {runLink}
          </p>
        )}
        <ExportMenu />
      </header>
      <ul className="plain-list">
        {drawing && (
          <Boundary name="The drawing pad">
            <DrawingPad file={drawing} />
          </Boundary>
        )}
        {result &&
          items.map((output, index) => (
            <Output key={`${index}:${output.name}`} {...{ output, result, stale }} />
          ))}
      </ul>
      {items.length === 0 && <NoOutputs busy={busy} />}
    </section>
  )
}

function NoOutputs({ busy }: { busy: boolean }): ReactNode {
  const { result, stale } = useRun()
  const program = useSyntax()
  const hasOutputs = program.statements.some(({ kind }) => kind === 'output')
  let text = 'Nothing to show yet. Choose “Add to outputs” in the menu of a step.'
  if (isBlank(program)) text = 'Nothing to show yet. Add a variable, or open one of the Examples.'
  else if (hasOutputs && result && !stale && !result.ok)
    text = 'An error stops the program before its outputs.'
  else if (hasOutputs) text = busy ? 'Running…' : 'Run the program to see its outputs.'
  return <p className="muted outputs-empty">{text}</p>
}

function Output(props: { output: OutputResult; result: RunResult; stale: boolean }): ReactNode {
  const { output, result, stale } = props
  const { name, shape, values, expected, maxError, verdict, note, steps, keySet } = output
  const step = steps.at(0)
  const look = (): void =>
    step === undefined ? inspect(output.line) : inspect(result.steps[step].span.line, step)
  const isSaveable = !stale && step !== undefined && result.trace[step].status === 'done'
  return (
    <li
      className="output"
      data-size={isPicture(shape) ? 'picture' : lengthOf(shape) > FEW ? 'wide' : 'small'}
      aria-label={`Output ${name}`}
    >
      <div className="row output-title">
        <code className="clip">{name}</code>
        <VerdictBadge verdict={verdict} stale={stale} />
        {result.keySets.length > 1 && step !== undefined && (
          <span className="badge" title="Key set">
            {keySet}
          </span>
        )}
        <span className="small muted grow output-summary">
          {shape.length > 1 ? shape.join(' × ') : plural(lengthOf(shape), 'value')}
          {maxError !== null && maxError > 0 && (
            <span>{` · largest error ${maxError.toExponential(1)}`}</span>
          )}
        </span>
        <IconButton icon={Search} label={`Inspect ${name}`} disabled={stale} onClick={look} />
        <IconButton
          icon={Copy}
          label={`Copy the values of ${name}`}
          disabled={!values || stale}
          onClick={() => values && void copyText(listOf(values, shape), `the values of ${name}`)}
        />
        <IconButton
          icon={Download}
          label={`Download ${name}`}
          disabled={!isSaveable}
          onClick={() => openDialog({ kind: 'saveStep', step: steps[0], name, parts: steps })}
        />
      </div>
      {(values ?? expected) &&
        (isPicture(shape) ? (
          <Boundary name="The picture">
            <OutputPictures run={result} output={output} />
          </Boundary>
        ) : (
          <OutputValues output={output} onMore={look} />
        ))}
      {note && <p className="small muted">{note}</p>}
    </li>
  )
}

/** As the language writes them, with every digit. */
function listOf(values: readonly Scalar[], shape: Shape): string {
  if (shape.length === 0) return formatScalar(values[0], 17)
  const width = values.length / shape[0]
  const items = Array.from({ length: shape[0] }, (_, index) =>
    listOf(values.slice(index * width, (index + 1) * width), shape.slice(1)),
  )
  return `[${items.join(', ')}]`
}
