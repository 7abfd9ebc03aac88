import type { SlotProgram } from '../kernels/slot-program.ts'
import { isBounded, radius } from '../math/interval.ts'
import { nttPrimes } from '../math/primes.ts'
import { formatScalar } from '../math/scalar.ts'
import { isRaw, type Node } from '../model/circuit.ts'
import { attempt, Refusal, refuse, type Diagnostic } from '../model/diagnostic.ts'
import { plural } from '../model/figures.ts'
import type { FileReader } from '../model/files.ts'
import {
  DEGREES,
  hasBatching,
  MAX_PRIME_BITS,
  maxModulusBits,
  slotCount,
} from '../model/parameters.ts'
import { lengthOf } from '../model/values.ts'
import { hasWrittenPrimes, type Settings } from '../model/settings.ts'
import type { PackTarget } from './pack/pack.ts'
import type { Prepared } from './prepare.ts'
import type { Schedule } from './schedule.ts'
import { searchCkks, searchScale } from './search-ckks.ts'
import { searchIntegers } from './search-integers.ts'
import { holds, nearer, Trial } from './trial.ts'
import {
  candidateDegrees,
  checkPlainAgainstPrimes,
  writtenPlainModulus,
  writtenPrimes,
} from './written-parameters.ts'

const WRAPPING_PLAIN_BITS = 20
// Below this no secure modulus holds a product and a rotation, and laying out large data takes time.
const LEAST_FOR_SUMS_OF_PRODUCTS = 4096
const LARGE_OPERAND = 500

function hasLargeSumOfProducts({ circuit: { nodes } }: Prepared): boolean {
  const isProduct = ({ kind, holds }: Node): boolean =>
    holds !== 'data' && (kind === 'multiply' || kind === 'power')
  return nodes.some(
    ({ kind, holds, operands }) =>
      holds !== 'data' &&
      (kind === 'contract' ||
        kind === 'convolve' ||
        (kind === 'sum' &&
          isProduct(nodes[operands[0]]) &&
          nodes[operands[0]].operands.every((factor) => nodes[factor].shape.length > 0))) &&
      operands.some((operand) => lengthOf(nodes[operand].shape) > LARGE_OPERAND),
  )
}

/** The passes that come before scheduling. */
export interface Passes {
  analyse(slots: { count: number; batching: boolean }): Prepared
  arrange(prepared: Prepared, target: PackTarget): SlotProgram
}

/** A schedule, or why there is none; `prepared` is there if the program got that far. */
export type Choice =
  { schedule: Schedule } | { schedule: null; refusal: Diagnostic; prepared: Prepared | null }

/**
 * The cheapest parameters, around those that are written, that hold for all data in range: the
 * smallest degree, then the fewest primes. If none do and the user has written some, or makes raw
 * calls, it is the nearest miss, which the run then judges on the actual data.
 */
export function choose(settings: Settings, reader: FileReader, passes: Passes): Choice {
  const search = new Search(settings, reader, passes)
  const outcome = attempt(() => search.run())
  if (!(outcome instanceof Refusal)) return { schedule: outcome }
  return { schedule: null, refusal: outcome.diagnostic, prepared: search.latest }
}

class Search {
  latest: Prepared | null = null
  private readonly preparations = new Map<string, Prepared>()
  private nearest: Schedule | null = null
  private lastTrial: Trial | null = null
  private readonly settings: Settings
  private readonly reader: FileReader
  private readonly passes: Passes

  constructor(settings: Settings, reader: FileReader, passes: Passes) {
    this.settings = settings
    this.reader = reader
    this.passes = passes
  }

  run(): Schedule {
    const { settings } = this
    const degrees = candidateDegrees(settings)
    // Outside the attempts below, so that a program past a limit is refused once and for all.
    this.prepared(degrees.at(-1)!, true)
    let refusal: Refusal | null = null
    // Without a security level, secure parameters are still the first choice.
    for (const unlimited of settings.security === 'none' ? [false, true] : [false]) {
      for (const degree of degrees) {
        const allowance = maxModulusBits(
          degree,
          settings.security === 'none' && !unlimited ? 128 : settings.security,
        )
        const outcome = attempt(() => this.atDegree(degree, allowance, degree === degrees.at(-1)))
        if (outcome instanceof Refusal) refusal = outcome
        else if (outcome) return outcome
        else refusal = null
      }
    }
    if (this.nearest && this.toleratesMiss()) return this.nearest
    if (refusal) throw refusal
    return this.refuseAsTooDeep()
  }

  private toleratesMiss(): boolean {
    const { degree, plain, scaleBits } = this.settings
    const written =
      degree !== null || plain !== null || scaleBits !== null || hasWrittenPrimes(this.settings)
    const usable = hasWrittenPrimes(this.settings) || (this.nearest?.capacity.bits ?? 0) > -Infinity
    return usable && (written || this.latest!.circuit.nodes.some(isRaw))
  }

  private prepared(degree: number, batching: boolean): Prepared {
    const reusable = this.latest?.circuit.dependsOnDegree ? null : this.latest
    const key = `${degree} ${batching}`
    const count = slotCount({ scheme: this.settings.scheme, degree })
    const prepared =
      reusable ?? this.preparations.get(key) ?? this.passes.analyse({ count, batching })
    this.preparations.set(key, prepared)
    this.latest = prepared
    return prepared
  }

  private atDegree(degree: number, allowance: number, isLast: boolean): Schedule | null {
    const { settings } = this
    const { scheme } = settings
    const primes = writtenPrimes(settings, degree)
    const written = writtenPlainModulus(settings, degree)
    const batching = hasBatching({ scheme, degree, primes: [], plainModulus: written })
    const fewestErrors = isLast
      ? Infinity
      : this.prepared(DEGREES.at(-1)!, batching).diagnostics.length
    const prepared = this.prepared(degree, batching)
    if (prepared.diagnostics.length > fewestErrors) return null

    if (
      !isLast &&
      degree < LEAST_FOR_SUMS_OF_PRODUCTS &&
      settings.security !== 'none' &&
      hasLargeSumOfProducts(prepared)
    )
      return null
    const plainModulus =
      scheme === 'ckks' ? null : (written ?? plainModulusFor(prepared, degree, primes))
    if (plainModulus && primes) checkPlainAgainstPrimes(settings, plainModulus, primes)
    const program = this.passes.arrange(prepared, { scheme, degree, plainModulus })
    const data = program.nodes.flatMap((node) => ('data' in node ? [node.data] : []))
    const crowded = data.some(
      ({ values, period, source }) =>
        Math.max(values.length, period ?? 0, source?.placement[0].axes[0].count ?? 0) >
        slotCount({ scheme, degree }),
    )
    const unbatched =
      !batching && data.some(({ reading, period }) => reading === 'slots' && period !== 1)
    if (!isLast && (crowded || (unbatched && this.nearest))) return null

    const trial = (this.lastTrial = new Trial(prepared, program, degree, this.reader))
    const found = this.search(trial, primes, plainModulus, allowance, isLast)
    if (trial.nearest) this.nearest = nearer(this.nearest, trial.nearest)
    return found
  }

  private search(
    trial: Trial,
    primes: bigint[] | null,
    plainModulus: bigint | null,
    allowance: number,
    isLast: boolean,
  ): Schedule | null {
    if (plainModulus === null) {
      const scale = this.settings.scaleBits ?? this.impliedScale(trial, primes)
      return primes
        ? searchScale(trial, primes, scale)
        : searchCkks(trial, scale, allowance, isLast)
    }
    if (!primes)
      return searchIntegers(trial, plainModulus, allowance, isLast && this.toleratesMiss())
    const result = trial.run({ primes, plainModulus, scaleBits: null })
    return result && holds(result) ? result : null
  }

  /** The scale that `setScale` calls or loaded values take for granted. */
  private impliedScale({ prepared, degree }: Trial, primes: bigint[] | null): number | null {
    const scales = prepared.circuit.nodes.flatMap((node) => {
      if (node.kind === 'raw' && node.op === 'setScale' && node.scale && 'exact' in node.scale)
        return [node.scale.exact]
      if (node.kind !== 'load' || !primes || node.holds !== 'ciphertext') return []
      const object = this.reader.object(node.file, node.holds, {
        scheme: 'ckks',
        degree,
        primes,
        plainModulus: null,
      })
      return 'problem' in object ? [] : [object.scale]
    })
    const bits = Math.round(Math.log2(scales.reduce((a, b) => Math.min(a, b), Infinity)))
    return bits >= 10 && bits <= MAX_PRIME_BITS ? bits : null
  }

  private refuseAsTooDeep(): never {
    const { settings, nearest, lastTrial } = this
    const { prepared, program, degree, refusal } = lastTrial!
    if (refusal && hasWrittenPrimes(settings)) throw new Refusal(refusal)
    const deepest = program.nodes.reduce((a, b) => (b.depth > a.depth ? b : a))
    const room = `degree ${degree}${settings.degree ? '' : ', the largest,'}`
    const secure =
      settings.security === 'none' ? 'SEAL allows' : `${settings.security}-bit security allows`
    if (nearest && nearest.capacity.bits >= 0) {
      const reached = Math.floor(prepared.precision.bits + nearest.precision.bits)
      const way =
        reached > 0
          ? `Write "precision ${reached} bits", or declare narrower ranges.`
          : 'Declare narrower ranges, or refresh values on client lines.'
      const message = `With the primes that ${secure} at ${room} the result could be ${reached > 0 ? `right to only ${plural(reached, 'bit')}` : 'all noise'}, and the program asks for ${plural(prepared.precision.bits, 'bit')} of precision. ${way}`
      refuse('too-deep', nearest.precision.span, message)
    }
    const { largest } = largestValue(prepared)
    const size = largest > 2 ** 16 ? ` on values up to ${formatScalar(largest, 2)}` : ''
    const message = `The program has ${plural(deepest.depth, 'product')} in a row${size}, and the primes that ${secure} at ${room} run out here. The server cannot refresh a ciphertext: use fewer products in a row, narrower ranges${settings.scheme === 'ckks' ? ' or less precision' : ''}, or a client line.`
    return refuse('too-deep', refusal?.span ?? nearest?.capacity.span ?? deepest.span, message)
  }
}

/** The largest magnitude that an encrypted value can have, and the first node that can have it. */
export function largestValue(
  { circuit, ranges, dropped }: Prepared,
  limit = Infinity,
): { largest: number; node: number } {
  let found = { largest: 0, node: 0 }
  circuit.nodes.forEach(({ holds: kind }, node) => {
    if (kind === 'data' || dropped.has(node) || found.largest > limit) return
    if (radius(ranges[node]) > found.largest) found = { largest: radius(ranges[node]), node }
  })
  return found
}

/** The smallest batching prime in which every value is told apart from its negative. */
function plainModulusFor(prepared: Prepared, degree: number, primes: bigint[] | null): bigint {
  const limit = 2 ** (MAX_PRIME_BITS - 1)
  const { largest, node } = largestValue(prepared, limit)
  const wraps = prepared.settings.wrap !== null && largest > limit
  for (
    let bits = wraps ? WRAPPING_PLAIN_BITS : Math.log2(degree) + 2;
    bits <= MAX_PRIME_BITS;
    bits++
  ) {
    if (!wraps && 2 ** bits < 2 * largest) continue
    const prime = nttPrimes(degree, bits, 1 + (primes?.length ?? 0)).find(
      (p) => !primes?.includes(p),
    )
    if (prime && (wraps || prime > 2 * largest * (1 + 2 ** -45))) return prime
  }
  const { span, kind } = prepared.circuit.nodes[node]
  if (kind === 'load' && !isBounded(prepared.ranges[node])) {
    refuse(
      'wrong-parameters',
      span,
      'A loaded value needs the parameters that it was made with. Load them with parameters load("f"), or write degree, coeff and plain.',
    )
  }
  const message = `For data in the declared ranges this can reach ${formatScalar(largest, 3)}, but a plain modulus has at most ${MAX_PRIME_BITS} bits and holds up to ${formatScalar(limit, 3)}. Declare narrower ranges with "in LOW..HIGH", or use scheme ckks for approximate results.`
  return refuse('too-deep', span, message)
}
