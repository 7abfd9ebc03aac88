import { Engine, type KeyFiles } from '../engines/seal/engine.ts'
import { createInstance, type SealInstance, type WasmSource } from '../engines/seal/instance.ts'
import type { Vault } from '../engines/vault.ts'
import type { FileReader } from '../model/files.ts'
import { KEY_KINDS } from '../model/keys.ts'
import { parametersKey, type SealParameters } from '../model/parameters.ts'
import type { Plan } from '../model/plan.ts'
import { StepCache } from './step-cache.ts'

export interface PooledEngine {
  engine: Engine
  cache: StepCache
  /** Set once its values and keys are gone. */
  closed?: true
}

// An earlier engine is kept for a quick undo, but not at any price.
const LARGEST_SPARE_BYTES = 256 * 2 ** 20
// Fresh memory is a quarter of a short run, so a small instance serves the next parameters too.
const LARGEST_REUSED_BYTES = 96 * 2 ** 20

/** The engine for the current parameters, and the one before it. */
export class EnginePool {
  private readonly pooled = new Map<string, PooledEngine>()
  private readonly wasm: WasmSource
  private readonly vault: Vault
  private unused: Promise<SealInstance> | null = null

  constructor(wasm: WasmSource, vault: Vault) {
    this.wasm = wasm
    this.vault = vault
  }

  /** Loads SEAL ahead of time for the next parameters, which takes as long as a small context. */
  standBy(): Promise<unknown> {
    return (this.unused ??= createInstance(this.wasm, 'throws'))
  }

  private async create(parameters: SealParameters, allowTransparent: boolean): Promise<Engine> {
    const ready = allowTransparent ? null : this.unused
    if (ready) this.unused = null
    const instance = ready ?? createInstance(this.wasm, allowTransparent ? 'allows' : 'throws')
    return new Engine(await instance, parameters, this.vault)
  }

  /** Works with an engine that is not kept, and leaves the others as they are. */
  async apart<T>(parameters: SealParameters, work: (engine: Engine) => T): Promise<T> {
    return work(await this.create(parameters, false))
  }

  /** Lets engines go. The vault has their secret keys, from which the others can be made again. */
  close(which: (entry: PooledEngine) => boolean = () => true): void {
    for (const [key, entry] of this.pooled) {
      if (!which(entry)) continue
      this.pooled.delete(key)
      entry.closed = true
      entry.cache.clear()
      const instance = entry.engine.close()
      const isSound = instance.build === 'throws' && !instance.broken
      if (isSound && instance.heapBytes() <= LARGEST_REUSED_BYTES)
        this.unused = Promise.resolve(instance)
    }
  }

  private async forParameters(
    parameters: SealParameters,
    allowTransparent: boolean,
  ): Promise<PooledEngine> {
    const key = `${parametersKey(parameters)} ${allowTransparent}`
    let entry = this.pooled.get(key)
    this.pooled.delete(key)
    const spare = [...this.pooled.values()].at(-1)
    this.close((other) => other !== spare || other.engine.heapBytes() > LARGEST_SPARE_BYTES)
    if (!entry || entry.engine.broken) {
      const engine = await this.create(parameters, allowTransparent)
      entry = { engine, cache: new StepCache(engine) }
    }
    this.pooled.set(key, entry)
    return entry
  }

  /** The engine for a plan, with the plan's key sets in place. */
  async forPlan({ parameters, keySets }: Plan, reader: FileReader): Promise<PooledEngine> {
    const entry = await this.forParameters(parameters, parameters.allowTransparent)
    for (const { name, sources, galoisSteps } of keySets) {
      const files: KeyFiles = {}
      for (const kind of KEY_KINDS) {
        const source = sources[kind]
        const object = source.from === 'file' ? reader.object(source.file, kind, parameters) : null
        if (object && 'bytes' in object) files[kind] = object.bytes
      }
      entry.engine.useKeySet(name, files, galoisSteps)
    }
    return entry
  }

  dropKeySet(name: string): void {
    for (const { engine } of this.pooled.values()) engine.dropKeySet(name)
  }
}
