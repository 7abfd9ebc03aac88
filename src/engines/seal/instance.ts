import initialize, { type MainModule } from 'node-seal'
import { Boundary } from './boundary.ts'

export { OutOfMemoryError, SealError } from './errors.ts'

/** node-seal's two builds: one throws on a transparent ciphertext, the other allows it. */
export type Build = 'throws' | 'allows'
export type WasmSource = (build: Build) => Promise<WebAssembly.Module>

export interface SealInstance {
  seal: MainModule
  build: Build
  /** Whether the vector arithmetic is in use; the bytes of every result are the same either way. */
  usesVectors: boolean
  /**
   * Runs synchronous SEAL calls. Throws a SealError for one that SEAL refuses, an OutOfMemoryError
   * at the heap limit, and on a broken instance whatever broke it.
   */
  guard<T>(call: () => T): T
  /** As `guard`, for making a context: quicker, but never for keys or encryptions. */
  withoutSecrets<T>(call: () => T): T
  /** The size of the heap, which never shrinks. */
  heapBytes(): number
  /** True after a trap or running out of memory. Make a new instance; `delete()` is still safe. */
  readonly broken: boolean
}

export const HEAP_LIMIT_BYTES = 3 * 2 ** 30

export interface InstanceOptions {
  heapLimitBytes?: number
  /** False keeps to the scalar arithmetic, as an engine without fused multiply-add must. */
  vectors?: boolean
}

export async function createInstance(
  source: WasmSource,
  build: Build,
  { heapLimitBytes = HEAP_LIMIT_BYTES, vectors = true }: InstanceOptions = {},
): Promise<SealInstance> {
  const module = await source(build)
  const boundary = new Boundary(heapLimitBytes)
  // The two builds have the same JavaScript, so one copy serves both.
  const seal = await new Promise<MainModule>((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      receive: (instance: object) => void,
    ): void => {
      boundary.instantiate(module, imports, vectors).then(receive).catch(reject)
    }
    initialize({ instantiateWasm }).then(resolve, reject)
  })
  return {
    seal,
    build,
    usesVectors: boundary.usesVectors,
    guard: (call) => boundary.guard(call),
    withoutSecrets: (call) => boundary.withoutSecrets(call),
    heapBytes: () => boundary.heapBytes(),
    get broken(): boolean {
      return boundary.broken
    },
  }
}
