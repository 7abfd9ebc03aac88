import { keyBytes, valueBytes } from '../../analysis/cost.ts'
import { keyOf } from '../../analysis/key-checks.ts'
import { verify } from '../../analysis/verifier.ts'
import { galoisElement } from '../../math/galois.ts'
import type { FileReader } from '../../model/files.ts'
import type { KeySet } from '../../model/keys.ts'
import { keySetOf, type PaillierPlan } from '../../model/paillier.ts'
import { primesAtLevel } from '../../model/parameters.ts'
import type { Plan } from '../../model/plan.ts'
import { lengthOf } from '../../model/values.ts'
import type { PaillierPart } from '../runtime/js/paillier-halves.ts'
import type { SealPart } from '../runtime/js/seal-messages.ts'
import { paillierDigest, sealDigest } from './digest.ts'

// What crosses between client and server. docs/protocol.md describes the protocol.

export const DEFAULT_SERVER_PORT = 8470

/** One trip to the server: what goes there, what comes back, and what it holds until the next. */
export interface Trip<Item> {
  request: Item[]
  response: Item[]
  kept: Item[]
}

/** One object of a message. */
export interface Parcel {
  /** What the receiver checks it against. */
  part: SealPart | PaillierPart
  /** Its size as sent, with a seed if it can have one. Under Paillier, the most that it can take. */
  bytes: number
  /** Its size without a seed. */
  fullBytes: number
}

export interface CiphertextParcel extends Parcel {
  step: number
}

interface KeyParcel extends Parcel {
  part: SealPart
  keySet: string
}

/** Each list is in the order of its message. */
export interface Wire {
  family: 'seal' | 'paillier'
  /** As in `/v1/0123456789abcdef`. Halves of different programs have different paths. */
  path: string
  /** Null where the server needs nothing before a request. */
  keys: KeyParcel[] | null
  stages: Trip<CiphertextParcel>[]
  /** The replaceable public values that both sides read. */
  shared: string[]
  /** The most that a request, and an answer, has beside its parcels. */
  framing: { request: number; response: number }
}

export const totalBytes = (parcels: Parcel[], size: 'bytes' | 'fullBytes'): number =>
  parcels.reduce((total, parcel) => total + parcel[size], 0)

const GIB = 2 ** 30

/** How many clients' keys a server holds in memory and in its folder, and how many of `kept`. */
export function limitsOf({
  keys,
  stages,
}: Wire): Record<'loadedKeys' | 'storedKeys' | 'keptStates', number> {
  const fitting = (least: number, most: number, room: number, each: number): number =>
    Math.max(least, Math.min(most, Math.floor(room / each)))
  const ofKeys = totalBytes(keys ?? [], 'fullBytes')
  const ofState = stages.reduce(
    (most, { kept }) => Math.max(most, totalBytes(kept, 'fullBytes')),
    0,
  )
  return {
    loadedKeys: fitting(1, 16, GIB, ofKeys),
    storedKeys: fitting(1, 1000, 16 * GIB, ofKeys),
    // A run has two at a time.
    keptStates: fitting(2, 256, GIB, ofState),
  }
}

const tripsOf = (
  handovers: Trip<number>[],
  parcels: (steps: number[], which: keyof Trip<number>) => CiphertextParcel[],
): Trip<CiphertextParcel>[] =>
  handovers.map(({ request, response, kept }) => ({
    request: parcels(request, 'request'),
    response: parcels(response, 'response'),
    kept: parcels(kept, 'kept'),
  }))

/** A header, the kind of generator and a seed of 64 bytes. */
const SEED_BYTES = 81
/** A header, the parameters' id and the length of the table. */
const KEY_TABLE_HEADER = 56
const FINGERPRINT_BYTES = 16

function keyParcel(
  { parameters }: Plan,
  set: KeySet,
  kind: 'relinKeys' | 'galoisKeys',
  reader: FileReader,
): KeyParcel {
  const { degree, primes } = parameters
  const source = set.sources[kind]
  const file = source.from === 'file' ? reader.object(source.file, kind, parameters) : null
  const elements =
    file && 'bytes' in file
      ? file.galoisElements
      : set.galoisSteps.map((step) => galoisElement(step, degree))
  const places = kind === 'relinKeys' ? [0] : [...new Set(elements)].map((one) => (one - 1) / 2)
  const pieces = places.length * (primes.length - 1)
  const table = KEY_TABLE_HEADER + 8 * (kind === 'relinKeys' ? 1 : degree)
  const fullBytes = table + pieces * keyBytes(parameters).publicKey
  const saved = file ? 0 : pieces * (8 * degree * primes.length - SEED_BYTES)
  const form = { degree, primes: primes.length, polynomials: 2, ntt: true, scale: 1 }
  return {
    keySet: set.name,
    part: { name: kind, kind, count: 1, ...form, places },
    bytes: fullBytes - saved,
    fullBytes,
  }
}

/** For a plan that `splitPlan` has made. */
export function sealWire(
  plan: Plan,
  handovers: Trip<number>[],
  shared: string[],
  reader: FileReader,
): Wire {
  const { parameters, steps, keySets, outputs } = plan
  const { degree } = parameters
  const { states } = verify(plan)
  const names = new Map(outputs.flatMap(({ name, parts }) => parts.map((part) => [part, name])))

  function ciphertext(step: number, which: keyof Trip<number>): CiphertextParcel {
    const state = states[step]
    if (!state || state.level === null) throw new Error(`Step ${step} gives no ciphertext`)
    const { level, size: polynomials, ntt, scale } = state
    const primes = primesAtLevel(parameters, level).length
    const fullBytes = valueBytes(parameters, state)
    const isSeeded = which === 'request' && steps[step].op === 'encryptSymmetric'
    const name =
      (which === 'response' && names.get(step)) ||
      (steps[step].name ?? `values for line ${steps[step].span.line}`)
    return {
      step,
      part: {
        name,
        kind: 'ciphertext',
        count: 1,
        degree,
        primes,
        polynomials,
        ntt,
        scale,
        places: [],
      },
      bytes: fullBytes - (isSeeded ? 8 * degree * primes - SEED_BYTES : 0),
      fullBytes,
    }
  }

  const keys = keySets.flatMap((set) =>
    (['relinKeys', 'galoisKeys'] as const)
      .filter((kind) => steps.some((step) => step.keySet === set.name && keyOf(step) === kind))
      .map((kind) => keyParcel(plan, set, kind, reader)),
  )
  return {
    family: 'seal',
    path: `/v1/${sealDigest(plan)}`,
    keys,
    stages: tripsOf(handovers, (crossing, which) =>
      crossing.map((step) => ciphertext(step, which)),
    ),
    shared,
    framing: { request: shared.length > 0 ? FINGERPRINT_BYTES : 0, response: 0 },
  }
}

export const decimalDigits = (bits: number): number => Math.ceil(bits * Math.log10(2))

/** What surrounds the digits of a ciphertext, as in `{"v":"…","e":-12},`. */
const NUMBER_FRAME = 16
/** Room for the spaces of another JSON writer, around a ciphertext and around a name. */
const SLACK = 16

export function paillierWire(
  plan: PaillierPlan,
  handovers: Trip<number>[],
  shared: string[],
): Wire {
  const { steps, outputs } = plan
  const { modulusBits } = keySetOf(plan, steps.at(0)?.keySet ?? plan.keySets[0].name)
  const each = decimalDigits(2 * modulusBits) + NUMBER_FRAME

  function values(crossing: number[], which: keyof Trip<number>): CiphertextParcel[] {
    const taken = new Set<string>()
    return crossing.map((step) => {
      const output = which === 'response' ? outputs.find((one) => one.step === step) : undefined
      const stem = output?.name ?? steps[step].name ?? 'value'
      let name = stem
      for (let repeat = 2; taken.has(name); repeat++) name = `${stem}_${repeat}`
      taken.add(name)
      const count = lengthOf(steps[step].shape)
      // A writer may spell each letter of a name as an escape of six.
      const fullBytes = 6 * name.length + SLACK + count * (each + SLACK)
      return {
        step,
        part: { name, count, digits: steps[step].digits },
        bytes: count * each,
        fullBytes,
      }
    })
  }

  const stages = tripsOf(handovers, values)
  const names = stages.map(({ request, response }) =>
    [...request, ...response].map(({ part }) => part.name),
  )
  return {
    family: 'paillier',
    path: `/paillier/v1/${paillierDigest(plan, names)}`,
    keys: null,
    stages,
    shared,
    framing: { request: decimalDigits(modulusBits) + 8 * SLACK, response: 2 * SLACK },
  }
}
