import { expose } from 'comlink'
import { compile, type Planned } from '../../src/compiler/compile.ts'
import type { FileProblem, FileReader } from '../../src/model/files.ts'
import { summarize } from '../../src/pipelines/seal/summary.ts'
import type { Progress, RunOptions, SessionEvents, StoredKey } from '../../src/session/protocol.ts'
import { Runner } from '../../src/pipelines/seal/pipeline.ts'
import type { WorkerApi, WorkerEvent } from './api.ts'
import { updateFiles } from './files.ts'
import { browserWasm } from './wasm.ts'

// A faultless program without files needs no file readers, fixes or other schemes. Those are a
// third of the worker, so they are fetched when something else is first asked for.

const PROGRESS_INTERVAL_MS = 30

const post = (event: WorkerEvent, transfer: Transferable[] = []): void =>
  self.postMessage(event, { transfer })
let lastProgress = { at: -Infinity, phase: '' }

function onProgress(progress: Progress): void {
  // Thousands of quick calls must not flood the page; a slow key must not go unannounced.
  const [at, { phase }] = [performance.now(), progress]
  const isRepeat = phase === lastProgress.phase && phase !== 'keys'
  if (isRepeat && at - lastProgress.at < PROGRESS_INTERVAL_MS) return
  lastProgress = { at, phase }
  post({ event: 'progress', progress })
}

/** The copy is made here and handed over whole, so that a large key does not hold up the page. */
function onKey(key: StoredKey): void {
  const bytes = key.bytes.slice()
  post({ event: 'key', key: { ...key, bytes } }, [bytes.buffer])
}

const events: Required<SessionEvents> = { onKey, onProgress }
const runner = new Runner(browserWasm, events)
let whole: WorkerApi | null = null

async function wholeWorker(): Promise<WorkerApi> {
  const { wholeApi } = await import('./whole-api.ts')
  return (whole ??= wholeApi(runner, events))
}

const unread = (): FileProblem => ({ problem: 'bad-file', message: 'The readers are not loaded.' })
const NO_READER = new Proxy({}, { get: () => unread }) as FileReader

function faultless(program: string): Planned | null {
  const compiled = whole ? null : compile(program, NO_READER)
  return compiled?.plan && compiled.diagnostics.length === 0 ? compiled : null
}

const atHand = {
  updateFiles,
  compileSeal: browserWasm,
  listKeys: () => runner.vault.list(),
  async analyze(program: string) {
    const compiled = faultless(program)
    return compiled ? summarize(compiled) : (await wholeWorker()).analyze(program)
  },
  async run(program: string, options?: RunOptions) {
    const start = performance.now()
    const compiled = faultless(program)
    const result =
      compiled && (await runner.run(compiled, performance.now() - start, NO_READER, options))
    // The next parameters then find SEAL loaded. If that fails, their run says so.
    setTimeout(() => void runner.engines.standBy().catch(() => null))
    if (result?.diagnostics.length === 0) return result
    // A run that went wrong is repeated from its cached steps, to get its fixes.
    return (await wholeWorker()).run(program, result ? { ...options, fresh: false } : options)
  },
}

type Methods = Record<string, (...args: unknown[]) => unknown>

const later =
  (name: string) =>
  async (...args: unknown[]): Promise<unknown> =>
    ((await wholeWorker()) as unknown as Methods)[name](...args)

expose(
  new Proxy(atHand as unknown as Methods, {
    get: (methods, name: string) => methods[name] ?? later(name),
  }),
)
