import type { Content } from '../analysis/slot-arithmetic.ts'
import type { Engine, Held } from '../engines/seal/engine.ts'
import { equals, realPart } from '../math/scalar.ts'
import { traitsOf } from '../model/operations.ts'
import type { Data, State, Step } from '../model/plan.ts'
import { isLate } from './late-data.ts'
import type { Measurement } from './measure.ts'

/** The outcome of one call. */
export interface Entry {
  /** Null once it has been freed. */
  held: Held | null
  state: State
  bytes: number
  ms: number
  /** Undefined until a traced run has been here. */
  traced?: { content: Content | null; measurement: Measurement | null }
  /** The numbers that the run itself gave the step, so that making it again gives the same bytes. */
  late?: Data
  /** What the key cannot spell out. */
  source: Data | Uint8Array | undefined
}

/** Where a step's outcome is filed. */
export interface Place {
  /** Unique to this very ciphertext, so that steps can be keyed by their operands. */
  id: number
  /** Null until the call has been made. */
  entry: Entry | null
}

// Past this, values are freed after their last use, and made again when they are asked for.
const BUDGET_BYTES = 192 * 2 ** 20

function sameSource(a: Entry['source'], b: Entry['source']): boolean {
  if (!a || !b || a instanceof Uint8Array || b instanceof Uint8Array) return a === b
  const [ours, theirs] = [a.values, b.values]
  return ours.length === theirs.length && ours.every((value, i) => equals(value, theirs[i]))
}

/** Of a sample of the values: `sameSource` has the last word. */
function digestOf(data: Data): number {
  if (data.source && !data.source.replaceable) return data.source.bound
  const { values } = data
  let digest = 0
  for (let i = 0; i < values.length; i += 1 + (i >> 5))
    digest = (digest * 31 + realPart(values[i])) % 1e15
  return digest
}

export const sourceOf = (step: Step): Entry['source'] => step.data ?? step.load?.object.bytes

/** Whether making the call again would give another ciphertext. */
export const isRandom = ({ op }: Step): boolean => traitsOf(op).encrypts === true

/**
 * The steps of the last run, so that the next one repeats only what has changed. A step whose value
 * was freed keeps its place, since the same call on the same operands gives the same bytes.
 */
export class StepCache {
  private places = new Map<string, Place>()
  private previous = new Map<string, Place>()
  private readonly occurrences = new Map<string, number>()
  private keptBytes = 0
  private nextId = 0
  /** Whether any step so far differs from the last run's. */
  private hasChanged = false
  private readonly engine: Engine

  constructor(engine: Engine) {
    this.engine = engine
  }

  /** A place for each step that is to run and whose operands are; all else is freed. */
  begin(
    steps: readonly Step[],
    includes: (index: number) => boolean,
    keysOf: (step: Step) => string,
    fresh: boolean,
  ): (Place | null)[] {
    ;[this.previous, this.places] = [this.places, new Map()]
    this.occurrences.clear()
    this.keptBytes = 0
    this.hasChanged = false
    const found: (Place | null)[] = []
    steps.forEach((step, index) => {
      const operands = step.operands.map((operand) => found[operand]).filter((x) => x !== null)
      const runs = operands.length === step.operands.length && includes(index)
      found.push(runs ? this.take(this.keyOf(step, operands, keysOf(step)), step, fresh) : null)
    })
    this.freePrevious()
    return found
  }

  clear(): void {
    this.begin([], () => false, String, true)
  }

  private freePrevious(): void {
    for (const { entry } of this.previous.values()) if (entry) this.release(entry)
    this.previous.clear()
  }

  /** Two encryptions of the same data are different ciphertexts, so repeats are numbered. */
  private keyOf(step: Step, operands: Place[], keys: string): string {
    const { op, result, integer, scale, level, data, decoding } = step
    const details = [
      op,
      result,
      integer,
      scale,
      level,
      data?.period,
      data?.reading,
      data && digestOf(data),
      JSON.stringify(decoding),
    ]
    const key = `${details.join()} ${operands.map(({ id }) => id).join()} ${op === 'encode' ? '' : keys}`
    const occurrence = this.occurrences.get(key) ?? 0
    this.occurrences.set(key, occurrence + 1)
    return `${key} ${occurrence}`
  }

  private take(key: string, step: Step, fresh: boolean): Place {
    const earlier = this.previous.get(key)
    const entry = earlier?.entry
    // A blind must not serve two results, and a client's line reads results that are not its operands.
    const isStale = isLate(step) ? fresh || this.hasChanged : fresh && step.op !== 'encode'
    const isSame =
      entry &&
      !isStale &&
      (entry.held || !isRandom(step)) &&
      sameSource(entry.source, sourceOf(step))
    this.hasChanged ||= !isSame
    if (isSame) this.previous.delete(key)
    const place = isSame ? earlier : { id: this.nextId++, entry: null }
    this.places.set(key, place)
    return place
  }

  /** Call after a value's last use. */
  retire(entry: Entry, worthKeeping: boolean): void {
    if (!entry.held) return
    const bytes = entry.bytes + 16 * (entry.traced?.content?.values.length ?? 0)
    if (worthKeeping && this.keptBytes + bytes <= BUDGET_BYTES) this.keptBytes += bytes
    else this.release(entry)
  }

  private release(entry: Entry): void {
    if (entry.held) this.engine.free(entry.held)
    entry.held = null
    if (entry.traced) entry.traced.content = null
  }
}
