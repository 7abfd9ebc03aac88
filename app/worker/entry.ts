import { expose } from 'comlink'
import type { Progress, StoredKey } from '../../src/session/protocol.ts'
import type { WorkerEvent } from './api.ts'
import { wholeApi } from './whole-api.ts'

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

expose(wholeApi({ onKey, onProgress }))
