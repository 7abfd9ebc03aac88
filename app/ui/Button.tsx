import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'quiet' | 'danger'
  icon?: LucideIcon
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'plain', icon: Icon, className = '', children, ...rest } = props
  return (
    <button type="button" className={`button ${className}`} data-variant={variant} {...rest}>
      {Icon && <Icon aria-hidden />}
      {typeof children === 'string' ? <span>{children}</span> : children}
    </button>
  )
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon
  label: string
}

export function IconButton({ label, className = '', ...rest }: IconButtonProps): ReactNode {
  return (
    <Button
      variant="quiet"
      className={`icon-button ${className}`}
      aria-label={label}
      title={label}
      {...rest}
    />
  )
}
