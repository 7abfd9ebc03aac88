import { useMemo, useState, type ReactNode } from 'react'
import { redefine } from '../../src/language/renaming.ts'
import { dataOffset, insertStatement, lineAt } from '../../src/language/statement-edits.ts'
import type { StatementOf } from '../../src/language/syntax.ts'
import { MAIN_KEY_SET } from '../../src/model/keys.ts'
import { withChoice } from '../../src/model/tables.ts'
import { TableChoices } from '../files/TableChoices.tsx'
import { usingClause } from '../keys/key-sets.ts'
import { KeySetField } from '../keys/KeySetField.tsx'
import { closeDialog, openDialog } from '../state/dialogs.ts'
import { select } from '../state/view.ts'
import { editProgram, useSyntax } from '../state/workspace.ts'
import { freeName, nameProblem, takenNames } from '../steps/naming.ts'
import { Preview } from '../steps/Preview.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Choice, TextField, VERBATIM } from '../ui/Field.tsx'
import { Form, submitOnEnter } from '../ui/Form.tsx'
import {
  endsByColumn,
  firstOperands,
  formFor,
  GENERATORS,
  readForm,
  readRange,
  type DataForm,
} from './data-form.ts'
import { RangeFields } from './RangeFields.tsx'

const WAYS: Record<DataForm['way'], string> = {
  typed: 'Type',
  text: 'Text',
  range: GENERATORS.range.label,
  linspace: GENERATORS.linspace.label,
  fill: GENERATORS.fill.label,
  random: GENERATORS.random.label,
}

type Editing = StatementOf<'data'> | null

export function VariableDialog({ editing }: { editing: Editing }): ReactNode {
  const program = useSyntax()
  const taken = useMemo(() => takenNames(program), [program])
  const [name, setName] = useState(() => editing?.name.text ?? freeName(taken))
  const [word, setWord] = useState<'secret' | 'public'>(
    editing?.secret === false ? 'public' : 'secret',
  )
  const [form, setForm] = useState<DataForm>(() =>
    editing ? formFor(program, editing.value) : { way: 'typed', typed: '', operands: [] },
  )
  const [ranges, setRanges] = useState(() => endsByColumn(program, editing?.range ?? null))
  const [keySet, setKeySet] = useState(editing?.using?.text ?? MAIN_KEY_SET)

  const data = useMemo(() => readForm(form), [form])
  const range = readRange(form.way === 'text' ? [] : ranges)
  const offset = editing?.span.start ?? dataOffset(program)
  const problem =
    nameProblem(name, name === editing?.name.text ? undefined : taken) ??
    ('problem' in data ? data.problem : null) ??
    ('problem' in range ? range.problem : null)
  const using = word === 'secret' ? usingClause(keySet) : ''
  const line =
    'expression' in data && 'clause' in range
      ? `${word} ${name} = ${data.expression}${range.clause}${using}`
      : ''
  const isEmpty = (form.way === 'typed' || form.way === 'text') && form.typed === ''
  const isTable =
    !editing && /\n/.test(form.typed.trim()) && ('problem' in data ? data.choices : data.isPartial)

  function chooseColumns(): void {
    const files = [new File([form.typed], `${name}.csv`)]
    const clause = 'clause' in range ? range.clause : ''
    const preset = { variable: name, secret: word === 'secret', range: clause }
    openDialog({ kind: 'upload', files, keySet, preset })
  }

  function submit(): void {
    editProgram(editing ? redefine(program, editing, line) : insertStatement(program, offset, line))
    select(lineAt(program.text, offset))
    closeDialog()
  }
  return (
    <Dialog title={editing ? `Edit ${editing.name.text}` : 'Add a variable'} onClose={closeDialog}>
      <Form
        submit={editing ? 'Save' : 'Add'}
        disabled={problem !== null}
        onSubmit={submit}
        aside={
          !editing && (
            <button type="button" className="link" onClick={() => openDialog({ kind: 'upload' })}>
              From a CSV table, a file or base64
            </button>
          )
        }
      >
        <div className="variable-head">
          <TextField label="Name" className="grow" value={name} onChange={setName} />
          <Choice
            label="Kind"
            value={word}
            options={{ secret: 'Ciphertext', public: 'Plaintext' }}
            onChange={setWord}
          />
        </div>
        <Choice
          label="Source"
          value={form.way}
          options={WAYS}
          onChange={(way) =>
            setForm({
              ...form,
              way,
              operands: way === 'typed' || way === 'text' ? [] : firstOperands(way),
            })
          }
        />
        <DataFields form={form} onChange={setForm} />
        {form.way !== 'text' && (
          <RangeFields
            ranges={ranges}
            isSecret={word === 'secret'}
            data={
              'expression' in data
                ? { before: program.text.slice(0, offset), expression: data.expression }
                : null
            }
            onChange={setRanges}
          />
        )}
        {word === 'secret' && <KeySetField value={keySet} onChange={setKeySet} />}
        {!isEmpty && (
          <Preview line={line} problem={problem}>
            {'description' in data && data.description}
          </Preview>
        )}
        {'problem' in data && (
          <TableChoices
            choices={data.choices ?? []}
            onChoose={(choice) =>
              setForm({ ...form, options: withChoice(form.options ?? {}, choice) })
            }
          />
        )}
        {isTable && (
          <Button onClick={chooseColumns}>Open as a table, to pick columns and rows…</Button>
        )}
      </Form>
    </Dialog>
  )
}

function DataFields(props: { form: DataForm; onChange: (form: DataForm) => void }): ReactNode {
  const { form, onChange } = props
  if (form.way === 'typed' || form.way === 'text') {
    return (
      <textarea
        className="input mono"
        rows={3}
        aria-label="Values"
        placeholder={`${form.way === 'text' ? 'A text on each line' : '1, 2, 3'}, or paste from a spreadsheet`}
        data-first-focus
        value={form.typed}
        onChange={({ target }) => onChange({ ...form, typed: target.value, options: {} })}
        onKeyDown={form.way === 'text' ? undefined : submitOnEnter}
        {...VERBATIM}
      />
    )
  }
  const labels = Object.keys(GENERATORS[form.way].fields)
  const operands = labels.map((_, index) => form.operands.at(index) ?? '')
  return (
    <div className="fields">
      {labels.map((label, index) => (
        <TextField
          key={label}
          label={label}
          value={operands[index]}
          onChange={(operand) => onChange({ ...form, operands: operands.with(index, operand) })}
        />
      ))}
    </div>
  )
}
