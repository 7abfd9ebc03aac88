import { wrap, type Remote } from 'comlink'
import type { RowName, RunEvent } from '../../src/labs/benchmarks/run.ts'
import type { Outline } from '../../src/labs/benchmarks/suite.ts'
import type { WorkerApi } from '../worker/api.ts'
import { spawnWorker } from '../worker/spawn.ts'
import type { BenchmarkApi } from './worker-entry.ts'
// oxlint-disable-next-line import/default -- Vite makes this export.
import BenchmarkWorker from './worker-entry.ts?worker&inline'

/** Gives a worker one job, and ends it when that is done, fails or is cancelled. */
function employ<Api, Result>(
  worker: Worker,
  job: (api: Remote<Api>) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(new Error('Cancelled.')))
    worker.addEventListener('error', ({ message }) =>
      reject(new Error(`The worker failed: ${message ?? 'it could not be started'}`)),
    )
    job(wrap<Api>(worker)).then(resolve, reject)
  }).finally(() => worker.terminate())
}

let seal: WebAssembly.Module | undefined

/** The sandbox's kind of worker compiles SEAL for ours, so that the offline file holds one copy. */
async function compiledSeal(signal: AbortSignal): Promise<WebAssembly.Module> {
  return (seal ??= await employ<WorkerApi, WebAssembly.Module>(
    spawnWorker(),
    (api) => api.compileSeal('throws'),
    signal,
  ))
}

export const loadOutlines = (): Promise<Outline[]> =>
  employ<BenchmarkApi, Outline[]>(new BenchmarkWorker(), (api) => api.outlines())

export async function measure(
  request: { suite: string; rows: RowName[]; quick: boolean },
  onEvent: (event: RunEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const module = await compiledSeal(signal)
  signal.throwIfAborted()
  const worker = new BenchmarkWorker()
  worker.addEventListener('message', ({ data }: MessageEvent<RunEvent | { id: string }>) => {
    if ('event' in data && !signal.aborted) onEvent(data)
  })
  const { suite, rows, quick } = request
  await employ<BenchmarkApi, void>(worker, (api) => api.measure(suite, rows, quick, module), signal)
}
