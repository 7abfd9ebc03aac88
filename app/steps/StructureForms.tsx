import { useState, type ReactNode } from 'react'
import { parse } from '../../src/language/parser.ts'
import { KeySetField } from '../keys/KeySetField.tsx'
import { Checkbox, TextField, VERBATIM } from '../ui/Field.tsx'
import { Form, submitOnEnter } from '../ui/Form.tsx'
import { Preview } from './Preview.tsx'

interface Submitting {
  submit: string
  onSubmit: (text: string) => void
  /** What is wrong with a new name for the statement, if anything. */
  checkName?: (name: string) => string | null
}

const syntaxProblem = (text: string): string | null =>
  parse(text).diagnostics.at(0)?.message ?? null

interface StatementFormProps extends Submitting {
  text: string
  problem: string | null
  children: ReactNode
}

function StatementForm({
  text,
  problem,
  submit,
  onSubmit,
  children,
}: StatementFormProps): ReactNode {
  return (
    <Form submit={submit} disabled={problem !== null} onSubmit={() => onSubmit(text)}>
      {children}
      <Preview line={text} problem={problem} />
    </Form>
  )
}

/** Gives the head of the loop, up to its brace. */
export function LoopForm(props: Submitting & { name: string; over: string }): ReactNode {
  const [name, setName] = useState(props.name)
  const [over, setOver] = useState(props.over)
  const text = `for ${name} in ${over} {`
  return (
    <StatementForm
      {...props}
      text={text}
      problem={props.checkName?.(name) ?? syntaxProblem(`${text}\n}`)}
    >
      <div className="fields">
        <TextField label="Counter" value={name} onChange={setName} />
        <TextField label="Values" value={over} onChange={setOver} />
      </div>
    </StatementForm>
  )
}

type FunctionParts = Record<'name' | 'parameters' | 'body', string>

export function FunctionForm(props: Submitting & FunctionParts): ReactNode {
  const [name, setName] = useState(props.name)
  const [parameters, setParameters] = useState(props.parameters)
  const [body, setBody] = useState(props.body)
  const text = `fn ${name}(${parameters}) = ${body}`
  return (
    <StatementForm {...props} text={text} problem={props.checkName?.(name) ?? syntaxProblem(text)}>
      <div className="fields">
        <TextField label="Name" value={name} onChange={setName} />
        <TextField label="Parameters" value={parameters} onChange={setParameters} />
      </div>
      <TextField label="Formula" value={body} onChange={setBody} />
    </StatementForm>
  )
}

interface OutputFormProps extends Submitting {
  available: string[]
  names: string[]
  keySet: string
}

export function OutputForm(props: OutputFormProps): ReactNode {
  const [names, setNames] = useState(props.names)
  const [keySet, setKeySet] = useState(props.keySet)
  const text = `output ${names.join(', ')}${keySet && ` using ${keySet}`}`
  return (
    <StatementForm {...props} text={text} problem={names.length > 0 ? null : 'Choose a value.'}>
      <div className="output-choices mono">
        {[...new Set([...props.available, ...props.names])].map((name) => (
          <Checkbox
            key={name}
            checked={names.includes(name)}
            onChange={(on) => setNames(on ? [...names, name] : names.filter((n) => n !== name))}
          >
            {name}
          </Checkbox>
        ))}
      </div>
      <KeySetField value={keySet} unnamed="each value's own" onChange={setKeySet} />
    </StatementForm>
  )
}

/** For a line that no form fits, such as one with a syntax error. */
export function TextForm(props: Submitting & { text: string }): ReactNode {
  const [text, setText] = useState(props.text)
  return (
    <StatementForm {...props} text={text} problem={syntaxProblem(text)}>
      <textarea
        className="input mono"
        rows={3}
        aria-label="Text of the step"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={submitOnEnter}
        {...VERBATIM}
      />
    </StatementForm>
  )
}
