import { Command as List } from 'cmdk'
import { useEffect, useState, type ReactNode } from 'react'
import { goTo, isOnPage } from '../shell/address.ts'
import { closeDialog } from '../state/dialogs.ts'
import { useResults } from '../state/results.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Problem, VERBATIM } from '../ui/Field.tsx'
import { isEnabled } from './command.ts'
import { Keys } from './Keys.tsx'
import { commandGroups, matching, type Group, type Offer } from './offers.ts'
import '../ui/picker.css'
import './commands.css'

type Reading = typeof import('./reading-offers.ts')

function choose(offer: Offer): void {
  closeDialog()
  if (!offer.anywhere && isOnPage()) goTo()
  void offer.run()
}

export function Palette(): ReactNode {
  const [query, setQuery] = useState('')
  const [reading, setReading] = useState<Reading | 'loading' | 'failed'>('loading')
  useEffect(() => {
    import('./reading-offers.ts').then(setReading, () => setReading('failed'))
  }, [])
  // A run that ends meanwhile changes what can be done.
  useResults()

  const loaded = typeof reading === 'string' ? null : reading
  const pages = loaded?.manualOffers(query) ?? []
  // What loads later comes last, so that the choice under Enter does not change.
  const groups: Group[] = [
    ...matching(commandGroups(), query),
    ...matching(loaded ? [['Examples', loaded.EXAMPLE_OFFERS]] : [], query),
  ]
  if (pages.length > 0) groups.push(['In the manual', pages])
  return (
    <Dialog title="Commands" onClose={closeDialog}>
      {/* Its Vim keys would take Ctrl+K, which closes the palette. */}
      <List className="palette" label="Search" shouldFilter={false} vimBindings={false} loop>
        <List.Input
          className="input"
          placeholder="A command, an example or a topic"
          value={query}
          onValueChange={setQuery}
          {...VERBATIM}
        />
        <List.List>
          {groups.map(([heading, offers]) => (
            <List.Group key={heading} heading={heading}>
              {offers.map((offer) => {
                const value = `${heading} ${offer.title} ${offer.detail ?? ''}`
                return <Item key={value} value={value} offer={offer} />
              })}
            </List.Group>
          ))}
        </List.List>
        {groups.length === 0 && reading !== 'loading' && (
          <output className="empty">Nothing has those words. Try fewer, or others.</output>
        )}
      </List>
      <Problem>
        {reading === 'failed' && 'The manual and the examples could not be downloaded.'}
      </Problem>
    </Dialog>
  )
}

function Item({ offer, value }: { offer: Offer; value: string }): ReactNode {
  const { icon: Icon, title, detail, keys } = offer
  return (
    <List.Item value={value} disabled={!isEnabled(offer, undefined)} onSelect={() => choose(offer)}>
      {Icon && <Icon aria-hidden />}
      <span className="clip grow">
        {title} {detail && <span className="muted small">{detail}</span>}
      </span>
      {keys && <Keys chord={keys[0]} />}
    </List.Item>
  )
}
