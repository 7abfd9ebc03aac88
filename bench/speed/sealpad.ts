import { keyBytes } from '../../src/analysis/cost.ts'
import { compile, type Compiled } from '../../src/compiler/compile.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { createFileReader } from '../../src/formats/reader.ts'
import { bitLength } from '../../src/math/modular.ts'
import type { RunResult } from '../../src/session/protocol.ts'
import { Vault } from '../../src/engines/vault.ts'
import { SealPipeline } from '../../src/pipelines/seal/pipeline.ts'
import type { Attempt, Job } from './jobs.ts'

const NO_FILES = createFileReader(new Map())

export const compileAlone = (program: string): Compiled => compile(program, NO_FILES)

const pipeline = new SealPipeline(nodeWasm, new Vault(), () => {})

/** From the parameters to the checked result. Only the loaded library is reused, as in the peers. */
export async function runFromNothing(
  compiled: Compiled,
  trace = false,
): Promise<{ ms: number; values: number[]; result: RunResult }> {
  await pipeline.engines.standBy()
  const start = performance.now()
  const { result } = await pipeline.runCompiled(compiled, NO_FILES, { trace, once: true })
  const ms = performance.now() - start
  pipeline.engines.close()
  pipeline.vault.forget(result.keySets[0].name, result.parameters!)
  if (!result.ok) throw new Error(result.diagnostics[0].message)
  return { ms, values: result.outputs.flatMap(({ values }) => values!.map(Number)), result }
}

export const load =
  () =>
  async ({ program }: Job): Promise<Attempt> => {
    const start = performance.now()
    const compiled = compileAlone(program)
    const compileMs = performance.now() - start
    const { ms, values, result } = await runFromNothing(compiled)

    const { degree, primes } = result.parameters!
    const [{ used, galoisSteps }] = result.keySets
    const sizes = keyBytes(result.parameters!)
    const galoisBytes = galoisSteps.length * sizes.galoisKeys
    return {
      ms,
      compileMs,
      values,
      parameters: `${degree} [${primes.map(bitLength).join(', ')}]`,
      galoisBytes,
      keyBytes: sizes.publicKey + (used.includes('relinKeys') ? sizes.relinKeys : 0) + galoisBytes,
    }
  }
