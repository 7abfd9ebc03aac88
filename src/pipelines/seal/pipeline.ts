import { keySetOf } from '../../analysis/key-checks.ts'
import { compile, type Compiled } from '../../compiler/compile.ts'
import { OutOfMemoryError } from '../../engines/seal/errors.ts'
import type { WasmSource } from '../../engines/seal/instance.ts'
import type { Vault } from '../../engines/vault.ts'
import { withFixes } from '../../fixes/fixes.ts'
import { fitParameters } from '../../fixes/parameters.ts'
import { createFileReader } from '../../formats/reader.ts'
import { error, type Fix } from '../../model/diagnostic.ts'
import type { FileReader } from '../../model/files.ts'
import type { KeyKind } from '../../model/keys.ts'
import type { Analysis, Failure, Progress, RunOptions, Source } from '../../model/results.ts'
import { EnginePool } from '../../runtime/engine-pool.ts'
import type { Pipeline, ProgramPart, SaveOptions } from '../pipeline.ts'
import { firstError, runResult } from '../results.ts'
import { SealRun } from './run.ts'
import { missingKey, save } from './saving.ts'
import { summarize } from './summary.ts'

const MAKING_CONTEXT: Progress = { phase: 'context', label: 'The context', fraction: 0 }

function compileSource({ program, files }: Source): { compiled: Compiled; reader: FileReader } {
  const reader = createFileReader(files)
  return { compiled: compile(program, reader), reader }
}

/** BFV, BGV and CKKS. */
export class SealPipeline implements Pipeline {
  readonly engines: EnginePool
  readonly vault: Vault
  private readonly onProgress: (progress: Progress) => void

  constructor(wasm: WasmSource, vault: Vault, onProgress: (progress: Progress) => void) {
    this.engines = new EnginePool(wasm, vault)
    this.vault = vault
    this.onProgress = onProgress
  }

  analyze(source: Source): Analysis {
    const { compiled, reader } = compileSource(source)
    const diagnostics = withFixes(compiled, compiled.diagnostics, reader)
    return { ...summarize(compiled), diagnostics }
  }

  fit(source: Source): Fix | Failure {
    const { compiled, reader } = compileSource(source)
    return fitParameters(compiled, reader)
  }

  async run(source: Source, options: RunOptions): ReturnType<Pipeline['run']> {
    const start = performance.now()
    const { compiled, reader } = compileSource(source)
    const compileMs = performance.now() - start
    const { result, run } = await this.runCompiled(compiled, reader, options)
    const diagnostics = withFixes(compiled, result.diagnostics, reader)
    return { result: { ...result, diagnostics, ms: { ...result.ms, compile: compileMs } }, run }
  }

  /** The diagnostics have no fixes yet. */
  async runCompiled(
    compiled: Compiled,
    reader: FileReader,
    options: RunOptions,
  ): ReturnType<Pipeline['run']> {
    if (!compiled.plan || !compiled.runnable)
      return { result: runResult(summarize(compiled)), run: null }
    try {
      this.onProgress(MAKING_CONTEXT)
      const start = performance.now()
      const engine = await this.engines.forPlan(compiled.plan, reader)
      const context = performance.now() - start
      const run = new SealRun(compiled, engine, options, this.onProgress)
      const result = run.result()
      return { result: { ...result, ms: { ...result.ms, context } }, run }
    } catch (problem) {
      if (!(problem instanceof OutOfMemoryError)) throw problem
      const message = `${problem.message}. Use a smaller degree, fewer primes or fewer Galois keys.`
      const diagnostics = [error('limit', compiled.settings.spanOf('degree'), message)]
      return { result: runResult(summarize(compiled), { diagnostics }), run: null }
    }
  }

  async generateKeys(source: Source, keySet: string, kinds: KeyKind[]): Promise<Failure | null> {
    const { compiled, reader } = compileSource(source)
    if (!compiled.plan || !compiled.runnable) return firstError(compiled.diagnostics)
    const problem = kinds.map((kind) => missingKey(compiled, keySet, kind)).find(Boolean)
    if (problem) return problem
    this.onProgress(MAKING_CONTEXT)
    const { engine } = await this.engines.forPlan(compiled.plan, reader)
    engine.prepareKeys([{ ...keySetOf(compiled.plan, keySet), used: kinds }], (label, fraction) =>
      this.onProgress({ phase: 'keys', label, fraction }),
    )
    return null
  }

  save(source: Source, target: ProgramPart, options: SaveOptions): Promise<Uint8Array | Failure> {
    return save(this, source, target, options)
  }

  dropKeySet(name: string): void {
    this.engines.dropKeySet(name)
  }
}
