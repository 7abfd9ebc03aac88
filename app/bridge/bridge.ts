import manifest from '../../package.json' with { type: 'json' }
import { canRunSeal } from '../../src/engines/support.ts'
import { connect, type Send } from './embedder.ts'
import { createMethods } from './methods.ts'
import { paramsOf, type Params } from './params.ts'
import { answer, ERRORS, RpcError, type Id } from './rpc.ts'

const PROTOCOL_VERSION = 1
// Android can define ReactNativeWebView a moment after the page's scripts have run.
const [WAIT_MS, MOST_WAITS] = [50, 100]

interface Request {
  id: Id | undefined
  send: Send
  cancel(): void
}

/** Answers the page's embedder. It starts empty, and nothing that it imports touches storage. */
export function startBridge(): void {
  const supported = canRunSeal() && typeof Worker === 'function'
  const pending = new Set<Request>()
  let running: Request | null = null
  let queue: Promise<unknown> = Promise.resolve()
  const { methods, stop } = createMethods((progress) =>
    running?.send({
      jsonrpc: '2.0',
      method: 'progress',
      params: { id: running.id ?? null, ...progress },
    }),
  )

  /** Requests run one at a time, in order; a waiting one can be cancelled without harm to the rest. */
  function enqueue(id: Id | undefined, send: Send, work: () => Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const request: Request = {
        id,
        send,
        cancel() {
          pending.delete(request)
          if (running === request) stop()
          reject(new RpcError(ERRORS.cancelled, 'The request was cancelled.'))
        },
      }
      pending.add(request)
      queue = queue.then(async () => {
        if (!pending.has(request)) return
        running = request
        await work().then(resolve, reject)
        pending.delete(request)
        running = null
      })
    })
  }

  function handle(
    method: string,
    given: unknown,
    id: Id | undefined,
    send: Send,
  ): Promise<unknown> {
    const params = paramsOf(method, given)
    if (method === 'cancel') {
      const target = [...pending].find((request) => request.id === (params as Params<'cancel'>).id)
      target?.cancel()
      return Promise.resolve({ cancelled: target !== undefined })
    }
    if (!supported && method !== 'emit') {
      throw new RpcError(
        ERRORS.internal,
        'This browser or WebView cannot run SEAL, which needs WebAssembly exception handling. Update it.',
      )
    }
    const run = methods[method as keyof typeof methods] as (params: unknown) => Promise<unknown>
    return enqueue(id, send, () => run(params))
  }

  function announce(waits: number): void {
    const send = connect((text, reply) => {
      void answer(text, (method, params, id) => handle(method, params, id, reply)).then(
        (due) => due && reply(due),
      )
    })
    const params = { protocol: PROTOCOL_VERSION, version: manifest.version, supported }
    if (send) send({ jsonrpc: '2.0', method: 'ready', params })
    else if (waits < MOST_WAITS) setTimeout(() => announce(waits + 1), WAIT_MS)
  }

  document.getElementById('root')!.textContent =
    'This is the Sealpad bridge. It has no screen, and answers the app or the page that embeds it.'
  announce(0)
}
