import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import type { Build, WasmSource } from './instance.ts'

const modules = new Map<Build, Promise<WebAssembly.Module>>()

async function compile(build: Build): Promise<WebAssembly.Module> {
  // package.json maps #wasm to build/wasm, for the source and for the built command alike.
  const file = new URL(import.meta.resolve(`#wasm/seal_${build}.wasm`))
  if (!existsSync(file)) throw new Error('SEAL is not built yet. Run "npm run build:wasm".')
  return WebAssembly.compile(await readFile(file))
}

/** SEAL's wasm under Node, compiled once for each build. */
export const nodeWasm: WasmSource = (build) => {
  const module = modules.get(build) ?? compile(build)
  modules.set(build, module)
  return module
}
