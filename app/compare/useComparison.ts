import { useEffect, useState } from 'react'
import { findCrossover, type Crossover } from '../../src/compare/crossover.ts'
import {
  COMPARED,
  schemeLabel,
  tryScheme,
  type Outcome,
  type Comparer,
} from '../../src/compare/schemes.ts'
import type { Failure, Source } from '../../src/session/protocol.ts'
import type { WorkerApi } from '../worker/api.ts'
import { CANCELLED, Connection, isFailure } from '../worker/connection.ts'
import { spawnWorker } from '../worker/spawn.ts'

export interface Comparison {
  outcomes: Outcome[]
  crossover: Crossover | null
  /** What is being measured, and how far that is; null once it has ended. */
  activity: { title: string; detail: string } | null
  /** Why it ended early. */
  failure: string | null
  stop: () => void
}

/** Compares in a worker of its own, so that the workspace's keys and last run stay as they are. */
export function useComparison(source: Source): Comparison {
  const [comparison, setComparison] = useState<Comparison>({
    outcomes: [],
    crossover: null,
    activity: { title: 'Starting', detail: '' },
    failure: null,
    stop: () => {},
  })
  useEffect(() => {
    let [title, isWanted] = ['', true]
    const update = (change: Partial<Comparison>): void => {
      if (isWanted) setComparison((old) => ({ ...old, ...change }))
    }
    const begin = (next: string): void =>
      update({ activity: { title: (title = next), detail: '' } })
    const worker = new Connection<WorkerApi>({
      spawn: spawnWorker,
      onEvent: (event) =>
        event.event === 'progress' && update({ activity: { title, detail: event.progress.label } }),
    })
    const orThrow = <T>(answer: T | Failure): T => {
      if (isFailure(answer))
        throw new Error(answer === CANCELLED ? 'Stopped before the end.' : answer.failure)
      return answer
    }
    const runner: Comparer = {
      analyze: ({ program, files }) =>
        worker.request(files, (api) => api.analyze(program)).then(orThrow),
      run: ({ program, files }, options) =>
        worker.request(files, (api) => api.run(program, options)).then(orThrow),
    }
    async function compare(): Promise<void> {
      const outcomes: Outcome[] = []
      update({ stop: () => worker.terminate() })
      for (const scheme of COMPARED) {
        begin(schemeLabel(scheme))
        outcomes.push(await tryScheme(runner, source, scheme))
        update({ outcomes: [...outcomes] })
      }
      update({
        crossover: await findCrossover(runner, outcomes, (scheme, length) =>
          begin(`${schemeLabel(scheme)}, vector of ${length}`),
        ),
      })
    }
    void compare()
      .catch(({ message }: Error) => update({ failure: message }))
      .finally(() => {
        worker.terminate()
        update({ activity: null })
      })
    return () => {
      isWanted = false
      worker.terminate()
    }
  }, [source])
  return comparison
}
