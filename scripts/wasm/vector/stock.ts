// SEAL's own functions, by their names in src/engines/seal/links.ts. Every object is its address.
// Those that index.ts stands in for are here too: they take whatever it declines.

export declare function malloc(bytes: usize): usize
export declare function free(address: usize): void
/** Divides two words by one. The remainder is left in the numerator. */
export declare function divide(numerator: usize, divisor: u64, quotient: usize): void
/** The node of a context's hash map that has this `parms_id`. */
export declare function findLevel(buckets: usize, bucketCount: usize, parmsId: usize): usize
export declare function isMetadataValid(ciphertext: usize, context: usize, mayBeKey: bool): bool
export declare function resize(ciphertext: usize, context: usize, parmsId: usize, size: usize): void
export declare function multiply(context: usize, left: usize, right: usize, pool: usize): void
export declare function compress(state: usize, block: usize): void

export declare function createTables(
  logCount: i32,
  moduli: usize,
  tables: usize,
  pool: usize,
  poolOwner: usize,
): void
export declare function transform(modulus: usize, words: usize, logCount: i32, roots: usize): void
export declare function transformBack(
  modulus: usize,
  words: usize,
  logCount: i32,
  roots: usize,
  factor: usize,
): void
export declare function transformWith(words: usize, tables: usize): void
export declare function transformBackWith(words: usize, tables: usize): void
export declare function product(
  left: usize,
  right: usize,
  count: usize,
  modulus: usize,
  result: usize,
): void
export declare function divideByLast(tool: usize, words: usize, count: usize, pool: usize): void
export declare function divideByLastNtt(
  tool: usize,
  words: usize,
  count: usize,
  tables: usize,
  pool: usize,
): void
export declare function divideByLastBgv(
  tool: usize,
  words: usize,
  count: usize,
  tables: usize,
  pool: usize,
): void
export declare function switchKey(
  context: usize,
  ciphertext: usize,
  target: usize,
  count: usize,
  keys: usize,
  index: usize,
  pool: usize,
): void
export declare function multiplyBfv(context: usize, left: usize, right: usize, pool: usize): void
export declare function square(context: usize, ciphertext: usize, pool: usize): void
export declare function refill(generator: usize): void
