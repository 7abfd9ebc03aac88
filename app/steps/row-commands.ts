import {
  ArrowDown,
  ArrowDownToLine,
  ArrowUp,
  Download,
  Eye,
  EyeOff,
  Laptop,
  Pencil,
  Plus,
  Power,
  Search,
  Server,
  Trash2,
} from 'lucide-react'
import { moveToOtherSide } from '../../src/language/sides.ts'
import {
  addOutput,
  definedName,
  deleteStatement,
  isOutput,
  removeOutput,
  toggleStatement,
} from '../../src/language/statement-edits.ts'
import type { Command } from '../commands/command.ts'
import { saveValue } from '../files/save-value.ts'
import { openDialog } from '../state/dialogs.ts'
import { inspect } from '../state/view.ts'
import { editProgram } from '../state/workspace.ts'
import { currentProgram, editRow, moveRow, runToRow } from './actions.ts'
import { neighbour, offsetBeside, rowsOf, type Row } from './rows.ts'

const isOff = ({ statement }: Row): boolean => statement.kind === 'disabled'

export const hasValue = ({ statement: { kind } }: Row): boolean =>
  kind === 'data' || kind === 'assign'

const nameOf = ({ statement }: Row): string => definedName(statement) ?? ''

export const isShown = (row: Row): boolean =>
  hasValue(row) && isOutput(currentProgram(), nameOf(row), row.line)

const toggle = ({ statement }: Row): void =>
  editProgram(toggleStatement(currentProgram(), statement))

const moving = (side: 'above' | 'below'): Pick<Command<Row>, 'enabled' | 'run'> => ({
  enabled: (row) => Boolean(neighbour(rowsOf(currentProgram()), row, side)),
  run: (row) => moveRow(row, side),
})

const toSide = (client: boolean): Pick<Command<Row>, 'enabled' | 'run'> => ({
  enabled: ({ statement }) => statement.kind === 'assign' && statement.client !== client,
  run: ({ statement }) =>
    statement.kind === 'assign' && editProgram(moveToOtherSide(currentProgram(), statement)),
})

/** What can be done to one line of the step list. */
export const ROW_COMMANDS = {
  edit: {
    title: 'Edit',
    icon: Pencil,
    keys: ['Enter'],
    enabled: (row) => !isOff(row),
    run: editRow,
  },
  runTo: { title: 'Run to here', icon: ArrowDownToLine, run: runToRow },
  inspect: { title: 'Inspect', icon: Search, enabled: hasValue, run: ({ line }) => inspect(line) },
  show: {
    title: 'Add to outputs',
    icon: Eye,
    enabled: (row) => hasValue(row) && !isShown(row),
    run: (row) => editProgram(addOutput(currentProgram(), nameOf(row), row.line)),
  },
  hide: {
    title: 'Remove from outputs',
    icon: EyeOff,
    enabled: isShown,
    run: (row) => editProgram(removeOutput(currentProgram(), nameOf(row))),
  },
  save: {
    title: 'Download or copy',
    icon: Download,
    enabled: hasValue,
    run: (row) => saveValue(row, nameOf(row)),
  },
  toClient: { title: 'Compute on the client', icon: Laptop, ...toSide(true) },
  toServer: { title: 'Compute on the server', icon: Server, ...toSide(false) },
  addBelow: {
    title: 'Add a step below',
    icon: Plus,
    run: (row) =>
      openDialog({ kind: 'addStep', offset: offsetBeside(currentProgram(), row, 'below') }),
  },
  up: { title: 'Move up', icon: ArrowUp, keys: ['Alt+ArrowUp'], ...moving('above') },
  down: { title: 'Move down', icon: ArrowDown, keys: ['Alt+ArrowDown'], ...moving('below') },
  disable: { title: 'Disable', icon: Power, enabled: (row) => !isOff(row), run: toggle },
  enable: { title: 'Enable', icon: Power, enabled: isOff, run: toggle },
  delete: {
    title: 'Delete',
    icon: Trash2,
    keys: ['Delete', 'Backspace'],
    run: ({ statement }) => editProgram(deleteStatement(currentProgram(), statement)),
  },
} satisfies Record<string, Command<Row>>
