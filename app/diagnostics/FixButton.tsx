import { Diff, Wrench } from 'lucide-react'
import { lazy, Suspense, useState, type ReactNode } from 'react'
import type { Fix } from '../../src/model/diagnostic.ts'
import { Button } from '../ui/Button.tsx'
import { applyFix } from './apply.ts'

const FixDiff = lazy(async () => ({ default: (await import('./FixDiff.tsx')).FixDiff }))

interface FixButtonProps {
  fix: Fix
  /** The fix was made for an earlier text, and applying it would lose the edits since. */
  stale?: boolean
  /** More buttons for the same row. */
  children?: ReactNode
}

export function FixButton({ fix, stale = false, children }: FixButtonProps): ReactNode {
  const [previewing, setPreviewing] = useState(false)
  return (
    <>
      <div className="diagnostic-actions">
        <Button className="fix-button" icon={Wrench} disabled={stale} onClick={() => applyFix(fix)}>
          <span className="visually-hidden">Fix: </span>
          {fix.title}
        </Button>
        <Button
          variant="quiet"
          icon={Diff}
          aria-expanded={previewing}
          onClick={() => setPreviewing(!previewing)}
        >
          Preview
        </Button>
        {children}
      </div>
      {fix.cost && <p className="muted small">That takes {fix.cost}.</p>}
      {previewing && !stale && (
        <Suspense>
          <FixDiff fix={fix} />
        </Suspense>
      )}
    </>
  )
}
