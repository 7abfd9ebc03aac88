import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { CommandError } from './errors.ts'
import { staticFiles } from './static-files.ts'

const HOST = '127.0.0.1'

// src/cli and build/cli are equally far from dist.
const SITE = fileURLToPath(new URL('../../dist', import.meta.url))

function explain(error: NodeJS.ErrnoException, port: number): Error {
  if (error.code === 'EADDRINUSE') {
    return new CommandError(
      `Port ${port} is in use. If Sealpad is running already, open http://${HOST}:${port}/. ` +
        'Otherwise choose another port with --port.',
    )
  }
  if (error.code !== 'EACCES') return error
  return new CommandError(`This user may not listen on port ${port}. Choose another with --port.`)
}

export async function listen(folder: string, port: number): Promise<Server> {
  if (!existsSync(join(folder, 'index.html'))) {
    throw new CommandError('The app is not built yet. Run "npm run build".')
  }
  const server = createServer(staticFiles(folder)).listen(port, HOST)
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw explain(error, port)
  })
  return server
}

/** Serves the app to this machine alone, and resolves once it is listening. Port 0 is any free one. */
export async function serve(port: number): Promise<void> {
  const address = (await listen(SITE, port)).address() as AddressInfo
  console.log(`Sealpad is at http://${HOST}:${address.port}/ (Ctrl+C stops it)`)
}
