import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { BUILDS, readStockWasm, replaceArithmetic, REPLACEMENTS, sha256 } from './replacements.ts'
import { zstdModule } from './zstd.ts'

const FOLDER = new URL('../../build/wasm/', import.meta.url)
const RECIPE = [...Object.keys(REPLACEMENTS), 'replacements.ts', 'code-section.ts']

/** Another process may be reading the file. */
function writeAtomically(file: URL, content: Uint8Array | string): void {
  const partial = `${fileURLToPath(file)}.${process.pid}`
  writeFileSync(partial, content)
  renameSync(partial, file)
}

/** Writes both builds with the faster arithmetic to build/wasm, unless they are up to date. */
export default async function prepareWasm(): Promise<void> {
  mkdirSync(FOLDER, { recursive: true })
  writeAtomically(new URL('zstd.js', FOLDER), zstdModule())
  const recipe = RECIPE.map((name) => readFileSync(new URL(name, import.meta.url)))
  for (const build of BUILDS) {
    const stock = readStockWasm(build)
    const output = new URL(`seal_${build}.wasm`, FOLDER)
    const stamp = new URL(`seal_${build}.stamp`, FOLDER)
    const fingerprint = (): string =>
      sha256(Buffer.concat([stock, ...recipe, readFileSync(output)]))
    if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint()) {
      continue
    }
    writeAtomically(output, await replaceArithmetic(stock, build))
    writeAtomically(stamp, fingerprint())
  }
}
