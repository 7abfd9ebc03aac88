import { bitLength, nextPowerOfTwo } from '../../math/modular.ts'
import { LIMITS } from '../../model/limits.ts'

/** How the integers of a range are written as digits. Each digit is sent as a flag for each value but 0. */
export interface DigitCode {
  /** Is taken away first. */
  base: bigint
  radix: number
  /** A power of two. */
  digits: number
  /** The value that the top digit starts from. */
  leastTop: bigint
  /** How many digits share a ciphertext. */
  together: number
}

/** What a comparison takes, for the choice of a code. */
export interface Workload {
  /** The size of its result. */
  count: number
  /** Whether it asks for order, which takes two tables, and not just for equality. */
  isOrdered: boolean
  /** Whether the other side is encrypted too. */
  areBothSecret: boolean
}

const MOST_DIGITS = 32
const LARGEST_RADIX = 4096n
// Generated C++ has 64 bits for an integer, and a difference needs one more than its operands.
const LARGEST_SHIFTED = 2n ** 61n
// Deeper programs get a larger degree, and so more slots.
const slotsAtDepth = (depth: number): number => (depth > 2 ? 16384 : 8192)
// In rotations. Flags are most of a request, so sending counts more here than in the layout pass.
const [SENDING, PLAIN_PRODUCT, PRODUCT] = [4, 1.3, 3.5]

const floorOver = (x: bigint, y: bigint): bigint => x / y - BigInt(x % y < 0n)

/** The least radix in which this many digits span the range. */
function radixFor(low: bigint, high: bigint, digits: number): bigint {
  const spans = (radix: bigint): boolean => {
    const top = radix ** BigInt(digits - 1)
    return floorOver(high, top) - floorOver(low, top) < radix
  }
  let [failing, passing] = [1n, 1n << BigInt(Math.ceil(bitLength(high - low) / digits) + 1)]
  while (passing - failing > 1n) {
    const middle = (failing + passing) / 2n
    if (spans(middle)) passing = middle
    else failing = middle
  }
  return passing
}

function costOf({ radix, digits, together }: DigitCode, work: Workload): number {
  const depth = Math.log2(digits) + Number(work.areBothSecret)
  const ciphertexts = (count: number): number => Math.ceil(count / slotsAtDepth(depth))
  const [tables, groups, size] = [work.isOrdered ? 2 : 1, digits / together, together * work.count]
  const flags = nextPowerOfTwo(radix - 1)
  if (size * (radix - 1) > LIMITS.secretLength) return Infinity
  const perTable = work.areBothSecret ? SENDING + PRODUCT : PLAIN_PRODUCT
  const reading =
    ciphertexts(size * flags) * (SENDING + tables * perTable) + tables * Math.log2(flags)
  const joining = (groups - 1) * ciphertexts(size) * PRODUCT + Math.log2(together) * (PRODUCT + 1)
  // Each product in a row takes more primes, and a call costs about the square of their number.
  return (groups * reading + tables * joining) * (1 + depth / 2) ** 2
}

/** The cheapest code, or null if the range is too wide. It depends on no value, only on sizes. */
export function chooseDigitCode(low: bigint, high: bigint, work: Workload): DigitCode | null {
  const base = -LARGEST_SHIFTED < low && high < LARGEST_SHIFTED ? low : 0n
  let best: { code: DigitCode; cost: number } | null = null
  for (let digits = 1; digits <= MOST_DIGITS; digits *= 2) {
    const radix = radixFor(low - base, high - base, digits)
    if (radix > LARGEST_RADIX) continue
    const row = slotsAtDepth(Math.log2(digits)) / 2
    const together = Math.min(digits, 2 ** Math.max(0, Math.floor(Math.log2(row / work.count))))
    const leastTop = floorOver(low - base, radix ** BigInt(digits - 1))
    const code = { base, radix: Number(radix), digits, leastTop, together }
    const cost = costOf(code, work)
    if (!best || cost < best.cost) best = { code, cost }
    if (radix === 2n) break
  }
  return best?.code ?? null
}

export function describeCode({ radix, digits }: DigitCode): string {
  if (radix === 2) return digits === 1 ? 'one bit' : `${digits} bits`
  const flags = `a one-hot code of ${radix} values`
  return digits === 1 ? flags : `${digits} digits, each as ${flags}`
}
