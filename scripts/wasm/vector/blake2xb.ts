// In place of `Blake2xbPRNG::refill_buffer`, with the same stream. BLAKE2Xb hashes the seed and a
// counter to a root, which is left to SEAL, and then the root once for each 64 bytes of output. Those
// 64 "leaves" differ only in their number, so they are hashed side by side (RFC 7693, section 3).
import { VECTOR } from './lanes'
import { Generator, WORD } from './objects'
import * as stock from './stock'

const HASH_BYTES: usize = 64
const BLOCK_BYTES: usize = 128
const LEAVES: usize = 64
const BUFFER_BYTES: usize = LEAVES * HASH_BYTES
/** A row has one word of the state for every leaf. */
const ROW: usize = LEAVES * WORD

// The scratch memory: SEAL's own state (hash, two counts, two flags), a block, a leaf's start,
// the orders of bytes for two rotations, and the rows.
const COUNT_AT: usize = 64
const LAST_FLAG_AT: usize = 80
const BLOCK_AT: usize = 96
const START_AT: usize = BLOCK_AT + BLOCK_BYTES
const ROTATIONS_AT: usize = START_AT + BLOCK_BYTES
const ROWS_AT: usize = ROTATIONS_AT + 2 * VECTOR
const SCRATCH_BYTES: usize = ROWS_AT + 16 * ROW

// The first words of the parameter blocks. The root's: digest and key of 64 bytes, fanout and depth 1.
const ROOT_PARAMETERS: u64 = 0x01_01_40_40
/** A leaf's: a digest of 64 bytes, and a leaf length of 64. */
const LEAF_PARAMETERS: u64 = 0x40_00_00_00_40
/** The second word: the length of the output, above the leaf's number. */
const OUTPUT_LENGTH: u64 = u64(BUFFER_BYTES) << 32
/** A leaf's third word: an inner length of 64. */
const INNER_LENGTH: u64 = 0x40_00

function initialize(hash: usize, first: u64, second: u64, third: u64): void {
  store<u64>(hash, 0x6a09e667f3bcc908 ^ first)
  store<u64>(hash, 0xbb67ae8584caa73b ^ second, 8)
  store<u64>(hash, 0x3c6ef372fe94f82b ^ third, 16)
  store<u64>(hash, 0xa54ff53a5f1d36f1, 24)
  store<u64>(hash, 0x510e527fade682d1, 32)
  store<u64>(hash, 0x9b05688c2b3e6c1f, 40)
  store<u64>(hash, 0x1f83d9abfb41bd6b, 48)
  store<u64>(hash, 0x5be0cd19137e2179, 56)
}

/** Leaves the root in the block, padded with zeros. */
function hashRoot(scratch: usize, generator: Generator): void {
  const block = scratch + BLOCK_AT
  memory.fill(scratch, 0, START_AT)
  initialize(scratch, ROOT_PARAMETERS, OUTPUT_LENGTH, 0)
  memory.copy(block, generator.seed, HASH_BYTES)
  store<u64>(scratch, BLOCK_BYTES, COUNT_AT)
  stock.compress(scratch, block)

  memory.fill(block, 0, HASH_BYTES)
  store<u64>(block, generator.counter)
  store<u64>(scratch, BLOCK_BYTES + WORD, COUNT_AT)
  store<u64>(scratch, u64.MAX_VALUE, LAST_FLAG_AT)
  stock.compress(scratch, block)
  memory.copy(block, scratch, HASH_BYTES)
}

/** The function G on four rows. The low two hex digits of `order` say which words of the block it adds. */
function mix(scratch: usize, rowA: usize, rowB: usize, rowC: usize, rowD: usize, order: u64): void {
  const x = v128.load64_splat(scratch + usize((order >> 4) & 15) * WORD, BLOCK_AT)
  const y = v128.load64_splat(scratch + usize(order & 15) * WORD, BLOCK_AT)
  const right24 = v128.load(scratch, ROTATIONS_AT)
  const right16 = v128.load(scratch, ROTATIONS_AT + VECTOR)
  const atA = scratch + ROWS_AT + rowA * ROW
  const atB = scratch + ROWS_AT + rowB * ROW
  const atC = scratch + ROWS_AT + rowC * ROW
  const atD = scratch + ROWS_AT + rowD * ROW
  for (let at: usize = 0; at < ROW; at += VECTOR) {
    let b = v128.load(atB + at)
    let a = i64x2.add(i64x2.add(v128.load(atA + at), x), b)
    let d = v128.xor(v128.load(atD + at), a)
    d = v128.shuffle<u32>(d, d, 1, 0, 3, 2)
    let c = i64x2.add(v128.load(atC + at), d)
    b = i8x16.relaxed_swizzle(v128.xor(b, c), right24)
    a = i64x2.add(i64x2.add(a, y), b)
    d = i8x16.relaxed_swizzle(v128.xor(d, a), right16)
    c = i64x2.add(c, d)
    b = v128.xor(b, c)
    v128.store(atA + at, a)
    v128.store(atB + at, v128.or(i64x2.add(b, b), i64x2.shr_u(b, 63)))
    v128.store(atC + at, c)
    v128.store(atD + at, d)
  }
}

/** `order` is a row of the RFC's table SIGMA, a hex digit for each entry. */
function round(scratch: usize, order: u64): void {
  mix(scratch, 0, 4, 8, 12, order >> 56)
  mix(scratch, 1, 5, 9, 13, order >> 48)
  mix(scratch, 2, 6, 10, 14, order >> 40)
  mix(scratch, 3, 7, 11, 15, order >> 32)
  mix(scratch, 0, 5, 10, 15, order >> 24)
  mix(scratch, 1, 6, 11, 12, order >> 16)
  mix(scratch, 2, 7, 8, 13, order >> 8)
  mix(scratch, 3, 4, 9, 14, order)
}

function hashLeaves(scratch: usize, output: usize): void {
  const start = scratch + START_AT
  const rows = scratch + ROWS_AT
  initialize(start, LEAF_PARAMETERS, OUTPUT_LENGTH, INNER_LENGTH)
  initialize(start + HASH_BYTES, 0, 0, 0)
  // The one block has 64 bytes, and is the last.
  store<u64>(start + 12 * WORD, load<u64>(start + 12 * WORD) ^ HASH_BYTES)
  store<u64>(start + 14 * WORD, ~load<u64>(start + 14 * WORD))
  for (let row: usize = 0; row < 16; row++) {
    const word = v128.load64_splat(start + row * WORD)
    for (let at: usize = 0; at < ROW; at += VECTOR) v128.store(rows + row * ROW + at, word)
  }
  for (let leaf: usize = 0; leaf < LEAVES; leaf++) {
    store<u64>(rows + ROW + leaf * WORD, load<u64>(start + WORD) ^ leaf)
  }

  v128.store(scratch, i8x16(3, 4, 5, 6, 7, 0, 1, 2, 11, 12, 13, 14, 15, 8, 9, 10), ROTATIONS_AT)
  v128.store(
    scratch,
    i8x16(2, 3, 4, 5, 6, 7, 0, 1, 10, 11, 12, 13, 14, 15, 8, 9),
    ROTATIONS_AT + VECTOR,
  )
  round(scratch, 0x0123456789abcdef)
  round(scratch, 0xea489fd61c02b753)
  round(scratch, 0xb8c052fdae367194)
  round(scratch, 0x7931dcbe265a40f8)
  round(scratch, 0x905724afe1bc683d)
  round(scratch, 0x2c6a0b834d75fe19)
  round(scratch, 0xc51fed4a0763928b)
  round(scratch, 0xdb7ec13950f4862a)
  round(scratch, 0x6fe9b308c2d714a5)
  round(scratch, 0xa2847615fb9e3cd0)
  round(scratch, 0x0123456789abcdef)
  round(scratch, 0xea489fd61c02b753)

  for (let row: usize = 0; row < 8; row++) {
    const word = load<u64>(start + row * WORD)
    for (let leaf: usize = 0; leaf < LEAVES; leaf++) {
      const at = rows + row * ROW + leaf * WORD
      const began = row == 1 ? word ^ leaf : word
      store<u64>(
        output + leaf * HASH_BYTES + row * WORD,
        began ^ load<u64>(at) ^ load<u64>(at, 8 * ROW),
      )
    }
  }
}

let scratch: usize = 0

export function refill(generator: Generator): void {
  if (generator.bufferBytes != BUFFER_BYTES || generator.seedWords * WORD != HASH_BYTES) {
    return stock.refill(changetype<usize>(generator))
  }
  if (scratch == 0) scratch = stock.malloc(SCRATCH_BYTES)
  hashRoot(scratch, generator)
  hashLeaves(scratch, generator.buffer)
  generator.counter++
  // As SEAL does, leave nothing of a secret stream behind.
  memory.fill(scratch, 0, SCRATCH_BYTES)
}
