import { BookOpen, CircleX, TriangleAlert } from 'lucide-react'
import { lazy, useState, type ReactNode } from 'react'
import type { Diagnostic } from '../../src/model/diagnostic.ts'
import { Boundary } from '../shell/Boundary.tsx'
import { select } from '../state/view.ts'
import { Button } from '../ui/Button.tsx'
import { FixButton } from './FixButton.tsx'
import './diagnostics.css'

const HelpPage = lazy(async () => ({ default: (await import('./HelpPage.tsx')).HelpPage }))

interface DiagnosticCardProps {
  diagnostic: Diagnostic
  /** It belongs to an earlier text. */
  stale?: boolean
  /** For a card that does not stand beside its line. */
  showLine?: boolean
}

export function DiagnosticCard({ diagnostic, stale, showLine }: DiagnosticCardProps): ReactNode {
  const { code, severity, span, message, sealMessage, fix, otherFix, step } = diagnostic
  const [explaining, setExplaining] = useState(false)
  const Icon = severity === 'error' ? CircleX : TriangleAlert
  const helpButton = (
    <Button
      variant="quiet"
      icon={BookOpen}
      aria-expanded={explaining}
      onClick={() => setExplaining(!explaining)}
    >
      Explain <code>{code}</code>
    </Button>
  )
  return (
    <article
      className="diagnostic"
      data-severity={severity}

      aria-label={`${severity}: ${code}`}
    >
      <Icon aria-hidden />
      <div className="diagnostic-body">
        <p>
          {showLine && (
            <button
              type="button"
              className="diagnostic-line"
              onClick={() => select(span.line, step)}
            >
              Line {span.line}
            </button>
          )}
          {message}
        </p>
        {sealMessage && (
          <p className="muted small">
            SEAL says: <code>{sealMessage}</code>
          </p>
        )}
        {fix && otherFix && <FixButton fix={fix} stale={stale} />}
        {fix ? (
          <FixButton fix={otherFix ?? fix} stale={stale}>
            {helpButton}
          </FixButton>
        ) : (
          <div className="diagnostic-actions">{helpButton}</div>
        )}
        {explaining && (
          <Boundary name="The explanation">
            <HelpPage key={code} code={code} />
          </Boundary>
        )}
      </div>
    </article>
  )
}
