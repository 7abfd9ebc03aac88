// The server's side of the protocol, on Node's own HTTP.
import { createHash, timingSafeEqual } from 'node:crypto'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { arrayBuffer } from 'node:stream/consumers'
import { finished } from 'node:stream/promises'
import { Sessions, type Computation, type Place } from './sessions.ts'
import { BadMessage, Refusal, type Bytes, type Wire } from './wire.ts'

type Route =
  | { name: 'health' | 'unknown' }
  | { name: 'keys'; mostBytes: number }
  | { name: 'evaluate'; mostBytes: number; turn: Place }

function routeOf(wire: Wire, path: string): Route {
  if (path === '/health') return { name: 'health' }
  if (wire.keys && path === `${wire.path}/keys`)
    return { name: 'keys', mostBytes: wire.keys.mostBytes }
  const keys = wire.keys ? '/evaluate/(?<keyId>[^/]+)' : ''
  const round = wire.stages.length > 1 ? '/(?<runId>[0-9a-f]{32})/(?<stage>\\d{1,9})' : ''
  const match = new RegExp(`^${wire.path}${keys}${round}$`).exec(path)
  const { keyId = '', runId = '', stage = '0' } = match?.groups ?? {}
  const trip = wire.stages.at(Number(stage))
  if (!match || !trip) return { name: 'unknown' }
  const turn = { keyId, runId, stage: Number(stage) }
  return { name: 'evaluate', mostBytes: trip.request.mostBytes, turn }
}

/** A page may call from this machine, or from the origin that ALLOW_ORIGIN names. */
function admitOrigin({ headers }: IncomingMessage, response: ServerResponse): void {
  const { origin } = headers
  response.setHeader('Vary', 'Origin')
  if (origin === undefined) return
  const isLocal = /^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?$/.test(origin)
  if (!isLocal && (origin === '' || origin !== process.env.ALLOW_ORIGIN)) {
    throw new Refusal(403, 'Pages of this origin are not let in. See ALLOW_ORIGIN')
  }
  response.setHeader('Access-Control-Allow-Origin', origin)
  response.setHeader('Access-Control-Allow-Methods', 'POST')
  response.setHeader(
    'Access-Control-Allow-Headers',
    headers['access-control-request-headers'] ?? 'content-type',
  )
}

function checkToken({ headers }: IncomingMessage): void {
  const token = process.env.SERVER_TOKEN
  const digest = (text: string): Uint8Array => createHash('sha256').update(text).digest()
  if (token && !timingSafeEqual(digest(headers.authorization ?? ''), digest(`Bearer ${token}`))) {
    throw new Refusal(401, "Send the server's SERVER_TOKEN as a bearer token")
  }
}

async function readBody(request: IncomingMessage, limit: number): Promise<Bytes> {
  const length = Number(request.headers['content-length'])
  if (Number.isNaN(length)) throw new Refusal(411, 'Send the body whole, with a Content-Length')
  if (length > limit) throw new Refusal(413, `This message has at most ${limit} bytes`)
  try {
    return new Uint8Array(await arrayBuffer(request))
  } catch {
    throw new Refusal(400, 'The body did not arrive whole')
  }
}

/** Closing on unread bytes resets the connection, and the client would miss its refusal. */
async function discardBody(request: IncomingMessage): Promise<void> {
  await finished(request.resume(), { signal: AbortSignal.timeout(10_000) }).catch(() => {})
}

function refusalFor(problem: unknown): Refusal {
  if (problem instanceof Refusal) return problem
  if (problem instanceof BadMessage) return new Refusal(400, problem.message)
  console.error(problem)
  return new Refusal(500, 'The server has failed. Its log says why')
}

/** A server that is yet to listen. It computes one request at a time. */
export function serviceOf(wire: Wire, computation: Computation): Server {
  const sessions = new Sessions(wire, computation)

  async function respond(route: Route, request: IncomingMessage): Promise<Bytes | string> {
    sessions.expire()
    if (route.name === 'health' && request.method === 'GET') return 'ok\n'
    if (route.name === 'unknown')
      throw new Refusal(404, 'This server runs another program, or another version of it')
    if (request.method !== 'POST' || !('mostBytes' in route))
      throw new Refusal(405, 'Use POST, or GET for /health')
    checkToken(request)
    const body = await readBody(request, route.mostBytes)
    return route.name === 'keys' ? sessions.register(body) : sessions.answer(route.turn, body)
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const started = performance.now()
    const route = routeOf(wire, (request.url ?? '').split('?')[0])
    let body: Bytes | string = ''
    try {
      admitOrigin(request, response)
      // Any path passes, so that a page gets to read why its request is refused.
      if (request.method === 'OPTIONS') response.statusCode = 204
      else body = await respond(route, request)
    } catch (problem) {
      const { status, message } = refusalFor(problem)
      if (problem instanceof BadMessage) await sessions.recover()
      if (status > 400 && status <= 405) await discardBody(request)
      if (status === 401) response.setHeader('WWW-Authenticate', 'Bearer')
      // Closing saves reading a body that is too long, or of no known length.
      if (status === 411 || status === 413) response.setHeader('Connection', 'close')
      response.statusCode = status
      body = `${message}\n`
    }
    response.setHeader(
      'Content-Type',
      typeof body === 'string' ? 'text/plain; charset=utf-8' : wire.mediaType,
    )
    response.end(body)
    // Paths hold ids, so only the kind of route is logged.
    const fields = [
      `time=${new Date().toISOString().slice(0, 19)}Z`,
      `route=${route.name}`,
      `status=${response.statusCode}`,
      `bytes_in=${request.headers['content-length'] ?? 0}`,
      `bytes_out=${Buffer.byteLength(body)}`,
      `ms=${Math.round(performance.now() - started)}`,
    ]
    console.error(fields.join(' '))
  }

  const bodies = [wire.keys, ...wire.stages.map(({ request }) => request)]
  const longest = bodies.reduce((most, body) => Math.max(most, body?.mostBytes ?? 0), 0)
  // A header gets 10 seconds, and a body 10 and one more for each 50 kB that it can have.
  const timeouts = {
    headersTimeout: 10_000,
    requestTimeout: 20_000 + Math.ceil(longest / 50),
    connectionsCheckingInterval: 1000,
  }
  return createServer(timeouts, (request, response) => void handle(request, response))
}

/** Listens where HOST and PORT say. */
export function listen(server: Server): void {
  const host = process.env.HOST || '127.0.0.1'
  const port = process.env.PORT || '8470'
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65535)
    throw new Error('PORT must be a number from 0 to 65535')
  if (!/^(localhost|::1|127(\.\d+){3})$/.test(host) && !process.env.SERVER_TOKEN) {
    throw new Error(`Set SERVER_TOKEN to listen on ${host}, which other machines can reach`)
  }
  server.listen(Number(port), host, () => {
    const bound = server.address() as AddressInfo
    console.log(`Listening on http://${host.includes(':') ? `[${host}]` : host}:${bound.port}`)
  })
}
