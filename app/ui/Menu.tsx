import type { LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'

interface MenuProps {
  /** A Button or an IconButton. */
  trigger: ReactElement
  align?: 'start' | 'end'
  children: ReactNode
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="floating menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface MenuItemProps {
  icon?: LucideIcon
  shortcut?: string
  disabled?: boolean
  onSelect: () => void
  children: ReactNode
}

export function MenuItem({ icon: Icon, shortcut, children, ...rest }: MenuItemProps): ReactNode {
  return (
    <DropdownMenu.Item className="menu-item" {...rest}>
      {Icon && <Icon aria-hidden />}
      <span>{children}</span>
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </DropdownMenu.Item>
  )
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="menu-separator" />
}
