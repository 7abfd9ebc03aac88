import { LINKS, REPLACEABLE, VECTOR_SECTION } from './links.ts'

const compiled = new WeakMap<WebAssembly.Module, Promise<WebAssembly.Module | null>>()

/** Null in an engine without relaxed SIMD, and for stock node-seal. */
function vectorModule(seal: WebAssembly.Module): Promise<WebAssembly.Module | null> {
  const compile = async (): Promise<WebAssembly.Module | null> => {
    const bytes = WebAssembly.Module.customSections(seal, VECTOR_SECTION).at(0)
    return bytes && WebAssembly.validate(bytes) ? WebAssembly.compile(bytes) : null
  }
  const module = compiled.get(seal) ?? compile()
  compiled.set(seal, module)
  return module
}

/** The square of this has a last bit that only a fused multiply-add keeps. */
const PROBE = 1 + 2 ** -30

/**
 * Puts the vector arithmetic in the place of SEAL's, before an instance is first used. It gives
 * false, and changes nothing, where the engine or the processor has no fused multiply-add.
 */
export async function linkVectorArithmetic(
  seal: WebAssembly.Module,
  memory: WebAssembly.Memory,
  table: WebAssembly.Table,
): Promise<boolean> {
  const module = await vectorModule(seal)
  if (!module) return false
  const firstSlot = table.length - LINKS.length
  const stock = Object.fromEntries(LINKS.map((name, at) => [name, table.get(firstSlot + at)]))
  const { exports } = await WebAssembly.instantiate(module, { env: { memory }, stock })
  if (!(exports.isFused as (x: number) => number)(PROBE)) return false
  REPLACEABLE.forEach((name, at) => table.set(firstSlot + at, exports[name]))
  return true
}
