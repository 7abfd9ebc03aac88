import { aimedError } from '../../../analysis/accuracy.ts'
import { radius } from '../../../math/interval.ts'
import { refuse } from '../../../model/diagnostic.ts'
import { DEGREES, MAX_PRIME_BITS, maxModulusBits } from '../../../model/parameters.ts'
import { lengthOf } from '../../../model/values.ts'
import { forecast } from './forecast.ts'
import { openedIn, type FlatPrepared, type Layout } from './layout.ts'

/** What HElayers is asked for. It picks the primes. */
export interface Requirement {
  slots: number
  depth: number
  fractionBits: number
  integerBits: number
  security: number
}

// Below the least, primes lie too far apart for the scales to stay level.
const FRACTION_BITS = { least: 36, ample: 50, most: 58 }
// HElayers encodes and decodes in doubles.
const DOUBLE_ERROR = 2 ** -47

/** The smallest degree that keeps the program's precision for all data in range. */
export function requirementFor(prepared: FlatPrepared, layout: Layout): Requirement {
  const { circuit, settings, precision, ranges, needs } = prepared
  const security = settings.security === 'none' ? 128 : settings.security
  const degrees = settings.degree === null ? DEGREES : [settings.degree]
  const { live, width } = layout
  const largestDegree = Math.max(...degrees)
  if (2 * width > largestDegree) {
    const longest = live.find((index) => 2 * lengthOf(circuit.nodes[index].shape) > width)
    const message = `Code for HElayers keeps each value in one ciphertext, which at degree ${largestDegree} holds ${largestDegree / 2} numbers.`
    refuse('unsupported', circuit.nodes[longest ?? 0].span, message)
  }

  let shortfall = ''
  for (const degree of degrees.filter((one) => one >= 2 * width)) {
    const forecasts = forecast(prepared, layout, degree)
    const largest = (figure: 'depth' | 'size' | 'strain'): number =>
      live.reduce((most, index) => Math.max(most, forecasts[index][figure] ?? 0), 0)
    // Approximations may use up the other half of the tolerance.
    const scale = openedIn(circuit).reduce((most, node) => {
      const size = radius(ranges[node])
      const allowed =
        aimedError(precision, ranges[node], ranges[node], needs.get(node)) / 2 - size * DOUBLE_ERROR
      return forecasts[node] ? Math.max(most, forecasts[node].noise / Math.max(0, allowed)) : most
    }, largest('strain'))
    const needed = Math.max(FRACTION_BITS.least, Math.ceil(Math.log2(scale)))
    const valueBits = Math.ceil(Math.log2(Math.max(1, largest('size')))) + 2

    const withFraction = (fractionBits: number): Requirement => {
      const integerBits = Math.min(valueBits, MAX_PRIME_BITS - fractionBits)
      // What the first prime cannot hold needs levels that are never used up.
      const spare = Math.ceil((valueBits - integerBits) / fractionBits)
      // Given a depth of 0, HElayers encodes at a scale of 1 and says nothing.
      const depth = Math.max(1, largest('depth') + spare)
      return { slots: degree / 2, depth, fractionBits, integerBits, security }
    }
    const fits = ({ depth, fractionBits, integerBits }: Requirement): boolean =>
      (depth + 2) * fractionBits + 2 * integerBits <= maxModulusBits(degree, security)

    const reachable = needed <= FRACTION_BITS.most
    shortfall = reachable
      ? `${withFraction(needed).depth} levels of ${needed} bits, more than ${security}-bit security allows at degree ${degree}`
      : `a scale above 2^${FRACTION_BITS.most} to be sure of ${precision.bits} bits`
    if (!reachable || !fits(withFraction(needed))) continue
    // Bits that cost no further level and no larger degree are taken as well.
    let chosen = withFraction(needed)
    for (let bits = needed + 1; bits <= FRACTION_BITS.ample; bits++) {
      const finer = withFraction(bits)
      if (fits(finer) && finer.depth <= chosen.depth) chosen = finer
    }
    return chosen
  }
  const span = circuit.nodes[live.at(-1) ?? -1]?.span ?? settings.spanOf('degree')
  const message = `HElayers gives all levels one size, and this program would need ${shortfall}. Declare narrower ranges, or ask for less precision.`
  return refuse('unsupported', span, message)
}
