import { galoisAction } from '../../../math/galois.ts'
import { refuse } from '../../../model/diagnostic.ts'
import { KEY_LABELS, type KeyKind } from '../../../model/keys.ts'
import { OPERATIONS, traitsOf } from '../../../model/operations.ts'
import { hasBatching, type Parameters } from '../../../model/parameters.ts'
import type { Step } from '../../../model/plan.ts'
import type { SealJob } from './job.ts'

/** Why Pyfhel cannot make a call, or null if it can. */
function obstacleTo({ op, raw, integer = 0 }: Step, { scheme, degree }: Parameters): string | null {
  const noFlip =
    scheme === 'ckks'
      ? 'Pyfhel cannot conjugate, which this line needs.'
      : 'Under BGV, Pyfhel cannot swap the two rows of slots, which this line needs. Use scheme bfv.'
  const { motion } = traitsOf(op)
  if (op === 'encryptSymmetric')
    return raw ? 'Pyfhel encrypts with the public key only. Use encrypt.' : null
  if (op === 'toNtt' || op === 'fromNtt') return 'Pyfhel cannot transform to or from NTT form.'
  if (motion === 'left')
    return integer === 0 ? 'Pyfhel needs keys even to rotate by 0. Leave this call out.' : null
  const action = motion === 'element' ? galoisAction(integer, degree) : null
  if (action && action.flip === (action.step !== 0)) {
    return `Pyfhel applies only the elements of one rotation or one row swap, and ${integer} is neither.`
  }
  return (motion === 'swap' || action?.flip) && scheme !== 'bfv' ? noFlip : null
}

export const neededKey = ({ op }: Step): KeyKind | undefined =>
  op === 'encryptSymmetric' ? 'publicKey' : traitsOf(op).key

export function checkPyfhel({ plan, compiled, side }: SealJob): void {
  const { parameters, steps, keySets } = plan
  const { settings, prepared, schedule } = compiled
  if (!hasBatching(parameters)) {
    const message = `Pyfhel needs a plain modulus that allows batching, and ${parameters.plainModulus} does not. Write one as "plain 20 bits".`
    refuse('unsupported', settings.spanOf('plain'), message)
  }
  for (const step of steps) {
    const isOwn = side === 'whole' || !!traitsOf(step.op).encrypts === (side === 'client')
    const obstacle = isOwn && obstacleTo(step, parameters)
    if (obstacle) refuse('unsupported', step.span, obstacle)
  }
  if (side === 'server') return

  for (const step of steps) {
    const sources = keySets.find(({ name }) => name === step.keySet)?.sources
    const kind = neededKey(step)
    if (kind && sources?.secretKey.from === 'file' && sources[kind].from === 'generated') {
      const message = `Pyfhel cannot make the ${KEY_LABELS[kind]} from a loaded secret key. Add the line ${kind} load("…").`
      refuse('unsupported', step.span, message)
    }
  }
  const symmetric = prepared.circuit.nodes.find((node) => 'symmetric' in node && node.symmetric)
  if (symmetric) {
    const message =
      'Pyfhel encrypts with the public key only, which adds more noise than symmetric(…).'
    refuse('unsupported', symmetric.span, message)
  }
  // A run in Sealpad that just succeeds has used the secret key, and says nothing of this code.
  if (settings.publicKeyOnly && schedule.capacity.bits < 0 && steps.some(isManagedWork)) {
    const message =
      'Pyfhel encrypts with the public key only, which adds noise, and the written parameters may not hold that for all data in range. Leave them to be chosen, or declare narrower ranges.'
    refuse('unsupported', schedule.capacity.span, message)
  }
}

const isManagedWork = ({ raw, op }: Step): boolean =>
  !raw && op !== 'load' && OPERATIONS[op].group === 'Arithmetic'
