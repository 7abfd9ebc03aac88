// Compiles Sealpad's own wasm. The compilers are loaded only when something has changed.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Module } from './binary.ts'

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url))

/** A module with nothing but the file's exports: a body that is copied may call no function. */
export async function assemble(file: string): Promise<Uint8Array<ArrayBuffer>> {
  const { default: binaryen } = await import('assemblyscript/binaryen')
  const module = binaryen.parseText(readFileSync(beside(file), 'utf8'))
  try {
    module.setFeatures(binaryen.Features.BulkMemory | binaryen.Features.BulkMemoryOpt)
    if (!module.validate()) throw new Error(`${file} is not valid`)
    binaryen.setAlwaysInlineMaxSize(1_000_000)
    binaryen.setAllowInliningFunctionsWithLoops(true)
    module.runPasses(['inlining-optimizing', 'precompute-propagate', 'vacuum', 'coalesce-locals'])
    // One export is the memory.
    if (module.getNumFunctions() !== module.getNumExports() - 1)
      throw new Error(`A call in ${file} was not inlined`)
    return new Uint8Array(module.emitBinary())
  } finally {
    module.dispose()
  }
}

export const bodiesOf = async (file: string): Promise<Uint8Array[]> =>
  new Module(await assemble(file)).functions.map(({ body }) => body)

/** Every function of vector/lanes.ts is smaller than this, and must be inlined. */
const INLINED_SIZE = 100

/** The vector arithmetic. It works in SEAL's memory, so it may have no data of its own there. */
export async function compileVectorArithmetic(): Promise<Uint8Array> {
  const { default: asc } = await import('assemblyscript/asc')
  const { default: binaryen } = await import('assemblyscript/binaryen')
  let compiled: Uint8Array | string = ''
  const flags =
    '--runtime stub --importMemory --noExportMemory --noAssert --debug --disableWarning 112 --enable simd,relaxed-simd'
  const { error } = await asc.main(
    ['index.ts', '--baseDir', beside('vector'), '--outFile', 'vector.wasm', ...flags.split(' ')],
    { stderr: process.stderr, writeFile: (_name, content) => void (compiled = content) },
  )
  if (error || typeof compiled === 'string')
    throw new Error('The vector arithmetic does not compile', { cause: error })

  const module = binaryen.readBinary(compiled)
  try {
    const { Features } = binaryen
    module.setFeatures(
      Features.SIMD128 |
        Features.RelaxedSIMD |
        Features.BulkMemory |
        Features.BulkMemoryOpt |
        Features.MutableGlobals |
        Features.SignExt |
        Features.NontrappingFPToInt,
    )
    binaryen.setOptimizeLevel(3)
    binaryen.setShrinkLevel(0)
    binaryen.setAlwaysInlineMaxSize(2)
    binaryen.setFlexibleInlineMaxSize(INLINED_SIZE)
    // A loop in a function of its own is optimized by the engine as soon as it is hot.
    binaryen.setOneCallerInlineMaxSize(0)
    binaryen.setAllowInliningFunctionsWithLoops(false)
    binaryen.setDebugInfo(true)
    module.optimize()
    if (module.emitText().includes('(data '))
      throw new Error('The vector arithmetic has static data')
    return module.emitBinary()
  } finally {
    module.dispose()
  }
}
