import type { Compiled } from '../../compiler/compile.ts'
import { OutOfMemoryError } from '../../engines/seal/errors.ts'
import type { WasmSource } from '../../engines/seal/instance.ts'
import { Vault } from '../../engines/seal/vault.ts'
import { error } from '../../model/diagnostic.ts'
import type { FileReader } from '../../model/files.ts'
import { Engines } from '../../runtime/engine-pool.ts'
import type { RunOptions, RunResult, SessionEvents } from '../../model/results.ts'
import { Run, unrun } from './run.ts'

/**
 * The part of a session that runs compiled programs in SEAL and holds its keys. It imports no file
 * reader and no fixes, so the app's first result does not wait for those.
 */
export class Runner {
  readonly vault: Vault
  readonly engines: Engines
  lastRun: Run | null = null
  private readonly events: SessionEvents

  constructor(wasm: WasmSource, events: SessionEvents) {
    this.events = events
    this.vault = new Vault(events.onKey)
    this.engines = new Engines(wasm, this.vault)
  }

  /** `compileMs` is only passed on. The diagnostics have no fixes yet. */
  async run(
    compiled: Compiled,
    compileMs: number,
    reader: FileReader,
    options: RunOptions = {},
  ): Promise<RunResult> {
    const ms = { compile: compileMs, context: 0 }
    const timed = (result: RunResult): RunResult => ({ ...result, ms: { ...result.ms, ...ms } })
    this.lastRun = null
    if (!compiled.plan || !compiled.runnable) return timed(unrun(compiled, compiled.diagnostics))
    try {
      this.events.onProgress?.({ phase: 'context', label: 'The context', fraction: 0 })
      const start = performance.now()
      const bench = await this.engines.forPlan(compiled.plan, reader)
      ms.context = performance.now() - start
      this.lastRun = new Run(compiled, bench, options, (progress) =>
        this.events.onProgress?.(progress),
      )
      return timed(this.lastRun.result())
    } catch (problem) {
      if (!(problem instanceof OutOfMemoryError)) throw problem
      const message = `${problem.message}. Use a smaller degree, fewer primes or fewer Galois keys.`
      return timed(unrun(compiled, [error('limit', compiled.settings.spanOf('degree'), message)]))
    }
  }
}
