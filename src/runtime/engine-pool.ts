import { Engine, type KeyFiles } from '../engines/seal/engine.ts'
import { createInstance, type SealInstance, type WasmSource } from '../engines/seal/instance.ts'
import type { Vault } from '../engines/seal/vault.ts'
import type { FileReader } from '../model/files.ts'
import { KEY_KINDS } from '../model/keys.ts'
import { parametersKey, type SealParameters } from '../model/parameters.ts'
import type { Plan } from '../model/plan.ts'
import { StepCache } from './step-cache.ts'

export interface Bench {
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
export class Engines {
  private readonly benches = new Map<string, Bench>()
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
  close(which: (bench: Bench) => boolean = () => true): void {
    for (const [key, bench] of this.benches) {
      if (!which(bench)) continue
      this.benches.delete(key)
      bench.closed = true
      bench.cache.clear()
      const instance = bench.engine.close()
      const isSound = instance.build === 'throws' && !instance.broken
      if (isSound && instance.heapBytes() <= LARGEST_REUSED_BYTES)
        this.unused = Promise.resolve(instance)
    }
  }

  private async forParameters(
    parameters: SealParameters,
    allowTransparent: boolean,
  ): Promise<Bench> {
    const key = `${parametersKey(parameters)} ${allowTransparent}`
    let bench = this.benches.get(key)
    this.benches.delete(key)
    const spare = [...this.benches.values()].at(-1)
    this.close((other) => other !== spare || other.engine.heapBytes() > LARGEST_SPARE_BYTES)
    if (!bench || bench.engine.broken) {
      const engine = await this.create(parameters, allowTransparent)
      bench = { engine, cache: new StepCache(engine) }
    }
    this.benches.set(key, bench)
    return bench
  }

  /** The engine for a plan, with the plan's key sets in place. */
  async forPlan({ parameters, keySets }: Plan, reader: FileReader): Promise<Bench> {
    const bench = await this.forParameters(parameters, parameters.allowTransparent)
    for (const { name, sources, galoisSteps } of keySets) {
      const files: KeyFiles = {}
      for (const kind of KEY_KINDS) {
        const source = sources[kind]
        const object = source.from === 'file' ? reader.object(source.file, kind, parameters) : null
        if (object && 'bytes' in object) files[kind] = object.bytes
      }
      bench.engine.useKeySet(name, files, galoisSteps)
    }
    return bench
  }

  dropKeySet(name: string): void {
    for (const { engine } of this.benches.values()) engine.dropKeySet(name)
  }
}
