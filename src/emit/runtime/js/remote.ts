// The client's side of the protocol. It uses nothing that a browser lacks.
import { BadMessage, isId, joinBytes, randomId, Refusal, type Bytes, type Wire } from './wire.ts'

export interface ClientOptions {
  /** What `saveKeys` gave. Without it, new keys are made. */
  keys?: Uint8Array
  /** The server's SERVER_TOKEN. */
  token?: string
  /** Sent with every request. */
  headers?: Record<string, string>
  /** Seconds to wait for each answer. */
  timeout?: number
}

export interface Client<Secrets, Publics, Outputs> {
  /** Encrypts the inputs, has the server compute, and decrypts its answers. */
  run(secretInputs: Secrets, publicInputs?: Partial<Publics>): Promise<Outputs>
  /** For the option `keys`. Whoever has these bytes can decrypt. */
  saveKeys(): Bytes
  /** Frees the keys. */
  close(): void
}

export type Connect<Secrets, Publics, Outputs> = (
  serverUrl?: string,
  options?: ClientOptions,
) => Client<Secrets, Publics, Outputs>

/** Sends the request of a stage, and gives its answer. */
export type Send = (stage: number, request: Bytes) => Promise<Bytes>

/** The part of a client that knows the scheme. */
export interface KeyHolder<Secrets, Publics, Outputs> {
  /** The message of evaluation keys, and then each key that stays here. */
  saved: Bytes[]
  converse(send: Send, secretInputs: Secrets, publicInputs?: Partial<Publics>): Promise<Outputs>
  close(): void
}

/** The evaluation keys go out with the first request; the secret key never does. */
export function clientOf<Secrets, Publics, Outputs>(
  wire: Wire,
  holdKeys: (saved?: Bytes[]) => KeyHolder<Secrets, Publics, Outputs>,
  serverUrl = 'http://127.0.0.1:8470',
  options: ClientOptions = {},
): Client<Secrets, Publics, Outputs> {
  const restored = options.keys && unbundleKeys(wire, options.keys)
  const holder = holdKeys(restored?.saved)
  const base = serverUrl.replace(/\/+$/, '') + wire.path
  const post = (route: string, body: Bytes, limit: number): Promise<Bytes> =>
    postTwice(base + route, body, limit, wire.mediaType, options)
  let keyId = restored?.keyId
  let upload: Promise<Bytes> | undefined

  async function sendKeys(): Promise<string> {
    // Runs that overlap share one upload.
    upload ??= post('/keys', holder.saved[0], 32).finally(() => (upload = undefined))
    const answer = new TextDecoder().decode(await upload)
    if (!isId(answer)) throw new BadMessage('The server did not answer with an id')
    keyId = answer
    return answer
  }

  function conversation(): Send {
    let runId = ''
    return async (stage, request) => {
      if (stage === 0) runId = randomId()
      const round = wire.stages.length > 1 ? `/${runId}/${stage}` : ''
      const limit = wire.stages[stage].response.mostBytes
      if (!wire.keys) return post(round, request, limit)
      const id = keyId ?? (await sendKeys())
      try {
        return await post(`/evaluate/${id}${round}`, request, limit)
      } catch (problem) {
        if (!(problem instanceof Refusal) || problem.status !== 410) throw problem
        // The server has started again, or has forgotten these keys to make room.
        return post(`/evaluate/${id === keyId ? await sendKeys() : keyId}${round}`, request, limit)
      }
    }
  }

  return {
    async run(secretInputs, publicInputs) {
      try {
        return await holder.converse(conversation(), secretInputs, publicInputs)
      } catch (problem) {
        if (!(problem instanceof Refusal) || problem.status !== 409) throw problem
        // The server no longer has what it kept between two rounds.
        return holder.converse(conversation(), secretInputs, publicInputs)
      }
    },
    saveKeys: () => bundleKeys(wire, keyId, holder.saved),
    close: () => holder.close(),
  }
}

/** Every request can be repeated, so one whose answer is lost on the way is sent once more. */
async function postTwice(
  url: string,
  body: Bytes,
  limit: number,
  mediaType: string,
  { token, headers: extra, timeout = 600 }: ClientOptions,
): Promise<Bytes> {
  const { origin } = new URL(url)
  const headers = new Headers(extra)
  headers.set('Content-Type', mediaType)
  if (token) headers.set('Authorization', `Bearer ${token}`)
  const signal = AbortSignal.timeout(1000 * timeout)
  const attempt = async (): Promise<Bytes> =>
    readAnswer(
      await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' }),
      limit,
    )
  const isBroken = (problem: unknown): boolean => problem instanceof TypeError
  const isLost = (problem: unknown): boolean =>
    isBroken(problem) || (problem instanceof Refusal && [502, 503, 504].includes(problem.status))
  try {
    return await attempt().catch((problem) =>
      isLost(problem) ? attempt() : Promise.reject(problem),
    )
  } catch (cause) {
    if (signal.aborted) throw new Error(`No answer from ${origin} in ${timeout} seconds`, { cause })
    if (isBroken(cause))
      throw new Error(`No answer from ${origin}. Is the server running?`, { cause })
    throw cause
  }
}

/** Reads no more than `limit` bytes, whatever the server sends. */
async function readAnswer(response: Response, limit: number): Promise<Bytes> {
  const { ok, status } = response
  const room = ok ? limit : 1000
  const reader = response.body?.getReader()
  const parts: Uint8Array[] = []
  let length = 0
  while (reader && length <= room) {
    const { value } = await reader.read()
    if (!value) break
    parts.push(value)
    length += value.length
  }
  await reader?.cancel()
  if (ok && length > limit) throw new BadMessage("The server's answer is too long")
  if (ok) return joinBytes(parts)
  const [reason] = new TextDecoder().decode(joinBytes(parts).subarray(0, room)).split(/\r?\n/)
  throw new Refusal(status, `The server refused with status ${status}: ${reason}`)
}

/** A line of text with the program, the keys' id on the server and their sizes; then the keys. */
function bundleKeys(wire: Wire, keyId: string | undefined, saved: Bytes[]): Bytes {
  const words = ['sealpad-keys', wire.path, keyId ?? '-', ...saved.map(({ length }) => length)]
  return joinBytes([new TextEncoder().encode(`${words.join(' ')}\n`), ...saved])
}

function unbundleKeys(wire: Wire, bundle: Uint8Array): { keyId?: string; saved: Bytes[] } {
  let end = bundle.indexOf('\n'.charCodeAt(0)) + 1
  const line = new TextDecoder().decode(bundle.subarray(0, end))
  const [mark, path, keyId, ...sizes] = line.trim().split(' ')
  if (mark !== 'sealpad-keys') throw new Error('These are not the saved keys of a client')
  if (path !== wire.path) throw new Error('These keys were saved by the client of another program')
  const saved = sizes.map((size) => {
    const start = end
    end += Number(size)
    return new Uint8Array(bundle.subarray(start, end))
  })
  if (end !== bundle.length) throw new Error('The saved keys are damaged')
  return { keyId: isId(keyId) ? keyId : undefined, saved }
}

/** One run under Node, as SERVER_URL, SERVER_TOKEN, SERVER_TIMEOUT and KEY_FILE say. */
export async function runClient<Secrets, Outputs>(
  connect: Connect<Secrets, never, Outputs>,
  secretInputs: Secrets,
): Promise<Outputs> {
  const files = process.getBuiltinModule('node:fs')
  const { SERVER_URL, SERVER_TOKEN, SERVER_TIMEOUT, KEY_FILE } = process.env
  const timeout = Number(SERVER_TIMEOUT || 600)
  if (!(timeout > 0)) throw new Error('SERVER_TIMEOUT must be a number of seconds')
  const keys = KEY_FILE && files.existsSync(KEY_FILE) ? files.readFileSync(KEY_FILE) : undefined
  const client = connect(SERVER_URL || undefined, { keys, token: SERVER_TOKEN, timeout })
  try {
    const outputs = await client.run(secretInputs)
    if (KEY_FILE) {
      const draft = `${KEY_FILE}.${randomId()}.keys`
      files.writeFileSync(draft, client.saveKeys(), { mode: 0o600 })
      files.renameSync(draft, KEY_FILE)
    }
    return outputs
  } finally {
    client.close()
  }
}
