import { ClearValues } from '../analysis/clear-values.ts'
import { valueBytes } from '../analysis/cost.ts'
import { keyOf, keySetOf } from '../analysis/key-checks.ts'
import { PlanOracle } from '../analysis/plan-oracle.ts'
import type { Content } from '../analysis/slot-arithmetic.ts'
import type { Engine } from '../engines/seal/engine.ts'
import { SealError } from '../engines/seal/errors.ts'
import { reduce } from '../math/modular.ts'
import type { Scalar } from '../math/scalar.ts'
import { lastUses } from '../model/circuit.ts'
import { attempt, Refusal, type Diagnostic } from '../model/diagnostic.ts'
import { traitsOf } from '../model/operations.ts'
import { gathered } from '../model/placement.ts'
import { openingsOf, type Opening, type Plan, type Step } from '../model/plan.ts'
import { lengthOf, type Shape, type Values } from '../model/values.ts'
import { isLate, lateData } from './late-data.ts'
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
  /** By node: the values of the client's lines, and the errors of those that it refused. */
  clear: Map<number, Values>
  refusals: Diagnostic[]
  /** The guards that fail. They stop generated code, but a run goes on to judge its outputs. */
  alarms: Diagnostic[]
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

function phaseOf({ clear }: Plan, { op, data }: Step): 'encrypt' | 'evaluate' | 'decrypt' {
  const isClients = data?.source && !clear.get(data.source.value)?.onServer
  if (traitsOf(op).encrypts || op === 'load' || isClients) return 'encrypt'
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
    clear: new Map(),
    refusals: [],
    alarms: [],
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
  const open = (opening: Opening, shape: Shape): Scalar[] | null =>
    opened(engine, plan, opening, shape, entries)
  const clear = new ClearValues(plan.clear, plan.inputs, (opening, shape) => {
    const [values] = timed('decrypt', () => open(opening, shape))
    return values instanceof SealError ? null : values
  })
  const refusing = <T>(work: () => T, list = execution.refusals): T | null => {
    const outcome = attempt(work)
    if (!(outcome instanceof Refusal)) return outcome
    list.push(outcome.diagnostic)
    return null
  }
  const ends = [...openingsOf(plan).flatMap(({ parts }) => parts), options.keep ?? -1]
  for (const index of ends) last[index] = Infinity
  const keysOf = (step: Step): string =>
    `${engine.keyIdentity(step.keySet)} ${keyOf(step) === 'galoisKeys' ? keySetOf(plan, step.keySet).galoisSteps.join() : ''}`
  const places = cache.begin(steps, (index) => options.includes(index), keysOf, options.fresh)
  const isTraced = (step: Step): boolean => options.trace || step.op === 'load'
  const wanted = wantedSteps(steps, places, ends, isTraced)
  const reusable = options.once ? new Set() : reusableSteps(steps)
  const nameOnLine = new Map(
    steps.flatMap(({ name, span }) => (name ? [[span.line, `, ${name}`] as const] : [])),
  )

  const perform = (step: Step, index: number, place: Place): Entry | null => {
    const operands = step.operands.map((operand) => entries[operand]?.held)
    if (!operands.every((held) => held != null)) return null
    const phase = phaseOf(plan, step)
    options.onProgress?.({
      phase,
      label: `Line ${step.span.line}${nameOnLine.get(step.span.line) ?? ''}: ${step.op}`,
      fraction: index / steps.length,
    })
    const { galoisSteps } = keySetOf(plan, step.keySet)
    const { data } = step
    const late =
      data && isLate(step)
        ? (place.entry?.late ?? refusing(() => lateData(data, clear, parameters.plainModulus)))
        : undefined
    if (late === null) return null
    const [held, ms] = timed(phase, () =>
      engine.call(late ? { ...step, data: late } : step, operands, galoisSteps),
    )
    if (held instanceof SealError) return (execution.failures.set(index, held.message), null)
    if (place.entry) return Object.assign(place.entry, { held })
    const state = engine.stateOf(held)
    const bytes = step.result === 'clear' ? 0 : valueBytes(parameters, state)
    return (place.entry = { held, state, bytes, ms, late, source: sourceOf(step) })
  }

  const trace = (step: Step, index: number, entry: Entry): void => {
    const advance = (): Content | null => {
      if (!entry.late) return oracle.advance(index)
      oracle.assume(index, entry.late)
      return entry.late
    }
    if (entry.traced?.content) oracle.assume(index, entry.traced.content)
    else if (entry.traced && step.op !== 'load') entry.traced.content = advance()
    else {
      let content = advance()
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

  for (const [key, { onClient, name, kind, guard }] of plan.clear) {
    const list = guard ? execution.alarms : execution.refusals
    const values =
      onClient && (name !== undefined || kind === 'check')
        ? refusing(() => clear.of(key), list)
        : null
    if (values) execution.clear.set(key, values)
  }
  execution.outputs = plan.outputs.map((output) => {
    const { value, shape } = output
    const [values] = timed('decrypt', () =>
      value === undefined ? open(output, shape) : refusing(() => clear.of(value)),
    )
    return values instanceof SealError ? values.message : values && Array.from(values)
  })
  return execution
}

function opened(
  engine: Engine,
  plan: Plan,
  opening: Opening,
  shape: Shape,
  entries: (Entry | null)[],
): Scalar[] | null {
  const { parts, placements, keySet, signed } = opening
  const { plainModulus } = plan.parameters
  const held = parts.map((part) => entries[part]?.held).filter((value) => value != null)
  const encrypted = plan.steps[parts[0]].result === 'ciphertext'
  if (held.length < parts.length || (encrypted && !engine.hasSecretKey(keySet))) return null
  const slots = held.map((value) => engine.open(value, keySet, opening))
  const values = gathered(placements, slots, lengthOf(shape), 0)
  return signed || !plainModulus
    ? values
    : values.map((x) => (typeof x === 'bigint' ? reduce(x, plainModulus) : x))
}
