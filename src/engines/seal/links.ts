// How the vector arithmetic of scripts/wasm/vector is joined to SEAL. The build gives each of these
// functions of SEAL's a slot at the end of the function table, in this order.

/** SEAL calls these through their slots, so whatever is put there takes their place. */
export const REPLACEABLE = [
  'createTables',
  'transform',
  'transformBack',
  'transformWith',
  'transformBackWith',
  'product',
  'divideByLast',
  'divideByLastNtt',
  'divideByLastBgv',
  'switchKey',
  'multiplyBfv',
  'square',
  'refill',
] as const

/** The vector arithmetic only calls these. */
const CALLED = [
  'malloc',
  'free',
  'divide',
  'findLevel',
  'isMetadataValid',
  'resize',
  'multiply',
  'compress',
] as const

export const LINKS = [...REPLACEABLE, ...CALLED]
export type Link = (typeof LINKS)[number]

/** The custom section of SEAL's wasm in which the vector arithmetic travels, as a module of its own. */
export const VECTOR_SECTION = 'sealpad.vector'
