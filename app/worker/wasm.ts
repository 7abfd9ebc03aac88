import allowsUrl from '#wasm/seal_allows.wasm?url'
import throwsUrl from '#wasm/seal_throws.wasm?url'
import type { Build, WasmSource } from '../../src/engines/seal/instance.ts'

const URLS: Record<Build, string> = { throws: throwsUrl, allows: allowsUrl }
const modules = new Map<Build, Promise<WebAssembly.Module>>()

async function compile(build: Build): Promise<WebAssembly.Module> {
  // The worker's name is the page's address: see spawn.ts.
  const url = new URL(URLS[build], self.name)
  const response = await fetch(url).catch(async (cause: unknown) => {
    // Not every browser lets the service worker answer a worker that was made from a blob.
    const kept = await self.caches?.match(url)
    if (kept) return kept
    throw new Error('SEAL could not be downloaded. Check the connection and run again.', { cause })
  })
  if (!response.ok || !response.body) {
    throw new Error(`SEAL could not be downloaded: ${url.pathname} gave HTTP ${response.status}.`)
  }
  // The offline file holds the wasm gzipped, in a data URL.
  const body =
    url.protocol === 'data:'
      ? response.body.pipeThrough(new DecompressionStream('gzip'))
      : response.body
  // Streaming insists on this type, which not every static host sends.
  const headers = { 'Content-Type': 'application/wasm' }
  return WebAssembly.compileStreaming(new Response(body, { headers }))
}

/** SEAL's wasm inside a worker. A build is fetched when first asked for, and again after a failure. */
export const browserWasm: WasmSource = (build) => {
  const module = modules.get(build) ?? compile(build)
  modules.set(build, module)
  module.catch(() => modules.delete(build))
  return module
}
