import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { BUILDS, readStockWasm, sha256 } from './stock.ts'
import { zstdModule } from './zstd.ts'

const FOLDER = join(import.meta.dirname, '../../build/wasm')
const STAMP = join(FOLDER, 'stamp')
const ZSTD = join(FOLDER, 'zstd.js')
const sealFile = (build: string): string => join(FOLDER, `seal_${build}.wasm`)

/** Another process may be reading the file. */
function writeAtomically(file: string, content: Uint8Array | string): void {
  const partial = `${file}.${process.pid}`
  writeFileSync(partial, content)
  renameSync(partial, file)
}

/** Of everything that goes in and comes out; null while an output is missing. */
function fingerprint(): string | null {
  const outputs = [ZSTD, ...BUILDS.map(sealFile)]
  if (!outputs.every((file) => existsSync(file))) return null
  const recipe = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.test)\.(ts|wat)$/.test(name))
    .concat('../../src/engines/seal/links.ts')
    .map((name) => join(import.meta.dirname, name))
  const files = [...recipe.sort(), ...outputs].map((file) => readFileSync(file))
  return sha256(Buffer.concat([...files, ...BUILDS.map(readStockWasm), Buffer.from(zstdModule())]))
}

/** Writes both builds of SEAL and the zstd decoder to build/wasm, unless they are up to date. */
export default async function prepareWasm(): Promise<void> {
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint()) return
  const { compileAdditions, rewriteStock } = await import('./rewrite.ts')
  const additions = await compileAdditions()
  mkdirSync(FOLDER, { recursive: true })
  for (const build of BUILDS)
    writeAtomically(sealFile(build), rewriteStock(readStockWasm(build), build, additions))
  writeAtomically(ZSTD, zstdModule())
  writeAtomically(STAMP, String(fingerprint()))
}
