import { useState, type ReactNode } from 'react'
import type { Scheme } from '../../src/model/parameters.ts'
import { isQuotable, writeText } from '../../src/model/tables.ts'
import { useAnalysis } from '../state/results.ts'
import { capitalized } from '../files/names.ts'
import { KeySetField } from '../keys/KeySetField.tsx'
import { Checkbox, Field, TextField, TextInput, VERBATIM } from '../ui/Field.tsx'
import { Form } from '../ui/Form.tsx'
import { Select } from '../ui/Select.tsx'
import { readRange } from '../variables/data-form.ts'
import { EndFields, type Ends } from '../variables/RangeGrid.tsx'
import { readExpression, readTexts, readValues, type Reading } from '../variables/values.ts'
import { CATALOG, type Entry, type Slot } from './catalog.ts'
import { nameProblem } from './naming.ts'
import {
  candidatesFor,
  firstOperands,
  obstacleTo,
  schemeNeededBy,
  takesNumbers,
  type Scope,
} from './operands.ts'
import { Preview } from './Preview.tsx'

/** A line of the form `name = …`: a call with its operands, or a formula where `entry` is null. */
export interface Assignment {
  name: string
  entry: Entry | null
  operands: string[]
  formula: string
  /** Empty for the key set that the operands have. */
  keySet: string
  shown: boolean
  /** Set for a client line: the ends of its range, which may be empty. */
  client: Ends | null
}

interface AssignmentFormProps {
  first: Assignment
  scope: Scope
  scheme: string | null
  submit: string
  /** `needed` is the scheme that the program must change to. */
  onSubmit: (line: string, assignment: Assignment, needed: Scheme | null) => void
  checkName?: (name: string) => string | null
}

const FORMULA = ''
const NUMBERS = ' numbers'

function readOperand(slot: Slot, operand: string, scope: Scope): Reading {
  if (scope.has(operand) || !takesNumbers(slot) || (slot.optional && operand.trim() === '')) {
    return { expression: operand.trim(), description: '' }
  }
  if (slot.kind === 'subscripts') {
    const indexed = readExpression(`x[${operand}]`)
    return 'problem' in indexed ? indexed : { expression: operand.trim(), description: '' }
  }
  const numbers = readValues(operand)
  const mayBeText = (slot.kind === 'key' || slot.kind === 'list') && /^[^"'[]*\p{L}/u.test(operand)
  const reading =
    'problem' in numbers && mayBeText ? readTexts(operand.replaceAll(',', '\n')) : numbers
  return 'problem' in reading ? { problem: `${slot.name}: ${reading.problem}` } : reading
}

function readValue({ entry, operands, formula }: Assignment, scope: Scope): Reading {
  if (!entry) {
    const expression = readExpression(formula)
    return 'problem' in expression ? expression : { expression: formula.trim(), description: '' }
  }
  const written: string[] = []
  for (const [index, slot] of entry.slots.entries()) {
    const reading = readOperand(slot, operands[index], scope)
    if ('problem' in reading) return reading
    written.push(reading.expression)
  }
  return { expression: entry.write(written), description: entry.help }
}

export function AssignmentForm(props: AssignmentFormProps): ReactNode {
  const { scope, scheme } = props
  const [assignment, setAssignment] = useState(props.first)
  const { name, entry, operands, formula, keySet, shown, client } = assignment
  const update = (change: Partial<Assignment>): void => setAssignment({ ...assignment, ...change })

  const value = readValue(assignment, scope)
  const range = readRange(client ? [client] : [])
  const problem =
    nameProblem(name) ??
    props.checkName?.(name) ??
    ('problem' in value ? value.problem : null) ??
    ('problem' in range ? range.problem : null)
  const expression = 'expression' in value ? value.expression : ''
  const line = `${client ? 'client ' : ''}${name} = ${expression}${'clause' in range ? range.clause : ''}${keySet && ` using ${keySet}`}`

  function changeCall(chosen: string): void {
    const next = CATALOG.find((found) => found.name === chosen)
    if (!next) return update({ entry: null, formula: expression })
    const fitting = firstOperands(next, scope).map((operand, index) =>
      candidatesFor(next.slots[index], scope).includes(operands[index]) ? operands[index] : operand,
    )
    update({ entry: next, operands: fitting })
  }
  // The client computes in the clear, where every function works and no SEAL call does.
  const isOffered = (found: Entry): boolean =>
    client ? !found.raw : !(obstacleTo(found, scope) ?? schemeNeededBy(found, scheme))
  const calls = CATALOG.filter((found) => found === entry || isOffered(found))
  const keys = useAnalysis()?.variables.findLast(
    (found) => found.distinct?.every(isQuotable) && operands.includes(found.name),
  )
  const groupsAt =
    entry?.slots.findIndex((slot) => slot.name === 'groups' && slot.kind === 'list') ?? -1
  const readsSecret = operands.some((operand) => scope.get(operand) === 'ciphertext')
  const needed =
    entry && !client && (entry.raw || readsSecret) ? schemeNeededBy(entry, scheme) : null
  return (
    <Form
      submit={props.submit}
      disabled={problem !== null}
      onSubmit={() => props.onSubmit(line, assignment, needed)}
      aside={
        <Checkbox checked={shown} onChange={(checked) => update({ shown: checked })}>
          Show as an output
        </Checkbox>
      }
    >
      <div className="fields">
        <TextField label="Name" value={name} onChange={(text) => update({ name: text })} />
        <Field label="Call">
          {(id) => (
            <Select
              id={id}
              value={entry?.name ?? FORMULA}
              options={[
                { value: FORMULA, label: 'Formula' },
                ...calls.map((call) => ({ value: call.name, label: call.signature })),
              ]}
              onChange={changeCall}
            />
          )}
        </Field>
        <KeySetField
          value={keySet}
          unnamed="as its operands"
          onChange={(chosen) => update({ keySet: chosen })}
        />
      </div>
      {entry ? (
        <div className="fields" key={entry.name}>
          {entry.slots.map((slot, index) => (
            <OperandField
              key={slot.name}
              slot={slot}
              scope={scope}
              value={operands[index]}
              onChange={(operand) => update({ operands: operands.with(index, operand) })}
            />
          ))}
        </div>
      ) : (
        <FormulaField
          value={formula}
          scope={scope}
          onChange={(text) => update({ formula: text })}
        />
      )}
      {keys?.distinct && groupsAt >= 0 && operands[groupsAt] === '' && (
        <p className="small muted">
          <button
            type="button"
            className="link"
            onClick={() =>
              update({
                operands: operands.with(groupsAt, `[${keys.distinct?.map(writeText).join(', ')}]`),
              })
            }
          >
            Use the {keys.distinct.length} texts of {keys.name} as the groups
          </button>
          . The server then knows them, but not which row has which.
        </p>
      )}
      {(client ?? !entry?.raw) && (
        <Checkbox
          checked={client !== null}
          onChange={(is) => update({ client: is ? ['', ''] : null })}
        >
          Compute on the client, which decrypts what this line reads
        </Checkbox>
      )}
      {client && (
        <EndFields
          ends={client}
          placeholder="automatic"
          onChange={(ends) => update({ client: ends })}
        />
      )}
      {(entry || formula) && (
        <Preview line={line} problem={problem}>
          {'description' in value && value.description}
          {scope.has(name) && ` From here on, this replaces the earlier ${name}.`}
        </Preview>
      )}
      {needed && (
        <p className="note" data-tone="warning">
          The program's scheme cannot do this, so it changes to {needed.toUpperCase()}.
          {!entry?.raw && ' The client can do it under any scheme.'}
        </p>
      )}
    </Form>
  )
}

interface OperandFieldProps {
  slot: Slot
  scope: Scope
  value: string
  onChange: (value: string) => void
}

function OperandField({ slot, scope, value, onChange }: OperandFieldProps): ReactNode {
  const names = candidatesFor(slot, scope)
  const isKey = slot.kind === 'key' || slot.kind === 'list'
  const [isTyped, setTyped] = useState(
    takesNumbers(slot) &&
      !names.includes(value) &&
      !(slot.optional && value === '' && names.length > 0),
  )
  const label = slot.otherwise === undefined ? `Operand ${slot.name}` : capitalized(slot.name)
  if (isTyped && names.length === 0) {
    const placeholder = slot.otherwise ?? (slot.optional ? 'optional' : undefined)
    return <TextField label={label} placeholder={placeholder} value={value} onChange={onChange} />
  }
  const options = [
    ...(slot.optional ? [{ value: '', label: 'none' }] : []),
    ...(isTyped || names.includes(value) || value === '' ? [] : [value]),
    ...names,
    ...(takesNumbers(slot)
      ? [{ value: NUMBERS, label: isKey ? 'Numbers or text…' : 'Numbers…' }]
      : []),
  ]
  const choose = (chosen: string): void => {
    setTyped(chosen === NUMBERS)
    onChange(chosen === NUMBERS ? '' : chosen)
  }
  return (
    <Field label={label}>
      {(id) => (
        <>
          <Select id={id} value={isTyped ? NUMBERS : value} options={options} onChange={choose} />
          {isTyped && (
            <TextInput
              aria-label={`Numbers for ${slot.name}`}
              placeholder="1, 2, 3"
              value={value}
              onChange={onChange}
            />
          )}
        </>
      )}
    </Field>
  )
}

const MOST_NAMES = 20

function FormulaField({ value, scope, onChange }: Omit<OperandFieldProps, 'slot'>): ReactNode {
  const names = [...scope.keys()].slice(-MOST_NAMES)
  return (
    <Field label="Formula">
      {(id) => (
        <>
          <textarea
            id={id}
            className="input mono"
            rows={2}
            placeholder={`${names[0] ?? 'x'} ^ 2 + 1`}
            data-first-focus
            value={value}
            onChange={({ target }) => onChange(target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey) return
              event.preventDefault()
              event.currentTarget.form?.querySelector<HTMLElement>('[type=submit]')?.click()
            }}
            {...VERBATIM}
          />
          {names.length > 0 && (
            <p className="small muted">
              At hand: <code>{names.join(', ')}</code>
            </p>
          )}
        </>
      )}
    </Field>
  )
}
