import type { Remote } from 'comlink'
import { useEffect, useState } from 'react'
import type { Files } from '../../src/model/files.ts'
import type { Failure } from '../../src/session/protocol.ts'
import type { CoderApi } from '../worker/api.ts'
import { CANCELLED, Connection } from '../worker/connection.ts'
import { spawnCoder } from '../worker/spawn-coder.ts'

/** A worker of its own, which can be ended in the middle of a large model. */
const importer = new Connection<CoderApi>({ spawn: spawnCoder })

export const stopImporter = (): void => importer.terminate()

type Question<T> = (api: Remote<CoderApi>) => Promise<T>

/** The answer to a memoized question about some files; null while it is worked on. */
export function useImporter<T>(files: Files, ask: Question<T> | null): T | Failure | null {
  const [known, setKnown] = useState<{
    files: Files
    ask: Question<T>
    answer: T | Failure
  } | null>(null)
  useEffect(() => {
    if (!ask) return undefined
    let isWanted = true
    const request = async (): Promise<void> => {
      const answer = await importer.request(files, ask)
      // Another question that was given up may have taken the worker with it.
      if (isWanted && answer === CANCELLED) await request()
      else if (isWanted) setKnown({ files, ask, answer })
    }
    void request()
    return () => {
      isWanted = false
      importer.abandonIfSlow()
    }
  }, [files, ask])
  return known?.ask === ask && known.files === files ? known.answer : null
}
