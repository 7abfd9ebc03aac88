import { keyBytes } from '../../src/analysis/cost.ts'
import { compile, type Compiled } from '../../src/compiler/compile.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { createFileReader } from '../../src/formats/reader.ts'
import { writeNpy } from '../../src/formats/numpy/npy.ts'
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
  again = false,
): Promise<{ ms: number; againMs?: number; values: number[]; result: RunResult }> {
  await pipeline.engines.standBy()
  const start = performance.now()
  const { result } = await pipeline.runCompiled(compiled, NO_FILES, { trace, once: !again })
  const ms = performance.now() - start
  if (again) await pipeline.runCompiled(compiled, NO_FILES, { trace, fresh: true })
  const againMs = again ? performance.now() - start - ms : undefined
  pipeline.engines.close()
  pipeline.vault.forget(result.keySets[0].name, result.parameters!)
  if (!result.ok) throw new Error(result.diagnostics[0].message)
  return {
    ms,
    againMs,
    values: result.outputs.flatMap(({ values }) => values!.map(Number)),
    result,
  }
}

function filesOf({ vectors, matrices }: Job): Map<string, Uint8Array> {
  const arrays = [
    ...Object.entries(vectors).map(([name, data]) => ({ name, shape: [data.length], data })),
    ...Object.entries(matrices).map(([name, rows]) => ({
      name,
      shape: [rows.length, rows[0].length],
      data: rows.flat(),
    })),
  ]
  return new Map(
    arrays.map(({ name, shape, data }) => [
      `${name}.npy`,
      writeNpy(shape, Float64Array.from(data)),
    ]),
  )
}

export const load =
  () =>
  async (job: Job): Promise<Attempt> => {
    const reader = job.isLarge ? createFileReader(filesOf(job)) : NO_FILES
    const start = performance.now()
    const compiled = compile(job.program, reader)
    const compileMs = performance.now() - start
    const { ms, againMs, values, result } = await runFromNothing(compiled, false, job.isLarge)

    const { degree, primes } = result.parameters!
    const [{ used, galoisSteps }] = result.keySets
    const sizes = keyBytes(result.parameters!)
    const galoisBytes = galoisSteps.length * sizes.galoisKeys
    return {
      ms,
      compileMs,
      againMs,
      values,
      parameters: `${degree} [${primes.map(bitLength).join(', ')}]`,
      galoisBytes,
      keyBytes: sizes.publicKey + (used.includes('relinKeys') ? sizes.relinKeys : 0) + galoisBytes,
    }
  }
