// A module whose one function holds an empty `try_table`, the newest instruction that node-seal uses.
const EXCEPTION_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 8, 1, 6, 0, 31, 64, 0, 11, 11,
]

/** Whether this browser or Node has the WebAssembly exception handling that SEAL needs. */
export function canRunSeal(): boolean {
  return typeof WebAssembly === 'object' && WebAssembly.validate(new Uint8Array(EXCEPTION_PROBE))
}
