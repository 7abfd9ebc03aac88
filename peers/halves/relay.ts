// Stands between a client and its servers, keeps all that crosses, and can get it wrong.
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { onCleanUp } from './projects.ts'

interface Answer {
  status: number
  bytes: Buffer | string
}

export interface Crossing extends Answer {
  path: string
  headers: IncomingHttpHeaders
  sent: Buffer
}

/** What the client gets in place of the nth answer. `lost` hangs up, and `late` never answers. */
export type Meddle = (crossing: Crossing, nth: number) => Answer | 'lost' | 'late'

export async function post(
  url: string,
  body: Buffer | string,
  headers = {},
): Promise<Answer & { bytes: Buffer }> {
  const answer = await fetch(url, {
    method: 'POST',
    body: new Uint8Array(Buffer.from(body)),
    headers,
  })
  return { status: answer.status, bytes: Buffer.from(await answer.arrayBuffer()) }
}

/** With several servers it takes them in turn, as a load balancer does. */
export async function relay(
  servers: string[],
  meddle: Meddle = (crossing) => crossing,
): Promise<{ url: string; crossings: Crossing[] }> {
  const crossings: Crossing[] = []
  const listener = createServer((request, response) => {
    const { url: path = '', headers } = request
    void buffer(request).then(async (sent) => {
      const passed = headers.authorization ? { authorization: headers.authorization } : {}
      const answer = await post(servers[crossings.length % servers.length] + path, sent, passed)
      const crossing = { path, headers, sent, ...answer }
      const given = meddle(crossing, crossings.push(crossing) - 1)
      if (given === 'lost') response.destroy()
      else if (given !== 'late') response.writeHead(given.status).end(given.bytes)
    })
  })
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  onCleanUp(() => listener.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}`, crossings }
}
