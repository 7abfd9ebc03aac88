import { galoisAction, galoisElement, signedPowersOfTwo } from '../math/galois.ts'
import type { Code } from '../model/diagnostic.ts'
import { KEY_LABELS, MAIN_KEY_SET, type KeyKind, type KeySet } from '../model/keys.ts'
import { traitsOf, type Motion } from '../model/operations.ts'
import { hasSpecialPrime } from '../model/parameters.ts'
import type { Plan, Step } from '../model/plan.ts'

export function keyOf({ op }: Pick<Step, 'op'>): KeyKind | undefined {
  return traitsOf(op).key
}

const motionOf = (op: Step['op']): Motion | undefined => traitsOf(op).motion

export function keySetOf(plan: Pick<Plan, 'keySets'>, name: string): KeySet {
  return plan.keySets.find((set) => set.name === name)!
}

/** The step of the one Galois key that a call needs. Null if it needs none, or none can be made. */
export function galoisStepOf({ op, integer }: Step, degree: number): number | null {
  switch (motionOf(op)) {
    case undefined:
      return null
    case 'swap':
      return 0
    case 'left':
      return integer !== 0 && Math.abs(integer!) < degree / 2 ? integer! : null
    case 'element': {
      const action = galoisAction(integer!, degree)
      return action && action.flip === (action.step === 0) ? action.step : null
    }
  }
}

/** The steps, out of those at hand, whose keys SEAL uses for a call. Null if some are missing. */
export function galoisKeysFor(
  step: Step,
  atHand: readonly number[],
  degree: number,
): number[] | null {
  const wanted = galoisStepOf(step, degree)
  if (wanted === null) return motionOf(step.op) !== 'element' && step.integer === 0 ? [] : null
  const find = (rotation: number): number | undefined =>
    atHand.find((key) => galoisElement(key, degree) === galoisElement(rotation, degree))
  const own = find(wanted)
  if (own !== undefined) return [own]
  if (motionOf(step.op) === 'element' || wanted === 0) return null
  const parts = signedPowersOfTwo(wanted)
    .filter((part) => Math.abs(part) !== degree / 2)
    .map(find)
  return parts.every((part) => part !== undefined) ? parts : null
}

export function keyProblem(plan: Plan, step: Step): [Code, string] | null {
  const kind = keyOf(step)
  if (!kind) return null
  const { degree, primes } = plan.parameters
  const { op, integer } = step
  const idle = motionOf(op) === 'left' && integer === 0
  if (
    (kind === 'relinKeys' || kind === 'galoisKeys') &&
    !idle &&
    !hasSpecialPrime(plan.parameters)
  ) {
    const cause =
      primes.length === 1
        ? 'there is only one'
        : 'the others cannot hold the plain modulus without it'
    return [
      'keyswitching-unavailable',
      `${op} switches keys, which sets the last coefficient prime aside, but ${cause}.`,
    ]
  }
  if (motionOf(op) === 'element' && !galoisAction(integer!, degree)) {
    return [
      'out-of-range',
      `A Galois element is odd and below ${2 * degree}, twice the degree; ${integer} is not.`,
    ]
  }
  if (motionOf(op) === 'left' && Math.abs(integer ?? 0) >= degree / 2) {
    return [
      'out-of-range',
      `A row has ${degree / 2} slots, so SEAL takes steps of at most ${degree / 2 - 1}, not ${integer}.`,
    ]
  }

  const { name, sources, galoisSteps } = keySetOf(plan, step.keySet)
  const owner = name === MAIN_KEY_SET ? 'the program' : `key set ${name}`
  if (sources[kind].from === 'nowhere') {
    const remedy =
      kind === 'secretKey'
        ? 'does not load it'
        : 'loads neither that nor the secret key to make it from'
    return ['missing-key', `${op} needs the ${KEY_LABELS[kind]}, but ${owner} ${remedy}.`]
  }
  if (kind !== 'galoisKeys' || galoisKeysFor(step, galoisSteps, degree)) return null
  const wanted = galoisStepOf(step, degree)
  if (wanted === null) {
    return [
      'missing-key',
      `There is no key for element ${integer}: node-seal makes keys for a rotation or for ${2 * degree - 1}, and this is ${integer === 1 ? 'neither' : 'both at once'}.`,
    ]
  }
  const have =
    galoisSteps.length > 0 ? `keys for [${galoisSteps.join(', ')}] only` : 'no Galois keys'
  const parts = signedPowersOfTwo(wanted)
  const composed =
    motionOf(op) !== 'element' && parts.length > 1
      ? ` SEAL could also compose it from [${parts.join(', ')}].`
      : ''
  return [
    'missing-key',
    `${op} needs the Galois key for step ${wanted}, but ${owner} has ${have}.${composed}`,
  ]
}
