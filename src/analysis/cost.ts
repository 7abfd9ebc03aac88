import { lastUses } from '../model/circuit.ts'
import { error, type Diagnostic } from '../model/diagnostic.ts'
import { formatBytes, plural } from '../model/figures.ts'
import type { KeyKind } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import { multiplies, traitsOf } from '../model/operations.ts'
import { primesAtLevel, type SealParameters } from '../model/parameters.ts'
import { openingsOf, type Plan, type State, type Step } from '../model/plan.ts'
import type { Settings } from '../model/settings.ts'

// What SEAL writes before the numbers of each kind of object.
const CIPHERTEXT_HEADER = 113
const PLAINTEXT_HEADER = 88

/** The size of a plaintext or ciphertext, saved without compression. */
export function valueBytes(
  parameters: SealParameters,
  { level, size }: Pick<State, 'level' | 'size'>,
): number {
  const primes = level === null ? 1 : primesAtLevel(parameters, level).length
  return 8 * parameters.degree * primes * size + (size > 1 ? CIPHERTEXT_HEADER : PLAINTEXT_HEADER)
}

/** Uncompressed; for Galois keys, of one step. */
export function keyBytes({ degree, primes }: SealParameters): Record<KeyKind, number> {
  const polynomial = 8 * degree * primes.length
  const publicKey = 2 * polynomial + CIPHERTEXT_HEADER
  const switching = publicKey * (primes.length - 1)
  return {
    secretKey: polynomial + PLAINTEXT_HEADER,
    publicKey,
    relinKeys: switching,
    galoisKeys: switching,
  }
}

function switchingKeyCount({ keySets }: Plan): number {
  return keySets.reduce(
    (count, { used, galoisSteps }) =>
      count +
      Number(used.includes('relinKeys')) +
      (used.includes('galoisKeys') ? galoisSteps.length : 0),
    0,
  )
}

function contextBytes({ degree, primes, scheme }: SealParameters): number {
  // Each level has NTT tables for its primes, and for as many auxiliary ones.
  return 32 * degree * primes.length ** 2 * (scheme === 'bfv' ? 1.5 : 1.2)
}

/** The most memory that a run needs at one time. */
export function peakBytes(plan: Plan, states: readonly (State | null)[]): number {
  const { parameters, steps } = plan
  const last = lastUses(steps)
  for (const { parts } of openingsOf(plan)) for (const part of parts) last[part] = Infinity
  const sizes = states.map((state) => (state ? valueBytes(parameters, state) : 0))
  let [live, peak] = [0, 0]
  steps.forEach(({ operands }, index) => {
    live += sizes[index]
    peak = Math.max(peak, live)
    for (const used of new Set([...operands, index])) if (last[used] === index) live -= sizes[used]
  })
  return contextBytes(parameters) + switchingKeyCount(plan) * keyBytes(parameters).relinKeys + peak
}

export function memoryProblem(
  plan: Plan,
  states: readonly (State | null)[],
  settings: Settings,
): Diagnostic[] {
  const bytes = peakBytes(plan, states)
  if (bytes <= LIMITS.memoryBytes) return []
  const [count, each] = [switchingKeyCount(plan), keyBytes(plan.parameters).relinKeys]
  const keysDominate = count * each > bytes / 2
  const cause = keysDominate
    ? `${plural(count, 'switching key')} of ${formatBytes(each)} each. Use fewer rotation steps or fewer primes.`
    : 'values that are alive at once. Use less data, a smaller degree or fewer primes.'
  const span = settings.spanOf(keysDominate && settings.galois ? 'galois' : 'degree')
  return [
    error(
      'limit',
      span,
      `This would need about ${formatBytes(bytes)} of memory, and the limit is ${formatBytes(LIMITS.memoryBytes)}. Most of it is ${cause}`,
    ),
  ]
}

// One number-theoretic transform of one polynomial and prime, per coefficient.
const TRANSFORM_MS = 1e-5

/** A call's time in transforms, for `primes` primes on its level. */
function transformsOf(step: Step, primes: number, isBfv: boolean): number {
  const traits = traitsOf(step.op)
  const { key, effect, withPlain, encrypts } = traits
  const product = (isBfv ? 30 : 2) * primes
  const keySwitch = 1.5 * (primes + 1) * (primes + 2)
  if (effect === 'power' && step.integer) return 2 * Math.log2(step.integer) * (product + keySwitch)
  if (key === 'relinKeys' || key === 'galoisKeys') return keySwitch
  if (multiplies(traits) && !withPlain) return product
  return encrypts ? 10 * primes : 2 * primes
}

/** A rough time for a traced run from nothing, good to a factor of two or three. */
export function roughMilliseconds(plan: Plan, states: readonly (State | null)[]): number {
  const { degree, primes, scheme } = plan.parameters
  const count = primes.length
  let transforms = 4 * count ** 2 + switchingKeyCount(plan) * 4 * count ** 2
  plan.steps.forEach((step, index) => {
    const own = (states[index]?.level ?? 0) + 1
    const measuring = step.result === 'ciphertext' ? 10 + own * (own + 4) : 0
    transforms += transformsOf(step, own, scheme === 'bfv') + measuring
  })
  return Math.round(transforms * degree * TRANSFORM_MS)
}
