import { readFileSync } from 'node:fs'

/**
 * A module whose default export is the wasm of Zstandard's reference decoder, in base64. The package
 * that ships it starts it only asynchronously, and files are read in the middle of compiling.
 */
export function zstdModule(): string {
  const source = readFileSync(
    new URL('../../node_modules/zstddec/dist/zstddec.mjs', import.meta.url),
  )
  const wasm = /AGFzbQ[\w+/=]+/.exec(source.toString())
  if (!wasm) throw new Error('zstddec no longer holds its wasm in base64')
  return `export default '${wasm[0]}'\n`
}
