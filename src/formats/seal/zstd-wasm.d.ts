/** The wasm of Zstandard's decoder in base64, which scripts/wasm/zstd.ts writes. */
declare const base64: string
export default base64
