import { fromBase64 } from '@exodus/bytes/base64.js'
import base64 from '#zstd'

/** The C functions of Zstandard's reference decoder. */
interface Decoder {
  memory: WebAssembly.Memory
  malloc(bytes: number): number
  free(address: number): void
  ZSTD_decompress(output: number, capacity: number, input: number, size: number): number
}

/** ZSTD_error_dstSize_tooSmall, as it is returned. */
const OUTPUT_TOO_SMALL = -70
/** Wasm memory never shrinks, so a decoder that has used more than this is let go. */
const MOST_KEPT_BYTES = 2 ** 24

let module: WebAssembly.Module | undefined
let kept: Decoder | undefined

function newDecoder(): Decoder {
  module ??= new WebAssembly.Module(fromBase64(base64))
  const imports = { env: { emscripten_notify_memory_growth: (): void => {} } }
  return new WebAssembly.Instance(module, imports).exports as unknown as Decoder
}

/** Zstandard data, given up on as soon as it passes `limit` bytes. */
export function unzstdWithin(
  data: Uint8Array,
  limit: number,
): Uint8Array | 'too large' | 'damaged' {
  const decoder = kept ?? newDecoder()
  kept = undefined
  const input = decoder.malloc(data.length)
  const output = decoder.malloc(Math.max(limit, 0))
  if (input === 0 || output === 0) return 'too large'
  new Uint8Array(decoder.memory.buffer).set(data, input)
  const size = decoder.ZSTD_decompress(output, Math.max(limit, 0), input, data.length)
  if (size < 0) return size === OUTPUT_TOO_SMALL ? 'too large' : 'damaged'

  const content = new Uint8Array(decoder.memory.buffer, output, size).slice()
  decoder.free(output)
  decoder.free(input)
  if (data.length + size <= MOST_KEPT_BYTES) kept = decoder
  return content
}
