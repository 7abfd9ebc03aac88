import { OutOfMemoryError, SealError } from './errors.ts'
import { linkVectorArithmetic } from './vector-arithmetic.ts'

type WasmFunction = (...args: unknown[]) => unknown
/** WASI's `random_get`, which returns 0 when it has filled the bytes. */
type Draw = (address: number, count: number) => number

const RANDOM_BLOCK_BYTES = 4096

/** What node-seal 7.0.0's minified exports are. */
interface Exports {
  R: WebAssembly.Memory
  /** The function table, through which the bindings make every call. */
  W: WebAssembly.Table
  /** malloc */
  T: (bytes: number) => number
  /** free */
  U: (address: number) => void
  /** Executes a trap. */
  Y: () => never
  /** Sets the stack pointer. */
  Z: (address: number) => void
  /** Gets the stack pointer. */
  $: () => number
  /** Drops a reference to a thrown C++ object. */
  aa: (address: number) => void
  /** The tag of C++ exceptions. */
  ca: unknown
  /** Finds the thrown C++ object from an exception's payload. */
  da: (header: number) => number
  /** Takes room on the stack. */
  _: (bytes: number) => number
  /** Writes the addresses of two new strings: the thrown object's type and its message. */
  ea: (address: number, type: number, message: number) => void
}

/** A `WebAssembly.Exception` as node-seal throws it. */
interface CppException {
  getArg(tag: unknown, index: number): number
}

function isCppException(error: unknown): error is CppException {
  return Object.prototype.toString.call(error) === '[object WebAssembly.Exception]'
}

/** Stands between node-seal's JavaScript and its wasm, and cleans up after a call that fails. */
export class Boundary {
  usesVectors = false
  private exports!: Exports
  private failure: Error | undefined
  /** Strings copied into the heap for the current call. The bindings free them only on success. */
  private readonly argumentBlocks = new Set<number>()
  private readonly heapLimitBytes: number
  /** Random bytes that were fetched ahead; null except inside `withoutSecrets`. */
  private fetched: Uint8Array | null = null

  constructor(heapLimitBytes: number) {
    this.heapLimitBytes = heapLimitBytes
  }

  get broken(): boolean {
    return this.failure !== undefined
  }

  heapBytes(): number {
    return this.exports.R.buffer.byteLength
  }

  guard<T>(call: () => T): T {
    this.throwIfBroken()
    const result = call()
    // `call` may have caught the failure and gone on; nothing that it computed since is real.
    this.throwIfBroken()
    return result
  }

  /**
   * For work whose randomness is no secret. A context draws four bytes for each round of each
   * primality test, thousands of times, so here they are fetched in blocks.
   */
  withoutSecrets<T>(call: () => T): T {
    this.fetched = new Uint8Array()
    try {
      return this.guard(call)
    } finally {
      this.fetched = null
    }
  }

  private drawRandom(draw: Draw, address: number, count: number): number {
    if (!this.fetched || count > RANDOM_BLOCK_BYTES) return draw(address, count)
    if (this.fetched.length < count)
      this.fetched = crypto.getRandomValues(new Uint8Array(RANDOM_BLOCK_BYTES))
    new Uint8Array(this.exports.R.buffer).set(this.fetched.subarray(0, count), address >>> 0)
    this.fetched = this.fetched.subarray(count)
    return 0
  }

  /** Returns what the bindings take for a wasm instance. */
  async instantiate(
    module: WebAssembly.Module,
    imports: WebAssembly.Imports,
    mayUseVectors: boolean,
  ): Promise<object> {
    const growHeap = imports.a.H as (bytes: number) => boolean
    const H = (bytes: number): boolean => this.growHeapOrTrap(growHeap, bytes >>> 0)
    const D: Draw = (address, count) => this.drawRandom(imports.a.D as Draw, address, count)
    const instance = await WebAssembly.instantiate(module, { a: { ...imports.a, D, H } })
    const exports = instance.exports as unknown as Exports
    this.exports = exports
    this.usesVectors = mayUseVectors && (await linkVectorArithmetic(module, exports.R, exports.W))
    return {
      exports: {
        ...exports,
        W: { get: (index: number) => this.protect(exports.W.get(index) as WasmFunction) },
        T: (bytes: number): number => {
          const address = this.enter(() => exports.T(bytes)) >>> 0
          this.argumentBlocks.add(address)
          return address
        },
        U: (address: number): void => {
          this.argumentBlocks.delete(address >>> 0)
          if (!this.broken) exports.U(address)
        },
      },
    }
  }

  private throwIfBroken(): void {
    if (this.failure) throw this.failure
  }

  /**
   * A failed allocation throws while SEAL's memory pool is locked, and the destructors that then
   * run wait for that lock for ever. A trap leaves wasm without running them.
   */
  private growHeapOrTrap(growHeap: (bytes: number) => boolean, bytes: number): boolean {
    if (bytes <= this.heapLimitBytes && growHeap(bytes)) return true
    this.failure = new OutOfMemoryError(bytes)
    return this.exports.Y()
  }

  /** A broken instance is never entered again: a `delete()` or a finalizer would meet that lock. */
  private protect(target: WasmFunction): WasmFunction {
    return (...args) => (this.broken ? 0 : this.enter(() => target(...args)))
  }

  private enter<T>(call: () => T): T {
    const stackPointer = this.exports.$()
    try {
      return call()
    } catch (error) {
      if (!this.broken && isCppException(error)) throw this.recover(error, stackPointer)
      // Anything else left wasm in the middle of its work.
      this.failure ??= error instanceof Error ? error : new Error(String(error))
      throw this.failure
    }
  }

  /** An exception that a destructor has passed on is a new one, without the `message` of the first. */
  private describe(thrown: number): (string | undefined)[] {
    const { exports } = this
    const places = exports._(8) >>> 0
    exports.ea(thrown, places, places + 4)
    const heap = new Uint8Array(exports.R.buffer)
    return Array.from(new Uint32Array(heap.buffer, places, 2), (address) => {
      if (address === 0) return undefined
      const text = new TextDecoder().decode(heap.subarray(address, heap.indexOf(0, address)))
      exports.U(address)
      return text
    })
  }

  private recover(exception: CppException, stackPointer: number): Error {
    const { exports } = this
    exports.Z(stackPointer)
    const thrown = exports.da(exception.getArg(exports.ca, 0))
    const [type = 'an unknown exception', text] = this.describe(thrown)
    exports.Z(stackPointer)
    exports.aa(thrown)
    for (const address of this.argumentBlocks) exports.U(address)
    this.argumentBlocks.clear()

    if (type !== 'std::bad_alloc') return new SealError(text ?? type, type)
    // Only a request beyond the 32-bit address space fails without asking the heap to grow.
    this.failure = new OutOfMemoryError(2 ** 32)
    return this.failure
  }
}
