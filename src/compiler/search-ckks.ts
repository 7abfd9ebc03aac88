import { bitLength } from '../math/modular.ts'
import { nttPrimeNear } from '../math/primes.ts'
import { LIMITS } from '../model/limits.ts'
import { createPrimes } from '../model/moduli.ts'
import { MAX_PRIME_BITS } from '../model/parameters.ts'
import { bitsNeeded, type Schedule } from './schedule.ts'
import { smallestPrimeBits } from './search-integers.ts'
import { holds, switchesKeys, type Trial } from './trial.ts'

// Past 60 bits a rescale takes two primes; past this, doubles limit the precision anyway.
const LARGEST_SCALE = 90
// A special prime this much larger than the others hides the bias of key switching.
const SPECIAL_LEAD = 8
// The vector arithmetic takes primes up to this size, which is worth half of that lead.
const LARGEST_FAST_PRIME = 50

function specialBits(largest: number): number {
  const isFast = largest + SPECIAL_LEAD / 2 <= LARGEST_FAST_PRIME
  return Math.min(isFast ? LARGEST_FAST_PRIME : MAX_PRIME_BITS, largest + SPECIAL_LEAD)
}

const total = (sizes: number[]): number => sizes.reduce((a, b) => a + b, 0)

function evenly(bits: number, count: number, least: number): number[] {
  return Array.from({ length: count }, (_, i) => Math.max(least, Math.floor((bits + i) / count)))
}

/** What a program needs of a chain at one scale. */
interface Needs {
  scaleBits: number
  /** The sizes of the primes that it drops, the last one first to go. */
  dropped: number[]
  /** The bits that must remain after those. */
  baseBits: number
  switchesKeys: boolean
  precisionMargin: number
}

/** Runs the program on a long chain of exact powers of two, and sees how much of it is used. */
function measure(
  trial: Trial,
  scaleBits: number,
  allowance: number,
  switchEarly: boolean,
): Needs | null {
  const rung = evenly(
    Math.ceil(scaleBits),
    Math.ceil(scaleBits / MAX_PRIME_BITS),
    smallestPrimeBits(trial.degree, 4),
  )
  const rungs = Math.floor(Math.min(allowance / total(rung), (LIMITS.primes - 2) / rung.length))
  const chain = Array.from({ length: rungs }, () => rung).flat()
  const sizes = [rung[0], ...chain, specialBits(rung[0])]
  const primes = sizes.map((bits) => 1n << BigInt(bits))
  const result = trial.measure({ primes, plainModulus: null, scaleBits }, { switchEarly })
  if (!result || result.values.length === 0) {
    return (
      result && {
        scaleBits,
        dropped: [],
        baseBits: scaleBits + 2,
        switchesKeys: false,
        precisionMargin: Infinity,
      }
    )
  }
  const values = result.values.filter(({ holds: kind }) => kind !== 'clear')
  const lowest = values.reduce((least, { level }) => Math.min(least, level), Infinity)
  const baseBits = values.reduce(
    (most, value) => Math.max(most, bitsNeeded(value) - total(chain.slice(lowest, value.level))),
    0,
  )
  return {
    scaleBits,
    dropped: chain.slice(lowest),
    baseBits: Math.ceil(baseBits + 0.5),
    switchesKeys: switchesKeys(result.steps),
    precisionMargin: result.precision.bits,
  }
}

/**
 * SEAL's primes lie just below a power of two, so the scale creeps up, twice as fast with each
 * rescale. On a long chain, each prime is instead the one that steers the scale back.
 */
function steered(primes: bigint[], firstDropped: number, needs: Needs, degree: number): bigint[] {
  const { scaleBits, dropped } = needs
  const perRung = Math.ceil(scaleBits / MAX_PRIME_BITS)
  const walk = (steer: boolean): { primes: bigint[]; drift: number } => {
    const chosen = [...primes]
    let scale = 2 ** scaleBits
    for (let i = dropped.length - 1; i >= 0; i--) {
      const at = firstDropped + i
      const placeInRung = (dropped.length - 1 - i) % perRung
      if (placeInRung === 0) scale *= scale
      if (steer && placeInRung === perRung - 1) {
        const taken = chosen.filter((_, j) => j > at || j < firstDropped || perRung > 1)
        chosen[at] = nttPrimeNear(degree, scale / 2 ** scaleBits, taken)
      }
      scale /= Number(chosen[at])
    }
    return { primes: chosen, drift: Math.log2(scale) - scaleBits }
  }
  return dropped.length % perRung === 0 && walk(false).drift > 0.25 ? walk(true).primes : primes
}

/** Chains that meet the needs, cheapest first. Splitting the base makes key switching quieter. */
function* chains(needs: Needs, degree: number, allowance: number): Generator<bigint[]> {
  const { baseBits, dropped } = needs
  if (!(baseBits + total(dropped) <= Math.min(allowance, LIMITS.primes * MAX_PRIME_BITS))) return
  if (!needs.switchesKeys && dropped.length === 0 && baseBits <= MAX_PRIME_BITS) {
    const single = createPrimes(degree, [Math.min(allowance, MAX_PRIME_BITS)])
    if (single) yield single
  }
  const fewest = Math.ceil(baseBits / MAX_PRIME_BITS)
  for (const count of needs.switchesKeys ? [fewest, fewest + 1] : [fewest]) {
    const data = [...evenly(baseBits, count, smallestPrimeBits(degree, 4)), ...dropped]
    const wanted = specialBits(Math.max(...data))
    for (
      let special = Math.min(wanted, allowance - total(data));
      special >= smallestPrimeBits(degree);
      special--
    ) {
      const created = data.length < LIMITS.primes && createPrimes(degree, [...data, special])
      const primes = created && steered(created, count, needs, degree)
      if (!primes || total(primes.map(bitLength)) > allowance) continue
      yield primes
      break
    }
  }
}

function tryNeeds(
  trial: Trial,
  needs: Needs,
  allowance: number,
  switchEarly: boolean,
): Schedule | null {
  let best: Schedule | null = null
  // Real primes can need a level or a few bits that exact powers of two did not.
  const longer = {
    ...needs,
    dropped: [
      ...needs.dropped,
      needs.dropped.at(-1) ?? Math.min(MAX_PRIME_BITS, Math.ceil(needs.scaleBits)),
    ],
  }
  for (const variant of [needs, { ...needs, baseBits: needs.baseBits + 4 }, longer]) {
    for (const primes of chains(variant, trial.degree, allowance)) {
      const result = trial.run(
        { primes, plainModulus: null, scaleBits: needs.scaleBits },
        { switchEarly },
      )
      if (!result || result.capacity.bits < 0) continue
      if (result.precision.bits >= 0) return result
      if (!best || result.precision.bits > best.precision.bits + 1) best = result
    }
    if (best) return best
  }
  return null
}

/** The smallest scale and the shortest chain within the allowance that reach the precision. */
export function searchCkks(
  trial: Trial,
  fixedScale: number | null,
  allowance: number,
  keepNearest: boolean,
): Schedule | null {
  const at = (scaleBits: number): Schedule | number | null => {
    // Switching down early can make shallow, large values dearer than it saves.
    for (const switchEarly of [true, false]) {
      const needs = measure(trial, scaleBits, allowance, switchEarly)
      if (!needs) return null
      if (needs.precisionMargin < -2 && fixedScale === null && !exhaustive)
        return needs.precisionMargin
      const result = tryNeeds(trial, needs, allowance, switchEarly)
      if (result) return result
      if (total(needs.dropped) + scaleBits > allowance) return null
    }
    return null
  }
  let exhaustive = false
  const least = Math.max(20, smallestPrimeBits(trial.degree, 8))
  let scaleBits =
    fixedScale ??
    Math.max(least, Math.min(MAX_PRIME_BITS, Math.ceil(trial.prepared.precision.bits) + 10))
  for (;;) {
    const outcome = at(scaleBits)
    if (outcome === null) break
    if (typeof outcome !== 'number' && holds(outcome)) return outcome
    if (fixedScale !== null || scaleBits === LARGEST_SCALE) break
    const missing = -(typeof outcome === 'number' ? outcome + 1 : outcome.precision.bits)
    const next = scaleBits + Math.max(1, Math.min(8, Math.ceil(missing)))
    scaleBits = Math.min(scaleBits < MAX_PRIME_BITS ? MAX_PRIME_BITS : LARGEST_SCALE, next)
  }
  if (!keepNearest || fixedScale !== null) return null
  // The largest scale that fits at all: it may hold after all, and else comes nearest.
  exhaustive = true
  for (; scaleBits >= least; scaleBits--) {
    const outcome = at(scaleBits)
    if (outcome !== null && typeof outcome !== 'number') return holds(outcome) ? outcome : null
  }
  return null
}

/** A scale for primes that the user wrote: their own size if that fits, else the most precise. */
export function searchScale(
  trial: Trial,
  primes: bigint[],
  fixedScale: number | null,
): Schedule | null {
  const attemptAt = (scaleBits: number): Schedule | null =>
    trial.run({ primes, plainModulus: null, scaleBits })
  const natural =
    primes.length > 2 ? bitLength(primes.at(-2)!) : Math.min(40, bitLength(primes[0]) - 10)
  const first = attemptAt(fixedScale ?? Math.max(1, natural))
  if (fixedScale !== null || (first && first.capacity.bits >= 0))
    return first && holds(first) ? first : null
  for (let scaleBits = natural - 1; scaleBits >= 12; scaleBits--) {
    const result = attemptAt(scaleBits)
    if (result && result.capacity.bits >= 0) return holds(result) ? result : null
  }
  return null
}
