import { LoaderCircle, Moon, Sun } from 'lucide-react'
import type { ReactNode } from 'react'
import { labelOf } from '../commands/chords.ts'
import type { Command } from '../commands/command.ts'
import { COMMANDS } from '../commands/table.ts'
import { useResults } from '../state/results.ts'
import { switchTheme, useTheme } from '../state/theme.ts'
import { useWorkspace } from '../state/workspace.ts'
import { Button, IconButton, type ButtonProps } from '../ui/Button.tsx'
import { useLasting } from './lasting.ts'
import { Logo } from './Logo.tsx'
import { FileMenu, HelpMenu, LabsMenu } from './Menus.tsx'

/** What makes a button stand for a command. */
const doing = ({ title, icon, keys, run }: Command): ButtonProps => ({
  icon,
  title: title.replace('…', '') + (keys ? ` (${labelOf(keys[0])})` : ''),
  onClick: () => void run(),
})

export function Header(): ReactNode {
  const name = useWorkspace((workspace) => workspace.name)
  const canUndo = useWorkspace(({ past }) => past.length > 0)
  const canRedo = useWorkspace(({ future }) => future.length > 0)
  const busy = useLasting(useResults(({ progress }) => progress !== null))
  return (
    <header className="top-bar">
      <h1 className="row brand">
        <Logo />
        <span>Sealpad</span>
      </h1>
      <FileMenu />
      <Button variant="quiet" {...doing(COMMANDS.examples)} icon={undefined}>
        Examples
      </Button>
      <LabsMenu />
      <HelpMenu />
      <div className="grow row program-name">
        <Button variant="quiet" {...doing(COMMANDS.workspaces)}>
          <span className="clip">{name}.he</span>
        </Button>
      </div>
      {/* Never in the place of Run: a run that starts by itself must not turn a click into this. */}
      {busy && (
        <Button variant="danger" className="wide-only cancel-button" {...doing(COMMANDS.cancel)}>
          Cancel
        </Button>
      )}
      <Button className="palette-button" {...doing(COMMANDS.palette)}>
        <span>Commands</span> <kbd aria-hidden>{COMMANDS.palette.keys?.map(labelOf)}</kbd>
      </Button>
      <Button
        variant="quiet"
        className="icon-button"
        aria-label="Undo"
        disabled={!canUndo}
        {...doing(COMMANDS.undo)}
      />
      <Button
        variant="quiet"
        className="icon-button wide-only"
        aria-label="Redo"
        disabled={!canRedo}
        {...doing(COMMANDS.redo)}
      />
      <ThemeButton />
      <Button variant="quiet" className="wide-only" {...doing(COMMANDS.share)}>
        Share
      </Button>
      <RunButtons busy={busy} />
    </header>
  )
}

export function ThemeButton(): ReactNode {
  const other = useTheme(({ theme }) => (theme === 'dark' ? 'light' : 'dark'))
  return (
    <IconButton
      icon={other === 'dark' ? Moon : Sun}
      label={`Use the ${other} theme`}
      className="wide-only"
      onClick={switchTheme}
    />
  )
}

function RunButtons({ busy }: { busy: boolean }): ReactNode {
  return (
    <div className="row run-buttons">
      <Button aria-label={COMMANDS.step.title} disabled={busy} {...doing(COMMANDS.step)}>
        <span className="wide-only">Step</span>
      </Button>
      <Button
        variant="primary"
        className="run-button"
        data-busy={busy}
        {...doing(COMMANDS.run)}
        icon={busy ? LoaderCircle : COMMANDS.run.icon}
      >
        Run
      </Button>
    </div>
  )
}
