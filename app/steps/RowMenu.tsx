import { Ellipsis } from 'lucide-react'
import type { ReactNode } from 'react'
import { CommandItem } from '../commands/CommandItem.tsx'
import { IconButton } from '../ui/Button.tsx'
import { Menu, MenuSeparator } from '../ui/Menu.tsx'
import { hasValue, isShown, ROW_COMMANDS } from './row-commands.ts'
import type { Row } from './rows.ts'

const items = (row: Row, ...names: (keyof typeof ROW_COMMANDS)[]): ReactNode =>
  names.map((name) => <CommandItem key={name} command={ROW_COMMANDS[name]} subject={row} />)

const valueItems = (row: Row): ReactNode =>
  hasValue(row) && items(row, 'inspect', isShown(row) ? 'hide' : 'show', 'save')

export function RowMenu({ row }: { row: Row }): ReactNode {
  const label = `Actions for line ${row.line}`
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={label} className="step-menu" />}>
      <StepItems row={row} />
    </Menu>
  )
}

function StepItems({ row }: { row: Row }): ReactNode {
  return (
    <>
      {items(row, 'edit', 'runTo')}
      {valueItems(row)}
      {row.statement.kind === 'assign' &&
        items(row, row.statement.client ? 'toServer' : 'toClient')}
      <MenuSeparator />
      {items(row, 'addBelow', 'up', 'down')}
      <MenuSeparator />
      {items(row, row.statement.kind === 'disabled' ? 'enable' : 'disable', 'delete')}
    </>
  )
}

/** The menu of a data line in the list of variables. */
export function VariableItems({ row }: { row: Row }): ReactNode {
  return (
    <>
      {items(row, 'edit')}
      {valueItems(row)}
      <MenuSeparator />
      {items(row, 'delete')}
    </>
  )
}
