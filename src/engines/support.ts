// A module whose one function holds an empty `try`, the newest instruction in SEAL's wasm as built here.
const EXCEPTION_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 7, 1, 5, 0, 6, 64, 11, 11,
]

/** Whether this browser has the WebAssembly exception handling that SEAL needs. */
export function canRunSeal(): boolean {
  return typeof WebAssembly === 'object' && WebAssembly.validate(new Uint8Array(EXCEPTION_PROBE))
}
