import { useEffect, useMemo, useState } from 'react'
import type { Refused } from '../../src/emit/emit.ts'
import type { Source } from '../../src/session/protocol.ts'
import { faultInRun, useResults } from '../state/results.ts'
import { useWorkspace } from '../state/workspace.ts'

type Ask<T> = (source: Source) => Promise<T>

/** The latest answer. It is `pending` while it belongs to an earlier text or another question. */
export function useAnswer<T>(ask: Ask<T>): { answer: T | Refused | null; pending: boolean } {
  const current = useWorkspace((workspace) => workspace.source)
  // Asking only for a text that has been analysed leaves the cores to the diagnostics.
  const source = useResults(({ analyzed }) => analyzed?.source)
  const [latest, setLatest] = useState<{ answer: T; source: Source; ask: Ask<T> } | null>(null)
  const diagnostic = useResults((results) => faultInRun(current, results))
  const refusal = useMemo(() => diagnostic && { ok: false as const, diagnostic }, [diagnostic])

  useEffect(() => {
    if (source !== current) return undefined
    let isWanted = true
    void ask(source).then((answer) => {
      if (isWanted) setLatest({ answer, source, ask })
    })
    return () => {
      isWanted = false
    }
  }, [source, current, ask])

  if (refusal) return { answer: refusal, pending: false }
  return {
    answer: latest?.answer ?? null,
    pending: latest?.source !== current || latest.ask !== ask,
  }
}
