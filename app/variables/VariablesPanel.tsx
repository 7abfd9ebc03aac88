import { Ellipsis, Lock, LockOpen, Plus, Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { applyEdits, textOf } from '../../src/language/edits.ts'
import type { StatementOf } from '../../src/language/syntax.ts'
import { MAIN_KEY_SET } from '../../src/model/keys.ts'
import { describeShape } from '../../src/model/values.ts'
import { keySetNames } from '../keys/key-sets.ts'
import { openDialog } from '../state/dialogs.ts'
import { useResults } from '../state/results.ts'
import { inspect } from '../state/view.ts'
import { editProgram, useSyntax } from '../state/workspace.ts'
import { addVariable } from '../steps/actions.ts'
import { factsOf } from '../steps/facts.ts'
import { VariableItems } from '../steps/RowMenu.tsx'
import { rowsOf, type Row } from '../steps/rows.ts'
import { IconButton } from '../ui/Button.tsx'
import { Menu } from '../ui/Menu.tsx'
import { usePage } from '../ui/Pager.tsx'
import { Section } from '../ui/Section.tsx'
import { Term } from '../ui/Term.tsx'
import './variables.css'

const PAGE = 30
const LONGEST_RANGE = 60

export function VariablesPanel(): ReactNode {
  const data = rowsOf(useSyntax()).flatMap((row) =>
    row.statement.kind === 'data' ? { row, statement: row.statement } : [],
  )
  const { items, pager } = usePage(data, PAGE, 'variables')
  return (
    <Section
      title="Variables"
      actions={
        <>
          <IconButton icon={Plus} label="New variable" onClick={addVariable} />
          <IconButton
            icon={Upload}
            label="Upload or paste a ciphertext or a plaintext"
            onClick={() => openDialog({ kind: 'upload' })}
          />
        </>
      }
    >
      {data.length === 0 && (
        <p className="small muted">
          Press + to type some numbers, or drop a CSV table or a ciphertext on the page.
        </p>
      )}
      <ul className="plain-list">
        {items.map((item) => (
          <Variable key={item.row.id} {...item} />
        ))}
      </ul>
      {pager}
    </Section>
  )
}

function Variable({ row, statement }: { row: Row; statement: StatementOf<'data'> }): ReactNode {
  const program = useSyntax()
  const variable = useResults(
    ({ analyzed }) =>
      analyzed && factsOf(analyzed.source, analyzed.analysis).rows.get(row.id)?.variable,
  )
  const { name, secret, value, using } = statement
  const isLoaded = value.kind === 'call' && value.callee.text === 'load'
  const shape = variable ? describeShape(variable.shape).replace(/^a /, '') : ''
  const inferred = variable?.rangeInferred && variable.range
  const range = inferred && `${inferred.low}..${inferred.high}`
  const written = statement.range && textOf(program.text, statement.range.span)
  const writeRange = (): void => {
    const { end } = value.span
    editProgram(applyEdits(program.text, [{ start: end, end, text: ` in ${range}` }]))
  }
  return (
    <li className="variable" aria-label={`Variable ${name.text}`}>
      <div className="entry">
        <button type="button" className="variable-name" onClick={() => inspect(row.line)}>
          {secret ? <Lock aria-hidden /> : <LockOpen aria-hidden />}
          <code className="clip">{name.text}</code>
        </button>
        {secret && keySetNames(program).length > 1 && (
          <span className="badge" title="Key set">
            {using?.text ?? MAIN_KEY_SET}
          </span>
        )}
        <span className="entry-detail">
          <Term name={secret ? 'ciphertext' : 'plaintext'} />
        </span>
        <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name.text}`} />}>
          <VariableItems row={row} />
        </Menu>
      </div>
      <p className="variable-facts small muted">
        {isLoaded ? 'from a file' : variable?.texts ? `text, ${shape}` : shape}
        {written &&
          (written.length > LONGEST_RANGE ? ', with a range for each column' : ` in ${written}`)}
        {range && (
          <>
            , <Term name="range" /> {range}
            {' · '}
            <button
              type="button"
              className="link"
              aria-label={`Write down the range of ${name.text}`}
              onClick={writeRange}
            >
              write down
            </button>
          </>
        )}
      </p>
    </li>
  )
}
