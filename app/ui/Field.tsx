import { useId, useState, type ComponentProps, type ReactNode } from 'react'
import { KeepSelection } from './KeepSelection.tsx'

interface FieldProps {
  label: ReactNode
  className?: string
  /** Draws the control, with the id that the label points at. */
  children: (id: string) => ReactNode
}

export function Field({ label, className = '', children }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id}>{label}</label>
      {children(id)}
    </div>
  )
}

interface TextInputProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  value: string
  onChange: (value: string) => void
}

/** Spell checking is off because some browsers send the text to a server for it. */
export const VERBATIM = { spellCheck: false, autoComplete: 'off', autoCapitalize: 'off' } as const

export function TextInput({ onChange, className = '', ...rest }: TextInputProps): ReactNode {
  return (
    <input
      className={`input mono ${className}`}
      onChange={(event) => onChange(event.target.value)}
      {...VERBATIM}
      {...rest}
    />
  )
}

export function TextField(props: TextInputProps & { label: ReactNode }): ReactNode {
  const { label, className, ...rest } = props
  return (
    <Field label={label} className={className}>
      {(id) => <TextInput id={id} {...rest} />}
    </Field>
  )
}

interface CommitInputProps extends Omit<TextInputProps, 'onChange'> {
  /** Takes the text on Enter or on leaving the field, or returns what is wrong with it. */
  onCommit: (text: string) => string | void
}

export function CommitInput({ value, onCommit, ...rest }: CommitInputProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; over: string; problem?: string } | null>(null)
  const current = draft?.over === value || !draft?.problem ? draft : null
  const commit = (): void => {
    const problem = current && current.text !== value ? onCommit(current.text.trim()) : undefined
    setDraft(current && problem ? { ...current, problem } : null)
  }
  return (
    <KeepSelection value={value}>
      <TextInput
        value={current?.text ?? value}
        aria-invalid={Boolean(current?.problem)}
        data-committed={current === null}
        onChange={(text) => setDraft({ text, over: value })}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === 'Enter') commit()
          if (key === 'Escape') setDraft(null)
        }}
        {...rest}
      />
      <Problem className="small commit-problem">{current?.problem}</Problem>
    </KeepSelection>
  )
}

export function Problem(props: { className?: string; children: ReactNode }): ReactNode {
  if (!props.children) return null
  return (
    <p role="alert" className={`problem ${props.className ?? ''}`}>
      {props.children}
    </p>
  )
}

interface CheckboxProps {
  checked: boolean
  onChange: (checked: boolean) => void
  children: ReactNode
}

export function Checkbox({ checked, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" checked={checked} onChange={() => onChange(!checked)} />
      <span>{children}</span>
    </label>
  )
}

interface ChoiceProps<Value extends string> {
  label: string
  value: Value
  options: Record<Value, string>
  onChange: (value: Value) => void
}

/** A few options side by side, one of them on. */
export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const group = useId()
  return (
    <div role="radiogroup" aria-label={props.label} className="choice">
      {(Object.keys(props.options) as Value[]).map((value) => (
        <label key={value}>
          <input
            type="radio"
            name={group}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {props.options[value]}
        </label>
      ))}
    </div>
  )
}
