// A client for the Sealpad bridge. It has no dependencies: copy this file into your project.
// MIT licence, the Sealpad authors.

/** A string is a text, or an integer beyond 2^53 in decimal. */
export type Scalar = number | string | { re: number; im: number }
export type Values = Scalar | Values[]
export type KeyKind = 'secretKey' | 'publicKey' | 'relinKeys' | 'galoisKeys'
export type Verdict = 'right' | 'wrong' | 'unchecked'
export type Handle = string
export type Base64 = string

export interface Source {
  program: string
  files?: Record<string, Base64>
}

export interface Parameters {
  scheme: string
  security: number | 'none'
  degree: number
  coeffBits: number[]
  plainModulus: string | null
  scaleBits: number | null
}

export interface Fix {
  title: string
  program: string
  /** Set where it moves work to the client. */
  client?: true
  cost?: string
}

/** The main fields of the report; `sealpad run --json` prints the same. */
export interface Report {
  version: number
  ok: boolean
  parameters: Parameters | null
  outputs: Record<
    string,
    { values: Values | null; expected: Values | null; maxError: number | null; verdict: Verdict }
  >
  diagnostics: {
    code: string
    severity: 'error' | 'warning'
    line: number
    message: string
    fix: Fix | null
    otherFix?: Fix
  }[]
}

export interface Keys {
  handle: Handle
  kinds: KeyKind[]
  parameters: Parameters
  galoisSteps: number[]
  /** False where written parameters might not hold all data in the declared ranges. */
  holdsAllData: boolean
}

interface Party extends Source {
  /** Choose parameters under which a holder of the public key alone can encrypt. */
  publicKeyOnly?: boolean
}

/** Each method's parameters and result. `name` is that of a `secret` line or of an output. */
export interface Methods {
  run: [Source & { trace?: boolean }, Report]
  emit: [Source & { target: string }, string]
  generateKeys: [Party, Keys]
  loadKeys: [Party & { keys: Partial<Record<KeyKind, Base64>> }, Keys]
  encrypt: [{ keys: Handle; values: Values; name?: string }, { handle: Handle }]
  evaluate: [{ keys: Handle; inputs: Record<string, Handle> }, { outputs: Record<string, Handle> }]
  decrypt: [{ keys: Handle; handle: Handle }, { values: Values; noiseBudget: number | null }]
  save: [
    { handle: Handle; kind?: KeyKind | 'parameters'; compression?: 'zstd' | 'zlib' | 'none' },
    { data: Base64 | Base64[] },
  ]
  load: [{ keys: Handle; data: Base64 | Base64[]; name?: string }, { handle: Handle }]
  free: [{ handle: Handle }, null]
}

export interface Progress {
  phase: string
  label: string
  /** Of this phase, from 0 to 1. */
  fraction: number
}

export interface CallOptions {
  onProgress?: (progress: Progress) => void
  /** Aborting cancels the call. Handles survive that. */
  signal?: AbortSignal
}

export const CANCELLED = -32800
/** The bridge's page was loaded again, and its handles are gone. */
export const RESTARTED = -32001

export class SealpadError extends Error {
  /** The JSON-RPC error code. */
  readonly code: number
  /** For a mistake in a program, a key or a ciphertext: a code such as `wrong-key`, and its line. */
  readonly diagnostic: { code: string; line: number | null } | undefined

  constructor(code: number, message: string, diagnostic?: SealpadError['diagnostic']) {
    super(message)
    this.code = code
    this.diagnostic = diagnostic
  }
}

interface Waiting extends CallOptions {
  text: string
  resolve: (result: never) => void
  reject: (error: SealpadError) => void
}

interface Incoming {
  id?: number
  method?: string
  params?: Progress & { id: number }
  result?: unknown
  error?: { code: number; message: string; data?: SealpadError['diagnostic'] }
}

export class SealpadClient {
  private readonly post: (text: string) => void
  private readonly waiting = new Map<number, Waiting>()
  private isReady = false
  private lastId = 0

  /** `post` sends text to the bridge. Pass each message from the bridge to `receive`. */
  constructor(post: (text: string) => void) {
    this.post = post
  }

  /** Calls that are made before the bridge is ready wait for it. */
  call<Name extends keyof Methods>(
    method: Name,
    params: Methods[Name][0],
    options: CallOptions = {},
  ): Promise<Methods[Name][1]> {
    const id = ++this.lastId
    const { signal } = options
    const abort = (): void => {
      if (this.isReady)
        this.post(JSON.stringify({ jsonrpc: '2.0', method: 'cancel', params: { id } }))
      else this.fail(id, new SealpadError(CANCELLED, 'The request was cancelled.'))
    }
    return new Promise<Methods[Name][1]>((resolve, reject) => {
      if (signal?.aborted) throw new SealpadError(CANCELLED, 'The request was cancelled.')
      const text = JSON.stringify({ jsonrpc: '2.0', id, method, params })
      this.waiting.set(id, { ...options, text, resolve, reject })
      signal?.addEventListener('abort', abort)
      if (this.isReady) this.post(text)
    }).finally(() => signal?.removeEventListener('abort', abort))
  }

  receive(text: string): void {
    const { id, method, params, result, error } = JSON.parse(text) as Incoming
    if (method === 'ready') this.start()
    else if (method === 'progress' && params) this.waiting.get(params.id)?.onProgress?.(params)
    else if (id !== undefined && error)
      this.fail(id, new SealpadError(error.code, error.message, error.data))
    else if (id !== undefined) {
      this.waiting.get(id)?.resolve(result as never)
      this.waiting.delete(id)
    }
  }

  private start(): void {
    const restarted = this.isReady
    this.isReady = true
    this.waiting.forEach(({ text }, id) => {
      if (restarted) this.fail(id, new SealpadError(RESTARTED, 'The bridge was loaded again.'))
      else this.post(text)
    })
  }

  private fail(id: number, error: SealpadError): void {
    this.waiting.get(id)?.reject(error)
    this.waiting.delete(id)
  }
}
