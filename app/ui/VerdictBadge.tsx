import { Check, CircleHelp, History, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Verdict } from '../../src/session/protocol.ts'

const LOOKS = {
  right: { Icon: Check, text: 'matches', tone: 'right' },
  wrong: { Icon: X, text: 'wrong', tone: 'wrong' },
  unchecked: { Icon: CircleHelp, text: 'not checked', tone: undefined },
  stale: { Icon: History, text: 'stale', tone: 'warning' },
}

/** The one place that draws a tick: only for a checked result of the program as it stands. */
export function VerdictBadge({ verdict, stale }: { verdict: Verdict; stale: boolean }): ReactNode {
  const { Icon, text, tone } = LOOKS[stale ? 'stale' : verdict]
  return (
    <span className="badge" data-tone={tone}>
      <Icon aria-hidden />
      <span>{text}</span>
    </span>
  )
}
