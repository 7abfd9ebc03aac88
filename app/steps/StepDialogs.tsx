import { useMemo, useState, type ReactNode } from 'react'
import { textOf } from '../../src/language/edits.ts'
import { parse } from '../../src/language/parser.ts'
import { redefine, renameProblem } from '../../src/language/renaming.ts'
import {
  addOutput,
  insertStatement,
  isOutput,
  lineAt,
  removeOutput,
} from '../../src/language/statement-edits.ts'
import type { Expression, Program, StatementOf } from '../../src/language/syntax.ts'
import type { Scheme } from '../../src/model/parameters.ts'
import { schemeSettings, withSettings, writtenValue } from '../parameters/settings.ts'
import { closeDialog } from '../state/dialogs.ts'
import { keyParametersOf, useAnalysis } from '../state/results.ts'
import { select } from '../state/view.ts'
import { editProgram, useSyntax } from '../state/workspace.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { wholeEnds } from '../variables/data-form.ts'
import { AssignmentForm, type Assignment } from './AssignmentForm.tsx'
import { CATALOG } from './catalog.ts'
import { freeName, takenNames } from './naming.ts'
import { firstOperands, scopeAt, type Scope } from './operands.ts'
import type { Row } from './rows.ts'
import { StepMenu, type Picked } from './StepMenu.tsx'
import { FunctionForm, LoopForm, OutputForm, TextForm } from './StructureForms.tsx'
import '../ui/picker.css'
import './step-dialogs.css'

function useContextAt(offset: number): { program: Program; scope: Scope; scheme: string | null } {
  const program = useSyntax()
  const loaded = keyParametersOf(useAnalysis())?.scheme ?? null
  const scope = useMemo(() => scopeAt(program, offset), [program, offset])
  return { program, scope, scheme: writtenValue(program, 'scheme')?.toLowerCase() ?? loaded }
}

/** `line` counts in `text`, which is from before a change of scheme adds or removes settings. */
function finish(text: string, line: number, scheme: Scheme | null = null): void {
  const switched = scheme ? withSettings(text, schemeSettings(scheme)) : text
  editProgram(switched)
  select(line + lineAt(switched, Infinity) - lineAt(text, Infinity))
  closeDialog()
}

export function AddStepDialog({ offset }: { offset: number }): ReactNode {
  const { program, scope, scheme } = useContextAt(offset)
  const [picked, setPicked] = useState<Picked | null>(null)
  if (!picked) {
    return (
      <Dialog key="menu" title="Add a step" onClose={closeDialog} wide>
        <StepMenu scope={scope} scheme={scheme} onPick={setPicked} />
      </Dialog>
    )
  }

  const taken = takenNames(program)
  const insert = (written: string, output?: string, needed?: Scheme | null): void => {
    const text = insertStatement(program, offset, written)
    const line = lineAt(text, text.indexOf(written.split('\n')[0], offset))
    const shown = output ? addOutput(parse(text), output, line) : text
    // An output line above may have moved below.
    const hasMovedUp =
      lineAt(text, Infinity) === lineAt(shown, Infinity) && !shown.startsWith(text.slice(0, offset))
    finish(shown, hasMovedUp ? line - 1 : line, needed)
  }
  const adding = { submit: 'Add', onSubmit: (written: string) => insert(written) }
  const entry = picked.form === 'call' ? picked.entry : null
  const assignment: Assignment = {
    name: (picked.form === 'formula' && picked.name) || freeName(taken),
    entry,
    operands: entry ? firstOperands(entry, scope) : [],
    formula: picked.form === 'formula' ? picked.formula : '',
    keySet: '',
    // SEAL does not decrypt what toNtt makes.
    shown: entry?.name !== 'toNtt',
    client: null,
  }
  const names = [...scope.keys()]
  return (
    <Dialog key="form" title="Add a step" onClose={closeDialog}>
      {(picked.form === 'call' || picked.form === 'formula') && (
        <AssignmentForm
          first={assignment}
          scope={scope}
          scheme={scheme}
          submit="Add"
          onSubmit={(line, { name, shown }, needed) =>
            insert(line, shown ? name : undefined, needed)
          }
        />
      )}
      {picked.form === 'loop' && (
        <LoopForm
          name={freeName(taken, 'i')}
          over="1..3"
          submit="Add"
          onSubmit={(head) => insert(`${head}\n}`)}
        />
      )}
      {picked.form === 'function' && (
        <FunctionForm name={freeName(taken, 'f')} parameters="x" body="x ^ 2" {...adding} />
      )}
      {picked.form === 'output' && (
        <OutputForm available={names} names={names.slice(-1)} keySet="" {...adding} />
      )}
    </Dialog>
  )
}

/** As a call where the catalog has it and the form can hold all its operands, else as a formula. */
function assignmentOf(program: Program, statement: StatementOf<'assign'>): Assignment {
  const { name, value, using, client, range } = statement
  const written = ({ span }: Expression): string => textOf(program.text, span)
  const base = {
    name: name.text,
    formula: written(value),
    keySet: using?.text ?? '',
    shown: isOutput(program, name.text, name.span.line),
    client: client ? wholeEnds(program, range) : null,
  }
  const entry =
    value.kind === 'call' &&
    CATALOG.find(({ signature }) => signature.startsWith(`${value.callee.text}(`))
  if (entry && !base.formula.includes('#')) {
    const operands = entry.slots.map((slot, index) => {
      const given =
        slot.otherwise === undefined
          ? value.operands.at(index)
          : value.options.find((option) => option.name.text === slot.name)?.value
      return given ? written(given) : ''
    })
    const holdsAll =
      operands.filter(Boolean).length === value.operands.length + value.options.length
    const isWhole = entry.slots.every(({ optional }, index) => optional || operands[index] !== '')
    if (holdsAll && isWhole) return { ...base, entry, operands }
  }
  return { ...base, entry: null, operands: [] }
}

export function EditStepDialog({ row }: { row: Row }): ReactNode {
  return (
    <Dialog title={`Edit line ${row.line}`} onClose={closeDialog}>
      <EditForm row={row} />
    </Dialog>
  )
}

function EditForm({ row }: { row: Row }): ReactNode {
  const { program, scope, scheme } = useContextAt(row.start)
  const { statement } = row
  const written = ({ span }: Expression): string => textOf(program.text, span)
  const saving = {
    submit: 'Save',
    onSubmit: (text: string) => finish(redefine(program, statement, text), row.line),
    checkName: (name: string) => renameProblem(program, statement, name),
  }
  if (statement.kind === 'assign') {
    const save = (line: string, { name, shown }: Assignment, needed: Scheme | null): void => {
      const edited = parse(redefine(program, statement, line))
      const hidden = isOutput(edited, name, row.line) ? removeOutput(edited, name) : edited.text
      finish(shown ? addOutput(edited, name, row.line) : hidden, row.line, needed)
    }
    const first = assignmentOf(program, statement)
    return (
      <AssignmentForm {...saving} first={first} scope={scope} scheme={scheme} onSubmit={save} />
    )
  }
  if (statement.kind === 'for' && row.part === 'head') {
    const rest = program.text.slice(row.end, statement.span.end).replace(/\r\n?/g, '\n')
    const { name, over } = statement
    const save = (head: string): void => saving.onSubmit(head + rest)
    return <LoopForm {...saving} name={name.text} over={written(over)} onSubmit={save} />
  }
  if (statement.kind === 'fn') {
    const { name, parameters, body } = statement
    const listed = parameters.map(({ text }) => text).join(', ')
    return <FunctionForm name={name.text} parameters={listed} body={written(body)} {...saving} />
  }
  if (statement.kind === 'output') {
    const [names, keySet] = [statement.names.map(({ text }) => text), statement.using?.text ?? '']
    return <OutputForm available={[...scope.keys()]} names={names} keySet={keySet} {...saving} />
  }
  return <TextForm text={row.text} {...saving} />
}
