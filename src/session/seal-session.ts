import { OutOfMemoryError, SealError } from '../engines/seal/errors.ts'
import type { WasmSource } from '../engines/seal/instance.ts'
import { Vault } from '../engines/vault.ts'
import type { Fix } from '../model/diagnostic.ts'
import type { KeyKind } from '../model/keys.ts'
import type { KeyParameters } from '../model/parameters.ts'
import type { PAILLIER } from '../pipelines/paillier/family.ts'
import type { FinishedRun, Pipeline } from '../pipelines/pipeline.ts'
import { SealPipeline } from '../pipelines/seal/pipeline.ts'
import type * as protocol from './protocol.ts'
import type { Failure, RunResult, Source } from './protocol.ts'

const NO_RUN: Failure = { failure: 'Run the program first.' }

/** One user's work: from program text to results, with keys and values kept from run to run. */
export class SealSession implements protocol.SessionApi {
  private readonly vault: Vault
  private readonly seal: SealPipeline
  private readonly onProgress: (progress: protocol.Progress) => void
  private paillier: { pipeline: Pipeline; claims: (source: Source) => boolean } | null = null
  private lastRun: FinishedRun | null = null

  constructor(wasm: WasmSource, events: protocol.SessionEvents = {}) {
    this.onProgress = (progress) => events.onProgress?.(progress)
    this.vault = new Vault(events.onKey)
    this.seal = new SealPipeline(wasm, this.vault, this.onProgress)
  }

  /** Until then, it knows SEAL's three schemes alone. */
  addPaillier({ Pipeline, claims }: typeof PAILLIER): void {
    this.paillier ??= { pipeline: new Pipeline(this.vault, this.onProgress), claims }
  }

  /** Keys that were kept from earlier `parameters` belong to those, whatever the program says now. */
  private pipelineFor(source: Source, parameters?: KeyParameters): Pipeline {
    const { paillier } = this
    const isAdditive = parameters ? parameters.scheme === 'paillier' : paillier?.claims(source)
    return paillier && isAdditive ? paillier.pipeline : this.seal
  }

  analyze(source: Source): protocol.Analysis {
    return this.pipelineFor(source).analyze(source)
  }

  fit(source: Source): Fix | Failure {
    return this.pipelineFor(source).fit(source)
  }

  async run(source: Source, options: protocol.RunOptions = {}): Promise<RunResult> {
    this.lastRun = null
    const { result, run } = await this.pipelineFor(source).run(source, options)
    this.lastRun = run
    return result
  }

  /** Loads SEAL ahead of time, so that the next parameters need not wait for it. */
  standBy(): Promise<unknown> {
    return this.seal.engines.standBy()
  }

  inspect(step: number): Promise<protocol.StepDetail | Failure> {
    return politely(() => this.lastRun?.inspect(step) ?? NO_RUN)
  }

  save(
    source: Source,
    target: protocol.SaveTarget,
    options: protocol.SaveOptions,
  ): Promise<Uint8Array | Failure> {
    return politely(() => {
      if (target.kind === 'step') return this.lastRun?.save(target.step, options) ?? NO_RUN
      const kept = 'parameters' in target ? target.parameters : undefined
      return this.pipelineFor(source, kept).save(source, target, options)
    })
  }

  listKeys(): protocol.KeyListing[] {
    return this.vault.list()
  }

  generateKeys(source: Source, keySet: string, kinds: KeyKind[]): Promise<Failure | null> {
    return politely(() => this.pipelineFor(source).generateKeys(source, keySet, kinds))
  }

  forgetKeys(keySet: string, parameters: KeyParameters): void {
    this.vault.forget(keySet, parameters)
    this.dropKeySet(keySet)
  }

  renameKeySet(from: string, to: string): void {
    this.vault.rename(from, to)
    for (const name of [from, to]) this.dropKeySet(name)
  }

  restoreKeys(keys: protocol.StoredKey[]): void {
    for (const key of keys) this.vault.restore(key)
    for (const name of new Set(keys.map(({ keySet }) => keySet))) this.dropKeySet(name)
  }

  private dropKeySet(name: string): void {
    for (const pipeline of [this.seal, this.paillier?.pipeline]) pipeline?.dropKeySet(name)
    this.lastRun = null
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
