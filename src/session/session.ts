import { keySetOf } from '../analysis/key-checks.ts'
import { compile } from '../compiler/compile.ts'
import { OutOfMemoryError, SealError } from '../engines/seal/errors.ts'
import type { WasmSource } from '../engines/seal/instance.ts'
import { createFileReader } from '../formats/reader.ts'
import type { Fix } from '../model/diagnostic.ts'
import type { KeyKind } from '../model/keys.ts'
import type { KeyParameters } from '../model/parameters.ts'
import { summarize } from '../pipelines/seal/summary.ts'
import { expand } from '../fixes/expand.ts'
import { fitParameters } from '../fixes/parameters.ts'
import { withFixes } from '../fixes/fixes.ts'
import { asPaillier } from '../pipelines/paillier/program.ts'
import { analyzePaillier, PaillierSession } from '../pipelines/paillier/pipeline.ts'
import type * as protocol from './protocol.ts'
import type { Failure, RunResult, Source } from './protocol.ts'
import { Runner } from '../pipelines/seal/pipeline.ts'
import { firstError, missingKey, save } from '../pipelines/seal/saving.ts'

/** One user's work: from program text to results, with keys and values kept from run to run. */
export class Session implements protocol.SessionApi {
  private readonly runner: Runner
  private readonly events: protocol.SessionEvents
  private readonly paillier: PaillierSession

  constructor(
    wasm: WasmSource,
    events: protocol.SessionEvents = {},
    runner = new Runner(wasm, events),
  ) {
    this.events = events
    this.runner = runner
    this.paillier = new PaillierSession(runner.vault, (progress) => events.onProgress?.(progress))
  }

  analyze({ program, files }: Source): protocol.Analysis {
    const paillier = asPaillier({ program, files })
    if (paillier) return analyzePaillier(paillier)
    const reader = createFileReader(files)
    const compiled = compile(program, reader)
    return {
      ...summarize(compiled),
      diagnostics: withFixes(compiled, compiled.diagnostics, reader),
    }
  }

  fit({ program, files }: Source): Fix | Failure {
    const reader = createFileReader(files)
    return fitParameters(compile(program, reader), reader)
  }

  expand({ program, files }: Source): Fix | Failure {
    return expand(compile(program, createFileReader(files)))
  }

  async run({ program, files }: Source, options: protocol.RunOptions = {}): Promise<RunResult> {
    const paillier = asPaillier({ program, files })
    this.runner.lastRun = this.paillier.lastRun = null
    if (paillier) return this.paillier.run(paillier, options)
    const reader = createFileReader(files)
    const start = performance.now()
    const compiled = compile(program, reader)
    const result = await this.runner.run(compiled, performance.now() - start, reader, options)
    return { ...result, diagnostics: withFixes(compiled, result.diagnostics, reader) }
  }

  inspect(step: number): Promise<protocol.StepDetail | Failure> {
    return politely(
      () =>
        (this.paillier.lastRun ?? this.runner.lastRun)?.inspect(step) ?? {
          failure: 'Run the program first.',
        },
    )
  }

  save(
    source: Source,
    target: protocol.SaveTarget,
    options: protocol.SaveOptions,
  ): Promise<Uint8Array | Failure> {
    const saved = this.paillier.save(source, target)
    if (saved) return Promise.resolve(saved)
    return politely(() => save(this.runner, source, target, options))
  }

  listKeys(): protocol.KeyListing[] {
    return this.runner.vault.list()
  }

  generateKeys(
    { program, files }: Source,
    keySet: string,
    kinds: KeyKind[],
  ): Promise<Failure | null> {
    return politely(async () => {
      const paillier = asPaillier({ program, files })
      if (paillier) return this.paillier.generateKeys(paillier, keySet)
      const reader = createFileReader(files)
      const compiled = compile(program, reader)
      if (!compiled.plan || !compiled.runnable) return firstError(compiled)
      const problem = kinds.map((kind) => missingKey(compiled, keySet, kind)).find(Boolean)
      if (problem) return problem
      this.events.onProgress?.({ phase: 'context', label: 'The context', fraction: 0 })
      const { engine } = await this.runner.engines.forPlan(compiled.plan, reader)
      engine.prepareKeys([{ ...keySetOf(compiled.plan, keySet), used: kinds }], (label, fraction) =>
        this.events.onProgress?.({ phase: 'keys', label, fraction }),
      )
      return null
    })
  }

  forgetKeys(keySet: string, parameters: KeyParameters): void {
    this.runner.vault.forget(keySet, parameters)
    this.dropKeySet(keySet)
  }

  renameKeySet(from: string, to: string): void {
    this.runner.vault.rename(from, to)
    for (const name of [from, to]) this.dropKeySet(name)
  }

  restoreKeys(keys: protocol.StoredKey[]): void {
    for (const key of keys) this.runner.vault.restore(key)
    for (const name of new Set(keys.map(({ keySet }) => keySet))) this.dropKeySet(name)
  }

  private dropKeySet(name: string): void {
    this.runner.engines.dropKeySet(name)
    this.runner.lastRun = this.paillier.lastRun = null
  }
}

async function politely<T>(work: () => T | Promise<T>): Promise<T | Failure> {
  try {
    return await work()
  } catch (problem) {
    if (problem instanceof SealError) return { failure: `SEAL refused: ${problem.message}.` }
    if (problem instanceof OutOfMemoryError) return { failure: `${problem.message}.` }
    throw problem
  }
}
