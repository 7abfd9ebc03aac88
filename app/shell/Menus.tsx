import { ChevronDown, CircleHelp, FlaskConical } from 'lucide-react'
import type { ReactNode } from 'react'
import { CommandItem } from '../commands/CommandItem.tsx'
import { COMMANDS } from '../commands/table.ts'
import { Button } from '../ui/Button.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { SHORT_HEADER, useMedia } from './media.ts'
import { goTo, LABS } from './address.ts'

const items = (...names: (keyof typeof COMMANDS)[]): ReactNode =>
  names.map((name) => <CommandItem key={name} command={COMMANDS[name]} />)

const LAB_ITEMS = LABS.map(({ path, title }) => (
  <MenuItem key={path} icon={FlaskConical} onSelect={() => goTo(path)}>
    {title}
  </MenuItem>
))

export function FileMenu(): ReactNode {
  const button = (
    <Button variant="quiet">
      <span>File</span>
      <ChevronDown aria-hidden className="wide-only" />
    </Button>
  )
  return (
    <Menu align="start" trigger={button}>
      {items('newProgram', 'open', 'download', 'share')}
      <MenuSeparator />
      {items('workspaces', 'secretKeys')}
      <MenuSeparator />
      {items('upload', 'model')}
      {COMMANDS.offline.enabled?.() && (
        <>
          <MenuSeparator />
          {items('offline')}
        </>
      )}
    </Menu>
  )
}

export function LabsMenu(): ReactNode {
  const button = (
    <Button variant="quiet" icon={FlaskConical} className="wide-only">
      Labs
    </Button>
  )
  return (
    <Menu align="start" trigger={button}>
      {LAB_ITEMS}
    </Menu>
  )
}

export function HelpMenu(): ReactNode {
  const takesLabs = useMedia(SHORT_HEADER)
  const button = (
    <Button variant="quiet" icon={CircleHelp} aria-label="Help">
      <span className="wide-only">Help</span>
    </Button>
  )
  return (
    <Menu align="start" trigger={button}>
      {items('tour', 'manual')}
      {takesLabs && LAB_ITEMS}
      <MenuSeparator />
      {items('palette', 'shortcuts')}
      <MenuSeparator />
      {items('licences')}
    </Menu>
  )
}
