import { keyBytes, valueBytes } from '../analysis/cost.ts'
import { keyOf } from '../analysis/key-checks.ts'
import { verify } from '../analysis/verifier.ts'
import type { FileReader } from '../model/files.ts'
import type { KeySet } from '../model/keys.ts'
import type { Plan, State } from '../model/plan.ts'
import { sealDigest } from './halves/digest.ts'
import { assignStages, handoverOf } from './stages.ts'

// docs/client-and-server.md describes the protocol.

const WIRE_VERSION = 1
export const DEFAULT_SERVER_PORT = 8470

interface Sized {
  /** Whether a library that can do so sends a seed in place of half of it. */
  seeded: boolean
  /** Its exact size as sent, seeded if it can be. */
  bytes: number
  /** Its exact size without a seed. A receiver takes either size, and no other. */
  fullBytes: number
}

export interface WireKey extends Sized {
  keySet: string
  kind: 'relinKeys' | 'galoisKeys'
}

export interface WireCiphertext extends Sized {
  step: number
  state: State
}

/** What crosses between client and server. Each list is in the order of its message. */
export interface Wire {
  /** As in `/v1/0123456789abcdef`. Halves of different programs have different paths. */
  path: string
  keys: WireKey[]
  request: WireCiphertext[]
  response: WireCiphertext[]
  /** How many clients' keys a server keeps before it forgets the least recently used. */
  keptClients: number
}

/** The size limit of a message. */
export const mostBytes = (objects: Sized[]): number => objects.reduce((n, o) => n + o.fullBytes, 0)

// A header, the kind of generator and a seed of 64 bytes.
const SEED_BYTES = 81
// A header, the parameters' id and the number of places for keys.
const SWITCHING_HEADER = 56
const [MOST_CLIENTS, KEY_MEMORY] = [16, 2 ** 30]

function wireKey(plan: Plan, set: KeySet, kind: WireKey['kind'], reader: FileReader): WireKey {
  const { parameters } = plan
  const { degree, primes } = parameters
  const source = set.sources[kind]
  const named = { keySet: set.name, kind }
  const loaded = source.from === 'file' && reader.object(source.file, kind, parameters)
  const [places, keys] =
    kind === 'galoisKeys'
      ? [
          degree,
          loaded && 'bytes' in loaded ? loaded.galoisElements.length : set.galoisSteps.length,
        ]
      : [1, 1]
  const [header, pairs] = [SWITCHING_HEADER + 8 * places, keys * (primes.length - 1)]
  const fullBytes = header + pairs * keyBytes(parameters).publicKey
  if (loaded) return { ...named, seeded: false, bytes: fullBytes, fullBytes }
  const saved = pairs * (8 * degree * primes.length - SEED_BYTES)
  return { ...named, seeded: true, bytes: fullBytes - saved, fullBytes }
}

/** For a plan that `splitPlan` has made. */
export function wireOf(plan: Plan, reader: FileReader): Wire {
  const { parameters, steps } = plan
  const stages = assignStages(plan)
  const handover = handoverOf(plan, stages)
  const { states } = verify(plan)
  const ciphertext = (step: number, seeded: boolean): WireCiphertext => {
    const state = states[step]!
    const fullBytes = valueBytes(parameters, state)
    const polynomial = valueBytes(parameters, { ...state, size: 3 }) - fullBytes
    return {
      step,
      state,
      seeded,
      fullBytes,
      bytes: fullBytes - (seeded ? polynomial - SEED_BYTES : 0),
    }
  }
  const evaluated = steps.filter((_, i) => stages[i] === 'evaluate')
  const keys = plan.keySets.flatMap((set) =>
    (['relinKeys', 'galoisKeys'] as const)
      .filter((kind) => evaluated.some((step) => step.keySet === set.name && keyOf(step) === kind))
      .map((kind) => wireKey(plan, set, kind, reader)),
  )
  return {
    path: `/v${WIRE_VERSION}/${sealDigest(plan)}`,
    keys,
    request: handover.encrypt.map((step) =>
      ciphertext(step, steps[step].op === 'encryptSymmetric'),
    ),
    response: handover.evaluate.map((step) => ciphertext(step, false)),
    keptClients: Math.max(1, Math.min(MOST_CLIENTS, Math.floor(KEY_MEMORY / mostBytes(keys)))),
  }
}
