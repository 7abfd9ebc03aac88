import { Command } from 'cmdk'
import { useState, type ReactNode } from 'react'
import { isValidName } from '../../src/language/tokens.ts'
import { VERBATIM } from '../ui/Field.tsx'
import { readExpression } from '../variables/values.ts'
import { CATALOG, search, type Entry } from './catalog.ts'
import { obstacleTo, schemeNeededBy, type Scope } from './operands.ts'

export type Picked =
  | { form: 'call'; entry: Entry }
  | { form: 'formula'; name: string | null; formula: string }
  | { form: 'loop' | 'function' | 'output' }

const STRUCTURES = {
  loop: ['for', 'Repeats some steps in a loop.'],
  function: ['fn', 'Defines a function for later formulas.'],
  output: ['output', 'Shows a value, decrypted beside what is expected.'],
} as const

interface StepMenuProps {
  scope: Scope
  scheme: string | null
  onPick: (picked: Picked) => void
}

function formulaIn(query: string): Picked & { form: 'formula' } {
  const [start = '', name = null] = /^([^\s=<>!(]+)\s*=(?!=)\s*/.exec(query) ?? []
  const formula = query.slice(start.length)
  return { form: 'formula', name, formula }
}

export function StepMenu({ scope, scheme, onPick }: StepMenuProps): ReactNode {
  const [typed, setTyped] = useState('')
  const query = typed.trim()
  const formula = formulaIn(query)
  const expression = readExpression(formula.formula)
  const isFormula =
    !('problem' in expression) && (formula.name !== null || expression.kind !== 'name')
  const isUnknownWord = isValidName(query) && !scope.has(query)

  const itemOf = (entry: Entry): ReactNode => {
    const needed = schemeNeededBy(entry, scheme)
    return (
      <Item
        key={entry.name}
        title={entry.signature}
        help={entry.help}
        obstacle={obstacleTo(entry, scope)}
        remark={needed && `switches to ${needed.toUpperCase()}`}
        onSelect={() => onPick({ form: 'call', entry })}
      />
    )
  }
  const formulaItem = (
    <Item
      title={query ? query : 'Formula'}
      value="formula"
      obstacle={isUnknownWord ? 'no such value' : null}
      help={
        query ? 'Use this as a formula.' : 'Write the math, and Sealpad chooses the SEAL calls.'
      }
      onSelect={() => onPick(formula)}
    />
  )
  const structures = (['loop', 'function', 'output'] as const)
    .filter((form) => STRUCTURES[form].join(' ').toLowerCase().includes(query.toLowerCase()))
    .map((form) => {
      const [title, help] = STRUCTURES[form]
      return <Item key={form} title={title} help={help} onSelect={() => onPick({ form })} />
    })
  // Calls of the other schemes turn up only for someone who searches for them.
  const offered = CATALOG.filter(({ schemes }) => !scheme || schemes.some((one) => one === scheme))
  return (
    <Command className="step-picker" label="Search for a step" shouldFilter={false} loop>
      <Command.Input
        className="input"
        placeholder="Search for a job or a SEAL call, or type a formula"
        value={typed}
        onValueChange={setTyped}
        {...VERBATIM}
      />
      <Command.List>
        {(isFormula || !query) && formulaItem}
        {query
          ? search(query).map(itemOf)
          : [...new Set(offered.map(headingOf))].map((heading) => (
              <Command.Group key={heading} heading={heading}>
                {offered.filter((entry) => headingOf(entry) === heading).map(itemOf)}
              </Command.Group>
            ))}
        <Command.Group heading={query ? undefined : 'Structure'}>{structures}</Command.Group>
        {query && !isFormula && formulaItem}
      </Command.List>
    </Command>
  )
}

const headingOf = ({ raw, group }: Entry): string => (raw ? `SEAL calls · ${group}` : group)

interface ItemProps {
  title: string
  value?: string
  help: string
  obstacle?: string | null
  remark?: string | null
  onSelect: () => void
}

function Item({
  title,
  value = title,
  help,
  obstacle = null,
  remark,
  onSelect,
}: ItemProps): ReactNode {
  return (
    <Command.Item value={value} disabled={obstacle !== null} onSelect={onSelect}>
      <code>{title}</code>
      <span className="muted grow">{help}</span>
      {(obstacle ?? remark) && <span className="badge">{obstacle ?? remark}</span>}
    </Command.Item>
  )
}
