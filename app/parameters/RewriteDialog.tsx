import { useEffect, useState, type ReactNode } from 'react'
import type { Fix } from '../../src/model/diagnostic.ts'
import type { Failure } from '../../src/session/protocol.ts'
import { applyFix } from '../diagnostics/apply.ts'
import { FixDiff } from '../diagnostics/FixDiff.tsx'
import { closeDialog } from '../state/dialogs.ts'
import { currentSource } from '../state/workspace.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Problem } from '../ui/Field.tsx'
import { Form } from '../ui/Form.tsx'
import { expand, fit } from '../worker/analyst.ts'
import { isFailure } from '../worker/connection.ts'

const REWRITES = {
  fit: {
    title: 'Fit to this program',
    about: 'The cheapest secure parameters that hold the program.',
    unchanged: 'The program has them already.',
    ask: fit,
  },
  expand: {
    title: 'Expand to raw calls',
    about: 'The same computation as single SEAL calls, with the parameters written out.',
    unchanged: 'The program is all raw calls already.',
    ask: expand,
  },
}

/** Shows a rewrite of the whole program as a diff, and applies it on request. */
export function RewriteDialog({ how }: { how: keyof typeof REWRITES }): ReactNode {
  const { title, about, unchanged, ask } = REWRITES[how]
  const [answer, setAnswer] = useState<Fix | Failure | null>(null)
  useEffect(() => void ask(currentSource()).then(setAnswer), [ask])

  const isUnchanged = !isFailure(answer) && answer?.program === currentSource().program
  const fix = isFailure(answer) || isUnchanged ? null : answer
  const apply = (): void => {
    if (fix) applyFix(fix)
    closeDialog()
  }
  return (
    <Dialog title={title} onClose={closeDialog} wide={how === 'expand'}>
      <Form submit="Apply" disabled={!fix} onSubmit={apply}>
        <p className="muted">{about}</p>
        {answer === null && <output>Working…</output>}
        {isUnchanged && <output>{unchanged}</output>}
        {isFailure(answer) && <Problem>{answer.failure}</Problem>}
        {fix && <FixDiff fix={fix} />}
      </Form>
    </Dialog>
  )
}
