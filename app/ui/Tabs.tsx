import { Tabs as Primitive } from 'radix-ui'
import type { ReactNode } from 'react'

interface Tab<Value extends string> {
  value: Value
  label: string
  content: ReactNode
  /** Stays in the page, hidden, while another tab shows. */
  keepMounted?: boolean
}

interface TabsProps<Value extends string> {
  label: string
  tabs: readonly Tab<Value>[]
  value: Value
  onChange: (value: Value) => void
  /** Shown at the right end of the bar. */
  actions?: ReactNode
}

export function Tabs<Value extends string>(props: TabsProps<Value>): ReactNode {
  const { label, tabs, value, onChange, actions } = props
  return (
    <Primitive.Root
      className="tabs"
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
    >
      <div className="tabs-bar">
        <Primitive.List aria-label={label}>
          {tabs.map((tab) => (
            <Primitive.Trigger key={tab.value} value={tab.value} className="tab">
              <span>{tab.label}</span>
            </Primitive.Trigger>
          ))}
        </Primitive.List>
        {actions}
      </div>
      {tabs.map((tab) => (
        <Primitive.Content
          key={tab.value}
          value={tab.value}
          className="tab-panel"
          forceMount={tab.keepMounted || undefined}
          hidden={tab.value !== value}
        >
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  )
}
