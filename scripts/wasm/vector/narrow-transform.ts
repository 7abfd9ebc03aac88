// The negacyclic number-theoretic transform on doubles, in SEAL's order, two layers to a pass.
// Block k of a layer has root k, and its halves have roots 2k and 2k + 1. Gaps are in bytes.
import { centred, product, reduced, VECTOR } from './lanes'
import { WORD } from './objects'
import { Prime } from './prime'
import { power } from './scalar'
import * as stock from './stock'

/** Root k is `root` to the power of k with its bits reversed, within ±q/2. */
function fillRoots(prime: Prime, root: u64): void {
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  const roots = prime.roots
  store<f64>(roots, 1)
  v128.store_lane<f64>(roots + WORD, centred(power(root, prime.count / 2, prime.q), prime.q), 0)
  for (let known = VECTOR; known < prime.bytes; known *= 2) {
    const step = centred(power(root, prime.bytes / (2 * known), prime.q), prime.q)
    for (let at = roots; at < roots + known; at += VECTOR) {
      v128.store(
        at + known,
        reduced(product(v128.load(at), step, q, inverse, rounder), q, inverse, rounder),
      )
    }
  }
}

/** SEAL takes the least primitive root. They are the table's second half, and their negatives. */
function rootsOf(prime: Prime): usize {
  if (prime.roots != 0) return prime.roots
  prime.roots = stock.malloc(prime.bytes)
  fillRoots(prime, prime.findRoot())
  let least = f64x2.splat(f64(prime.q))
  for (let at = prime.bytes / 2; at < prime.bytes; at += VECTOR) {
    least = f64x2.pmin(least, f64x2.abs(v128.load(prime.roots + at)))
  }
  fillRoots(prime, u64(min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1))))
  return prime.roots
}

function firstLanes(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 0, 2)
}

function secondLanes(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 1, 3)
}

function rootAt(roots: usize, block: usize): v128 {
  return v128.load64_splat(roots + block * WORD)
}

function forwardFirstLayer(
  values: usize,
  gap: usize,
  root: v128,
  q: v128,
  inverse: v128,
  rounder: v128,
): void {
  for (let at = values; at < values + gap; at += VECTOR) {
    const a = v128.load(at)
    const b = product(v128.load(at + gap), root, q, inverse, rounder)
    v128.store(at, f64x2.add(a, b))
    v128.store(at + gap, f64x2.sub(a, b))
  }
}

/** Reducing one value in four keeps all within ±2.2q, and what is multiplied within ±2.9q. */
function forwardPass(
  values: usize,
  gap: usize,
  blocks: usize,
  roots: usize,
  q: v128,
  inverse: v128,
  rounder: v128,
): void {
  for (let block = blocks; block < 2 * blocks; block++) {
    const outer = rootAt(roots, block)
    const left = rootAt(roots, 2 * block)
    const right = rootAt(roots, 2 * block + 1)
    const end = values + gap
    do {
      const third = values + 2 * gap
      const d = product(v128.load(third + gap), outer, q, inverse, rounder)
      const b = v128.load(values + gap)
      const sum = product(f64x2.add(b, d), left, q, inverse, rounder)
      const difference = product(f64x2.sub(b, d), right, q, inverse, rounder)
      const c = product(v128.load(third), outer, q, inverse, rounder)
      const a = reduced(v128.load(values), q, inverse, rounder)
      const upper = f64x2.add(a, c)
      const lower = f64x2.sub(a, c)
      v128.store(values, f64x2.add(upper, sum))
      v128.store(values + gap, f64x2.sub(upper, sum))
      v128.store(third, f64x2.add(lower, difference))
      v128.store(third + gap, f64x2.sub(lower, difference))
      values += VECTOR
    } while (values != end)
    values += 3 * gap
  }
}

/** In the last two layers a block is two vectors, whose lanes change places between the layers. */
function forwardLastPass(
  values: usize,
  blocks: usize,
  roots: usize,
  q: v128,
  inverse: v128,
  rounder: v128,
): void {
  for (let block = blocks; block < 2 * blocks; block++) {
    const first = v128.load(values)
    const second = product(v128.load(values, VECTOR), rootAt(roots, block), q, inverse, rounder)
    const upper = f64x2.add(first, second)
    const lower = f64x2.sub(first, second)
    const even = firstLanes(upper, lower)
    const odd = product(
      secondLanes(upper, lower),
      v128.load(roots + block * VECTOR),
      q,
      inverse,
      rounder,
    )
    const sum = reduced(f64x2.add(even, odd), q, inverse, rounder)
    const difference = reduced(f64x2.sub(even, odd), q, inverse, rounder)
    v128.store(values, firstLanes(sum, difference))
    v128.store(values, secondLanes(sum, difference), VECTOR)
    values += 2 * VECTOR
  }
}

/** Cooley and Tukey's butterflies. Takes values within ±q, and leaves them reduced. */
export function transform(prime: Prime, values: usize): void {
  const roots = rootsOf(prime)
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  let blocks: usize = 1
  if (ctz(prime.count) & 1) {
    forwardFirstLayer(values, prime.bytes / 2, rootAt(roots, 1), q, inverse, rounder)
    blocks = 2
  }
  for (; blocks * 4 < prime.count; blocks *= 4) {
    forwardPass(values, prime.bytes / (4 * blocks), blocks, roots, q, inverse, rounder)
  }
  forwardLastPass(values, blocks, roots, q, inverse, rounder)
}

// The inverse of a block's root is minus the root of the block that mirrors it in its layer, so
// the way back reads the same table from the other end, and subtracts the other way round.

function backwardFirstPass(
  values: usize,
  blocks: usize,
  roots: usize,
  q: v128,
  inverse: v128,
  rounder: v128,
): void {
  for (let block = blocks * 2 - 1; block >= blocks; block--) {
    const first = v128.load(values)
    const second = v128.load(values, VECTOR)
    // The roots lie the other way round too, so the lanes hold the second half first.
    const even = firstLanes(second, first)
    const odd = secondLanes(second, first)
    const sum = f64x2.add(even, odd)
    const difference = product(
      f64x2.sub(odd, even),
      v128.load(roots + block * VECTOR),
      q,
      inverse,
      rounder,
    )
    const upper = secondLanes(sum, difference)
    const lower = firstLanes(sum, difference)
    v128.store(values, reduced(f64x2.add(upper, lower), q, inverse, rounder))
    v128.store(
      values,
      product(f64x2.sub(lower, upper), rootAt(roots, block), q, inverse, rounder),
      VECTOR,
    )
    values += 2 * VECTOR
  }
}

/** Reducing both sums keeps all values within ±q, and what is multiplied within ±4q. */
function backwardPass(
  values: usize,
  gap: usize,
  blocks: usize,
  roots: usize,
  q: v128,
  inverse: v128,
  rounder: v128,
): void {
  for (let block = blocks * 2 - 1; block >= blocks; block--) {
    const outer = rootAt(roots, block)
    const left = rootAt(roots, 2 * block + 1)
    const right = rootAt(roots, 2 * block)
    const end = values + gap
    do {
      const third = values + 2 * gap
      const a = v128.load(values)
      const b = v128.load(values + gap)
      const upperSum = f64x2.add(a, b)
      const upper = product(f64x2.sub(b, a), left, q, inverse, rounder)
      const c = v128.load(third)
      const d = v128.load(third + gap)
      const lowerSum = f64x2.add(c, d)
      const lower = product(f64x2.sub(d, c), right, q, inverse, rounder)
      v128.store(values, reduced(f64x2.add(upperSum, lowerSum), q, inverse, rounder))
      v128.store(third, product(f64x2.sub(lowerSum, upperSum), outer, q, inverse, rounder))
      v128.store(values + gap, reduced(f64x2.add(upper, lower), q, inverse, rounder))
      v128.store(third + gap, product(f64x2.sub(lower, upper), outer, q, inverse, rounder))
      values += VECTOR
    } while (values != end)
    values += 3 * gap
  }
}

function backwardLastLayer(
  values: usize,
  gap: usize,
  root: v128,
  q: v128,
  inverse: v128,
  rounder: v128,
): void {
  for (let at = values; at < values + gap; at += VECTOR) {
    const a = v128.load(at)
    const b = v128.load(at + gap)
    v128.store(at, reduced(f64x2.add(a, b), q, inverse, rounder))
    v128.store(at + gap, product(f64x2.sub(b, a), root, q, inverse, rounder))
  }
}

/** Gentleman and Sande's butterflies, on values within ±q. The result is not divided by the degree. */
export function transformBack(prime: Prime, values: usize): void {
  const roots = rootsOf(prime)
  const q = prime.lanes
  const inverse = prime.inverse
  const rounder = prime.rounder
  backwardFirstPass(values, prime.count / 4, roots, q, inverse, rounder)
  for (let blocks = prime.count / 16; blocks > 0; blocks /= 4) {
    backwardPass(values, prime.bytes / (4 * blocks), blocks, roots, q, inverse, rounder)
  }
  if (ctz(prime.count) & 1)
    backwardLastLayer(values, prime.bytes / 2, rootAt(roots, 1), q, inverse, rounder)
}
