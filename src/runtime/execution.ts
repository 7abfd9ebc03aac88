import { valueBytes } from '../analysis/cost.ts'
import { keyOf, keySetOf } from '../analysis/key-checks.ts'
import { PlanOracle } from '../analysis/plan-oracle.ts'
import type { Content } from '../analysis/slot-arithmetic.ts'
import type { Engine } from '../engines/seal/engine.ts'
import { SealError } from '../engines/seal/errors.ts'
import type { Scalar } from '../math/scalar.ts'
import { lastUses } from '../model/circuit.ts'
import type { Output, Plan, Step } from '../model/plan.ts'
import { lengthOf } from '../model/values.ts'
import { Gauge } from './measure.ts'
import type { Phase, Progress } from '../model/results.ts'
import { isRandom, sourceOf, type Entry, type Place, type StepCache } from './step-cache.ts'

export interface ExecutionOptions {
  trace: boolean
  fresh: boolean
  /** No edit will follow, so nothing is kept for one. */
  once?: boolean
  /** Whether a step is to be run at all. */
  includes(step: number): boolean
  /** A step whose value must still be there afterwards, as those of outputs are. */
  keep?: number
  onProgress?(progress: Progress): void
}

/** What happened when a plan ran, before anyone has judged it. */
export interface Execution {
  /** By step; null where it failed or was skipped. */
  entries: (Entry | null)[]
  /** SEAL's message, by step. */
  failures: Map<number, string>
  /** The content of loaded values that could be read, by step. */
  loaded: Map<number, Content>
  /** By output: its values, SEAL's message if it refused, or null if it was not reached or has no key. */
  outputs: (Scalar[] | string | null)[]
  ms: Record<Exclude<Phase, 'compile' | 'context'>, number>
}

/** SEAL's refusals are results here; anything else is still an exception. */
function trying<T>(work: () => T): T | SealError {
  try {
    return work()
  } catch (problem) {
    if (problem instanceof SealError) return problem
    throw problem
  }
}

function phaseOf({ op, data }: Step): 'encrypt' | 'evaluate' | 'decrypt' {
  if (op.startsWith('encrypt') || op === 'load' || data?.input) return 'encrypt'
  return op === 'decrypt' || op === 'decode' ? 'decrypt' : 'evaluate'
}

/** The steps whose values this run must have in hand: the ends, new work, and what that reads. */
function wantedSteps(
  steps: readonly Step[],
  places: (Place | null)[],
  ends: number[],
  isTraced: (step: Step) => boolean,
): Set<number> {
  const wanted = new Set(ends)
  for (let index = steps.length - 1; index >= 0; index--) {
    const [step, entry] = [steps[index], places[index]?.entry]
    if (!places[index]) continue
    if (!entry || step.op === 'load' || (isTraced(step) && !entry.traced)) wanted.add(index)
    const isComplete = entry?.held && (!isTraced(step) || entry.traced?.content)
    if (wanted.has(index) && !isComplete) for (const operand of step.operands) wanted.add(operand)
  }
  return wanted
}

/** What an edit can leave in use: plaintexts, and the values that lines hand on, not their insides. */
function reusableSteps(steps: readonly Step[]): Set<number> {
  const reusable = new Set<number>()
  steps.forEach(({ name, raw, result, operands, span }, index) => {
    if (name !== undefined || raw || result !== 'ciphertext') reusable.add(index)
    for (const operand of operands)
      if (steps[operand].span.line !== span.line) reusable.add(operand)
  })
  return reusable
}

export function execute(
  engine: Engine,
  cache: StepCache,
  plan: Plan,
  options: ExecutionOptions,
): Execution {
  const execution: Execution = {
    entries: [],
    failures: new Map(),
    loaded: new Map(),
    outputs: [],
    ms: { keys: 0, encrypt: 0, evaluate: 0, decrypt: 0 },
  }
  const timed = <T>(phase: keyof Execution['ms'], work: () => T): [T | SealError, number] => {
    const start = performance.now()
    const result = trying(work)
    const ms = performance.now() - start
    execution.ms[phase] += ms
    return [result, ms]
  }
  timed('keys', () =>
    engine.prepareKeys(plan.keySets, (label, fraction) =>
      options.onProgress?.({ phase: 'keys', label, fraction }),
    ),
  )

  const { steps, parameters } = plan
  const { entries } = execution
  const oracle = new PlanOracle(plan)
  const gauge = new Gauge(engine, parameters, oracle.slots)
  const last = lastUses(steps)
  const ends = [...plan.outputs.flatMap(({ parts }) => parts), options.keep ?? -1]
  for (const index of ends) last[index] = Infinity
  const keysOf = (step: Step): string =>
    `${engine.keyIdentity(step.keySet)} ${keyOf(step) === 'galoisKeys' ? keySetOf(plan, step.keySet).galoisSteps.join() : ''}`
  const places = cache.begin(steps, (index) => options.includes(index), keysOf, options.fresh)
  const isTraced = (step: Step): boolean => options.trace || step.op === 'load'
  const wanted = wantedSteps(steps, places, ends, isTraced)
  const reusable = options.once ? new Set() : reusableSteps(steps)

  const perform = (step: Step, index: number, place: Place): Entry | null => {
    const operands = step.operands.map((operand) => entries[operand]?.held)
    if (!operands.every((held) => held != null)) return null
    const phase = phaseOf(step)
    options.onProgress?.({
      phase,
      label: `Line ${step.span.line}: ${step.op}`,
      fraction: index / steps.length,
    })
    const { galoisSteps } = keySetOf(plan, step.keySet)
    const [held, ms] = timed(phase, () => engine.call(step, operands, galoisSteps))
    if (held instanceof SealError) return (execution.failures.set(index, held.message), null)
    if (place.entry) return Object.assign(place.entry, { held })
    const state = engine.stateOf(held)
    const bytes = step.result === 'clear' ? 0 : valueBytes(parameters, state)
    return (place.entry = { held, state, bytes, ms, source: sourceOf(step) })
  }

  const trace = (step: Step, index: number, entry: Entry): void => {
    if (entry.traced?.content) oracle.assume(index, entry.traced.content)
    else if (entry.traced && step.op !== 'load') entry.traced.content = oracle.advance(index)
    else {
      let content = oracle.advance(index)
      const read = gauge.read(step, entry.held!, content)
      // What a file holds is taken as given, so that the steps after it can be checked.
      if (step.op === 'load' && read && !read.measurement.random) {
        content = { values: read.values, period: null, reading: read.reading }
        oracle.assume(index, content)
      }
      entry.traced = { content, measurement: read?.measurement ?? null }
    }
    if (step.op === 'load' && entry.traced.content)
      execution.loaded.set(index, entry.traced.content)
  }

  steps.forEach((step, index) => {
    const place = places[index]
    const isWanted = place && wanted.has(index)
    const entry =
      isWanted && !place.entry?.held ? perform(step, index, place) : (place?.entry ?? null)
    entries.push(entry)
    if (entry && isWanted && isTraced(step)) trace(step, index, entry)
    for (const used of new Set([...step.operands, index])) {
      if (last[used] !== index) continue
      oracle.forget(used)
      if (entries[used]) cache.retire(entries[used], isRandom(steps[used]) || reusable.has(used))
    }
  })

  execution.outputs = plan.outputs.map((output) => {
    const [values] = timed('decrypt', () => openOutput(engine, plan, output, entries))
    return values instanceof SealError ? values.message : values
  })
  return execution
}

function openOutput(
  engine: Engine,
  plan: Plan,
  output: Output,
  entries: (Entry | null)[],
): Scalar[] | null {
  if (output.clear) return [...output.clear]
  const parts = output.parts.map((part) => entries[part]).filter((entry) => entry !== null)
  const encrypted = plan.steps[output.parts[0]].result === 'ciphertext'
  if (parts.length < output.parts.length || (encrypted && !engine.hasSecretKey(output.keySet)))
    return null
  return parts
    .flatMap(({ held }) => engine.open(held!, output.keySet, output))
    .slice(0, lengthOf(output.shape))
}
