import { labelOf } from '../../analysis/labels.ts'
import { verify } from '../../analysis/verifier.ts'
import { refuse, START } from '../../model/diagnostic.ts'
import { traitsOf } from '../../model/operations.ts'
import type { Opening, Plan, Step } from '../../model/plan.ts'

/** The client loads and encrypts ciphertexts, and the server makes all the others. */
export const isServerStep = ({ op, result }: Step): boolean =>
  result === 'ciphertext' && op !== 'load' && !traitsOf(op).encrypts

/** For each step, whether this side makes it. A plaintext is made by each side that reads it. */
export function stepsMadeBy({ steps, outputs }: Plan, side: 'client' | 'server'): boolean[] {
  const isServer = side === 'server'
  const made = steps.map((step) => step.result === 'ciphertext' && isServerStep(step) === isServer)
  const needs = (index: number): void => {
    if (steps[index].result !== 'ciphertext') made[index] = true
  }
  if (!isServer) outputs.flatMap(({ parts }) => parts).forEach(needs)
  for (let index = steps.length - 1; index >= 0; index--) {
    if (made[index]) steps[index].operands.forEach(needs)
  }
  return made
}

/** For each clear value that follows from one, the name of a secret or of a decrypted value. */
function secretsIn({ clear, inputs }: Plan): Map<number, string> {
  const secrets = new Map<number, string>()
  for (const [key, value] of clear) {
    const input = value.kind === 'input' ? inputs[value.input] : null
    const inherited = value.operands.map((operand) => secrets.get(operand)).find(Boolean)
    if (input?.secret) secrets.set(key, input.name)
    else if (value.kind === 'decrypt') secrets.set(key, value.name ?? 'result')
    else if (inherited) secrets.set(key, inherited)
  }
  return secrets
}

function refuseUnsplittable(plan: Plan): void {
  const { steps, outputs } = plan
  const onServer = stepsMadeBy(plan, 'server')
  const secrets = secretsIn(plan)
  for (const { op, operands, data, span } of steps.filter((_, index) => onServer[index])) {
    const secret = data?.source && secrets.get(data.source.value)
    const needed = op === 'decrypt' ? labelOf(plan, operands[0]) : secret && `the secret ${secret}`
    if (!needed) continue
    refuse(
      'unsupported',
      span,
      `The server would need ${needed} in the clear, so the program cannot be split. Encrypt it before the server reads it${secret ? ', or make it public' : ''}.`,
    )
  }
  if (onServer.includes(true)) return
  refuse(
    'unsupported',
    outputs[0]?.span ?? START,
    'This program computes nothing on ciphertexts, so there is no work for a server.',
  )
}

export interface SplitPlan extends Plan {
  /** For each step, the one of the unsplit plan that it is, or that it switches down. */
  originals: number[]
}

/**
 * The plan as a client and a server carry it out. The client encrypts with the secret key, so that
 * a seed can stand for half of a ciphertext, and the server switches what it sends down to its
 * lowest level. Those steps come after all the others, which so keep their indices. Throws a
 * Refusal if there is no such plan.
 */
export function splitPlan(plan: Plan): SplitPlan {
  refuseUnsplittable(plan)
  const { states } = verify(plan)
  const withSecretKey = new Set(
    plan.keySets
      .filter(({ sources }) => sources.secretKey.from !== 'nowhere')
      .map(({ name }) => name),
  )
  const steps = plan.steps.map((step): Step => {
    const canBeSeeded = step.op === 'encrypt' && !step.raw && withSecretKey.has(step.keySet)
    return canBeSeeded ? { ...step, op: 'encryptSymmetric' } : step
  })
  const originals = [...steps.keys()]

  // One ciphertext can be read under several names, and must then last for each.
  const decrypted = [...plan.clear.values()].flatMap((value) =>
    value.kind === 'decrypt' ? [value.opening] : [],
  )
  const floors = new Map<number, number>()
  for (const { parts, lowestLevel } of [...decrypted, ...plan.outputs]) {
    for (const part of parts) floors.set(part, Math.max(lowestLevel, floors.get(part) ?? 0))
  }
  const lowered = new Map<number, number>()
  for (const [part, floor] of floors) {
    const { result, keySet, name, span, stage } = steps[part]
    if (result !== 'ciphertext') continue
    for (let level = states[part]?.level ?? 0; level > floor; level--) {
      const operands = [lowered.get(part) ?? part]
      lowered.set(part, steps.length)
      steps.push({ op: 'modSwitchToNext', operands, result, keySet, name, span, stage, raw: false })
      originals.push(part)
    }
  }

  const reopened = <T extends Opening>(opening: T): T => ({
    ...opening,
    parts: opening.parts.map((part) => lowered.get(part) ?? part),
  })
  const clear = new Map(plan.clear)
  for (const [key, value] of clear) {
    if (value.kind === 'decrypt') clear.set(key, { ...value, opening: reopened(value.opening) })
  }
  return { ...plan, steps, clear, outputs: plan.outputs.map(reopened), originals }
}
