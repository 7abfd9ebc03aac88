// The wasm of node-seal 7.0.0, and where SEAL's functions are in it.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import type { Build } from '../../src/engines/seal/instance.ts'
import type { Link } from '../../src/engines/seal/links.ts'

export const BUILDS: Build[] = ['throws', 'allows']

const HASHES: Record<Build, string> = {
  throws: 'b30d3776265a56373a2001d2cd48baa8d72ddd571e04ddfaefd4c231271170e4',
  allows: '15a9f4c91fa12fad2fa22ee36bab90c34a23164fa36f7fcc272113239a9113b8',
}

/** A function's index counts these first; its position below does not. */
export const IMPORTED_FUNCTIONS = 43

const IN_THROWS: Record<Link, number> = {
  free: 0,
  findLevel: 17, // the find of SEALContext's hash map
  malloc: 32,
  divide: 36, // divide_uint128_uint64_inplace_generic
  product: 50, // dyadic_product_coeffmod
  isMetadataValid: 67, // is_metadata_valid_for(Ciphertext)
  transformBackWith: 74, // inverse_ntt_negacyclic_harvey
  transformWith: 95, // ntt_negacyclic_harvey
  resize: 103, // Ciphertext::resize
  transform: 114, // DWTHandler::transform_to_rev
  multiply: 178, // Evaluator::multiply_inplace
  compress: 239, // blake2b_compress
  square: 327, // Evaluator::square_inplace
  transformBack: 328, // DWTHandler::transform_from_rev
  createTables: 555, // CreateNTTTables
  switchKey: 734, // Evaluator::switch_key_inplace
  multiplyBfv: 741, // Evaluator::bfv_multiply
  divideByLastBgv: 744, // RNSTool::mod_t_and_divide_q_last_ntt_inplace
  divideByLast: 745, // RNSTool::divide_and_round_q_last_inplace
  divideByLastNtt: 746, // RNSTool::divide_and_round_q_last_ntt_inplace
  refill: 1365, // Blake2xbPRNG::refill_buffer
}

export const POSITIONS: Record<Build, Record<Link, number>> = {
  throws: IN_THROWS,
  allows: { ...IN_THROWS, product: 49, isMetadataValid: 66, transformBackWith: 73 },
}

export function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex')
}

export function readStockWasm(build: Build): Uint8Array<ArrayBuffer> {
  return readFileSync(
    new URL(`../../node_modules/node-seal/dist/seal_${build}.wasm`, import.meta.url),
  )
}

export function checkStock(stock: Uint8Array, build: Build): void {
  if (sha256(stock) === HASHES[build]) return
  throw new Error(
    `seal_${build}.wasm is not the file of node-seal 7.0.0, so it cannot be rewritten. ` +
      'Run "npm ci", or see docs/wasm.md for moving to another version.',
  )
}
