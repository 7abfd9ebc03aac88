import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import type { Build } from '../../src/engines/seal/instance.ts'
import { functionBody, replaceFunctionBody } from './code-section.ts'

/** The SHA-256 of the files of node-seal 7.0.0, for which the positions below hold. */
const STOCK_HASHES: Record<Build, string> = {
  throws: 'b30d3776265a56373a2001d2cd48baa8d72ddd571e04ddfaefd4c231271170e4',
  allows: '15a9f4c91fa12fad2fa22ee36bab90c34a23164fa36f7fcc272113239a9113b8',
}

/** By source file, for each of its exports in order: which of SEAL's own functions it replaces. */
export const REPLACEMENTS: Record<string, Record<Build, number>[]> = {
  'division.wat': [{ throws: 36, allows: 36 }],
  'residues.wat': [
    { throws: 114, allows: 114 },
    { throws: 328, allows: 328 },
    { throws: 50, allows: 49 },
  ],
}

export const BUILDS: Build[] = ['throws', 'allows']

export function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex')
}

export function readStockWasm(build: Build): Uint8Array<ArrayBuffer> {
  return readFileSync(
    new URL(`../../node_modules/node-seal/dist/seal_${build}.wasm`, import.meta.url),
  )
}

/** A module with nothing but the file's exports: a body that is copied may call no function. */
export async function assemble(file: string): Promise<Uint8Array> {
  const { default: binaryen } = await import('binaryen')
  const module = binaryen.parseText(readFileSync(new URL(file, import.meta.url), 'utf8'))
  try {
    if (!module.validate()) throw new Error(`${file} is not valid`)
    binaryen.setAlwaysInlineMaxSize(1_000_000)
    binaryen.setAllowInliningFunctionsWithLoops(true)
    module.runPasses(['inlining-optimizing', 'precompute-propagate', 'vacuum', 'coalesce-locals'])
    if (module.getNumFunctions() !== REPLACEMENTS[file].length)
      throw new Error(`A call in ${file} was not inlined`)
    return module.emitBinary()
  } finally {
    module.dispose()
  }
}

export async function replaceArithmetic(stock: Uint8Array, build: Build): Promise<Uint8Array> {
  if (sha256(stock) !== STOCK_HASHES[build]) {
    throw new Error(
      `seal_${build}.wasm is not the file of node-seal 7.0.0, so its arithmetic cannot be replaced. ` +
        'Run "npm ci", or see docs/wasm.md for moving to another version.',
    )
  }
  let wasm = stock
  for (const [file, positions] of Object.entries(REPLACEMENTS)) {
    const ours = await assemble(file)
    for (const [index, position] of positions.entries())
      wasm = replaceFunctionBody(wasm, position[build], functionBody(ours, index))
  }
  return wasm
}
