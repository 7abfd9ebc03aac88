import type { Program } from '../../src/language/syntax.ts'
import { bitLength } from '../../src/math/modular.ts'
import type { KeyKind } from '../../src/model/keys.ts'
import {
  hasBatching,
  hasSpecialPrime,
  maxModulusBits,
  type Parameters,
} from '../../src/model/parameters.ts'
import type { Analysis } from '../../src/session/protocol.ts'
import type { Settings } from '../parameters/settings.ts'

// Automatic parameters are the smallest that hold the steps so far. Keys that are asked for ahead
// of the steps need parameters with room for what is to come, as in SEAL's own examples.

const USUAL_DEGREE = 8192
const PLAIN_BITS = 20
const [OUTER_PRIME_BITS, SCALE_BITS] = [60, 40]

/** A large first and last prime, and as many of the scale's size between them as are secure. */
function ckksPrimes(mostBits: number, scaleBits: number): number[] {
  const outer = Math.min(OUTER_PRIME_BITS, Math.floor((mostBits - scaleBits) / 2))
  const inner = Math.floor((mostBits - 2 * outer) / scaleBits)
  return [outer, ...Array<number>(inner).fill(scaleBits), outer]
}

function roomySettings(parameters: Parameters, { chosen }: Analysis): Settings {
  const isChosen = (setting: (typeof chosen.settings)[number]): boolean =>
    chosen.settings.includes(setting)
  const { security, plainModulus, scaleBits } = parameters
  const degree = isChosen('degree') ? Math.max(USUAL_DEGREE, parameters.degree) : parameters.degree
  if (plainModulus !== null) {
    const plain = `${Math.max(PLAIN_BITS, bitLength(plainModulus))} bits`
    return { degree: String(degree), coeff: 'default', ...(isChosen('plain') && { plain }) }
  }
  const mostBits = maxModulusBits(degree, security === 'none' ? 128 : security)
  const fitting = Math.min(SCALE_BITS, Math.floor(mostBits / 4))
  const scale = isChosen('scale') ? fitting : Math.ceil(scaleBits ?? fitting)
  // Too small a degree has no room for more primes; the panel then says so.
  if (scale < SCALE_BITS / 2 || 3 * scale > mostBits) return {}
  return {
    degree: String(degree),
    coeff: `[${ckksPrimes(mostBits, scale).join(', ')}]`,
    ...(isChosen('scale') && { scale: `${scale} bits` }),
  }
}

/** The settings to write so that these keys can be made, and fit the steps that follow. */
export function roomFor(
  kinds: readonly KeyKind[],
  program: Program,
  analysis: Analysis,
  hasGaloisSteps: boolean,
): Settings {
  const { parameters, chosen } = analysis
  if (!parameters) return {}
  const hasSteps = program.statements.some(({ kind }) => kind === 'assign' || kind === 'for')
  const switches = kinds.includes('relinKeys') || kinds.includes('galoisKeys')
  const isCramped = !hasSteps || (switches && !hasSpecialPrime(parameters))
  const sizes =
    chosen.settings.includes('coeff') && isCramped ? roomySettings(parameters, analysis) : {}
  const canRotate = hasBatching(parameters) || 'plain' in sizes
  const wantsSteps = kinds.includes('galoisKeys') && !hasGaloisSteps && canRotate
  return wantsSteps ? { ...sizes, galois: 'all' } : sizes
}
