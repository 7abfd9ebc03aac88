import { Command } from 'cmdk'
import { useRef, useState, type ReactNode } from 'react'
import { plural } from '../../src/model/figures.ts'
import { closeDialog } from '../state/dialogs.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Choice, VERBATIM } from '../ui/Field.tsx'
import type { Example } from './catalog.ts'
import { GROUPS, type Group } from './contents.ts'
import { openExample } from './opening.ts'
import { Preview } from './Preview.tsx'
import { searchExamples } from './search.ts'
import './gallery.css'

type Scope = Group | 'All'

const SCOPES = Object.fromEntries(['All', ...GROUPS].map((scope) => [scope, scope])) as Record<
  Scope,
  string
>

export function GalleryDialog(): ReactNode {
  const [query, setQuery] = useState('')
  const [scope, setScope] = useState<Scope>('All')
  const [marked, setMarked] = useState('')
  const input = useRef<HTMLInputElement>(null)
  const list = useRef<HTMLDivElement>(null)
  const found = searchExamples(query).filter(({ group }) => scope === 'All' || group === scope)
  const current = found.find(({ path }) => path === marked) ?? found.at(0)
  const groups = [...new Set(found.map(({ group }) => group))]
  const find = (text: string, within: Scope): void => {
    setQuery(text)
    setScope(within)
    setMarked('')
    list.current?.scrollTo(0, 0)
  }
  const showAll = (): void => {
    find('', 'All')
    input.current?.focus()
  }
  return (
    <Dialog title="Examples" onClose={closeDialog} wide>
      <div className="gallery" data-empty={!current}>
        <Command
          label="Search the examples"
          shouldFilter={false}
          loop
          value={current?.path ?? ''}
          onValueChange={setMarked}
        >
          <Command.Input
            ref={input}
            className="input"
            placeholder="Search for a job, a scheme or a SEAL call"
            value={query}
            onValueChange={(text) => find(text, scope)}
            {...VERBATIM}
          />
          <Choice
            label="Group"
            value={scope}
            options={SCOPES}
            onChange={(chosen) => find(query, chosen)}
          />
          <Command.List ref={list} label="Examples" hidden={!current}>
            {groups.map((group) => (
              <Command.Group key={group} heading={<span className="eyebrow">{group}</span>}>
                {found
                  .filter((example) => example.group === group)
                  .map((example) => (
                    <Entry key={example.path} example={example} />
                  ))}
              </Command.Group>
            ))}
          </Command.List>
        </Command>
        {current ? (
          <Preview key={current.path} example={current} />
        ) : (
          <div className="empty stack">
            <p>
              No example{scope !== 'All' && ` in ${scope}`} mentions “{query.trim()}”.
            </p>
            <p>Search for a job (lookup), a scheme (CKKS) or a call (rotateRows).</p>
            <Button onClick={showAll}>Show all examples</Button>
          </div>
        )}
      </div>
      <p className="row small muted gallery-foot">
        <span className="grow">
          An example opens by itself. Your own work stays under Workspaces.
        </span>
        <output>{plural(found.length, 'example')}</output>
      </p>
    </Dialog>
  )
}

function Entry({ example }: { example: Example }): ReactNode {
  const open = (): void => {
    closeDialog()
    void openExample(example)
  }
  return (
    <Command.Item value={example.path} onSelect={open}>
      <span className="row">
        <strong className="grow">{example.title}</strong>
        <span className="badge">{example.scheme}</span>
      </span>
      <span className="muted">{example.summary}</span>
    </Command.Item>
  )
}
