import { Copy, Download, Ellipsis, Pencil, Plus, Trash2, Upload } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { FileFault } from '../../src/formats/fault.ts'
import { MAX_NAME_LENGTH, tidyName } from '../../src/formats/workspace/contents.ts'
import type { WorkspaceRecord } from '../../src/formats/workspace/record.ts'
import { formatBytes, plural } from '../../src/model/figures.ts'
import { ask, closeDialog, openDialog } from '../state/dialogs.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Dialog, DialogActions } from '../ui/Dialog.tsx'
import { Problem, TextInput } from '../ui/Field.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { BLANK } from './beginning.ts'
import { isFull } from './database.ts'
import { renameOpen, useHome } from './keeper.ts'
import * as library from './library.ts'
import { chooseZip, openAnother, openNew, openStored } from './opening.ts'
import { useListing } from './useListing.ts'
import { timeAgo } from './wording.ts'
import './workspaces.css'

type Change = (work: () => Promise<unknown>) => void

async function deleteAfterAsking(
  { id, name }: Omit<library.Listed, 'record'>,
  why = '',
): Promise<void> {
  const isSure = await ask({
    title: `Delete “${name}” for good?`,
    text: `${why}Its program, files and keys cannot be brought back.`,
    yes: 'Delete for good',
    no: 'Keep it',
    dangerous: true,
  })
  if (isSure) await library.deleteForGood(id)
  openDialog({ kind: 'workspaces' })
}

async function remove(record: WorkspaceRecord, isOpen: boolean): Promise<void> {
  if (isOpen && !(await openAnother())) return
  try {
    await library.moveToBin(record.id)
  } catch (problem) {
    if (!isFull(problem)) throw problem
    await deleteAfterAsking(record, 'The storage is too full to keep it for undoing. ')
  }
}

const rename = (id: string, isOpen: boolean, name: string): Promise<void> =>
  isOpen ? renameOpen(name) : library.renameStored(id, name)

export function WorkspacesDialog(): ReactNode {
  const { listed, problem, change } = useListing()
  const openId = useHome(({ base }) => base?.id)
  return (
    <Dialog title="Workspaces" onClose={closeDialog}>
      <p className="small muted">
        Each has a program, its files and its keys, and is saved in this browser as you work. A
        browser may clear its storage, so export what you must not lose.
      </p>
      <Problem>{problem}</Problem>
      <ul className="plain-list stored-list" aria-label="Workspaces">
        {listed?.map(({ id, name, record }) => {
          const forGood = (): void => change(() => deleteAfterAsking({ id, name }))
          const bin = (
            <IconButton icon={Trash2} label={`Delete ${name} for good`} onClick={forGood} />
          )
          if (record instanceof FileFault) {
            return (
              <li key={id} aria-label={name}>
                <Label name={name} detail={record.about('It').message} />
                {bin}
              </li>
            )
          }
          if (record.deletedAt === null) {
            return <Row key={id} record={record} isOpen={id === openId} change={change} />
          }
          return (
            <li key={id} aria-label={name} data-deleted>
              <Label
                name={name}
                detail={`Deleted, and gone for good after ${library.DAYS_IN_BIN} days`}
              />
              <Button onClick={() => change(() => library.takeFromBin(id))}>Undo</Button>
              {bin}
            </li>
          )
        })}
      </ul>
      <DialogActions>
        <Button icon={Upload} onClick={() => void chooseZip()}>
          Import…
        </Button>
        <Button icon={Download} onClick={() => openDialog({ kind: 'exportWorkspace', id: null })}>
          Export…
        </Button>
        <Button variant="primary" icon={Plus} data-first-focus onClick={() => void openNew(BLANK)}>
          New workspace
        </Button>
      </DialogActions>
    </Dialog>
  )
}

function Label({ name, detail }: { name: string; detail: string }): ReactNode {
  return (
    <span className="grow stored-label">
      <span className="clip">{name}</span>
      <span className="small muted">{detail}</span>
    </span>
  )
}

function summaryOf({ changedAt, program, files, keys }: WorkspaceRecord): string {
  const size = [...files, ...keys].reduce((total, blob) => total + blob.size, program.length)
  const counts = [
    files.length && plural(files.length, 'file'),
    keys.length && plural(keys.length, 'key'),
  ]
  return [timeAgo(changedAt), ...counts.filter(Boolean), formatBytes(size)].join(' · ')
}

function Row(props: { record: WorkspaceRecord; isOpen: boolean; change: Change }): ReactNode {
  const { record, isOpen, change } = props
  const { id, name } = record
  const [isRenaming, setIsRenaming] = useState(false)
  const finishRenaming = (text: string): void => {
    setIsRenaming(false)
    if (text.trim() && text !== name) change(() => rename(id, isOpen, tidyName(text)))
  }
  const open = (): void => {
    closeDialog()
    if (!isOpen) void openStored(id)
  }
  return (
    <li aria-label={name} aria-current={isOpen}>
      {isRenaming ? (
        <NameField name={name} onDone={finishRenaming} />
      ) : (
        <>
          <button type="button" className="grow row stored-opener" onClick={open}>
            <Label name={name} detail={summaryOf(record)} />
            {isOpen && <span className="badge">open</span>}
          </button>
          <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => setIsRenaming(true)} />
          <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
            <MenuItem icon={Copy} onSelect={() => change(() => library.duplicateStored(id))}>
              Duplicate
            </MenuItem>
            <MenuItem
              icon={Download}
              onSelect={() => openDialog({ kind: 'exportWorkspace', id: isOpen ? null : id })}
            >
              Export…
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Trash2} onSelect={() => change(() => remove(record, isOpen))}>
              Delete
            </MenuItem>
          </Menu>
        </>
      )}
    </li>
  )
}

const selectAll = (input: HTMLInputElement | null): void => {
  input?.focus()
  input?.select()
}

function NameField({ name, onDone }: { name: string; onDone: (name: string) => void }): ReactNode {
  const [text, setText] = useState(name)
  return (
    <form
      className="row grow"
      onSubmit={(event) => {
        event.preventDefault()
        onDone(text)
      }}
    >
      <TextInput
        ref={selectAll}
        className="grow"
        aria-label="Name"
        maxLength={MAX_NAME_LENGTH}
        value={text}
        onChange={setText}
        data-takes-escape
        onKeyDown={({ key }) => key === 'Escape' && onDone(name)}
      />
      <Button type="submit">Rename</Button>
    </form>
  )
}
