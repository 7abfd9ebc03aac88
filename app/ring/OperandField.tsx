import { Dices } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Reading } from '../../src/labs/ring/parameters.ts'
import type { Element } from '../../src/labs/ring/ring.ts'
import { IconButton } from '../ui/Button.tsx'
import { Problem, TextInput } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import {
  drawAgain,
  editOperand,
  FORMS,
  useOperands,
  type Operand,
  type OperandName,
} from './operands.ts'

const OPTIONS = (Object.keys(FORMS) as Operand['form'][]).map((value) => ({
  value,
  label: FORMS[value],
}))

export function OperandField(props: { name: OperandName; reading: Reading<Element> }): ReactNode {
  const { name, reading } = props
  const operand = useOperands((operands) => operands[name])
  const isRandom = operand.form === 'small' || operand.form === 'uniform'
  const text = operand.form === 'polynomial' ? 'polynomial' : 'list'
  return (
    <div className="ring-operand">
      <var>{name}</var>
      <div className="row">
        <Select
          className="grow"
          aria-label={`Form of ${name}`}
          value={operand.form}
          options={OPTIONS}
          onChange={(form) => editOperand(name, { form })}
        />
        {isRandom && (
          <IconButton icon={Dices} label={`Draw ${name} again`} onClick={() => drawAgain(name)} />
        )}
      </div>
      {!isRandom && operand.form !== 'counting' && (
        <TextInput
          aria-label={`Element ${name}`}
          aria-invalid={'problem' in reading}
          value={operand[text]}
          onChange={(typed) => editOperand(name, { [text]: typed })}
        />
      )}
      <Problem className="small">{'problem' in reading && reading.problem}</Problem>
    </div>
  )
}
