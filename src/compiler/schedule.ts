import { CkksNoise, IntegerNoise } from '../analysis/noise.ts'
import { aimedError } from '../analysis/accuracy.ts'
import type { SlotProgram } from '../kernels/slot-program.ts'
import { handedOver } from '../model/circuit.ts'
import { refuse, START, type Span } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import type { Parameters } from '../model/parameters.ts'
import type { Placement } from '../model/placement.ts'
import type { Step } from '../model/plan.ts'
import { PlanBuilder, type Value } from './plan-builder.ts'
import type { Prepared } from './prepare.ts'
import { CkksScheduler } from './schedule-ckks.ts'
import { IntegerScheduler } from './schedule-integers.ts'

/** Bits to spare in the worst place, for any data in range. Below 0, results can be wrong. */
interface Margin {
  bits: number
  span: Span
}

/** The calls for one set of parameters, and how well that set is expected to hold them. */
export interface Schedule {
  prepared: Prepared
  parameters: Parameters
  steps: Step[]
  values: Value[]
  /** For each node of the circuit, the values that hold it; null where none do. */
  parts: (Value[] | null)[]
  /** The same nodes' numbers, by where they lie in those values. */
  placements: (Placement[] | null)[]
  repeats(): number[][]
  /** The most products in a row. */
  depth: number
  /** Noise budget under BFV and BGV; room in the modulus under CKKS. */
  capacity: Margin
  /** CKKS only; infinite under BFV and BGV. */
  precision: Margin
}

export interface ScheduleOptions {
  /** Give up at the first value that runs out of noise budget. */
  impatient?: boolean
  switchEarly?: boolean
}

/** The bits of modulus that a CKKS value needs, with one for its sign and one to spare. */
export function bitsNeeded({ magnitude, noise, scale }: Value): number {
  return Math.log2(Math.max(1, magnitude + noise)) + Math.log2(scale) + 2
}

export function schedule(
  prepared: Prepared,
  program: SlotProgram,
  parameters: Parameters,
  reader: FileReader,
  { impatient = false, switchEarly = true }: ScheduleOptions = {},
): Schedule {
  const { settings } = prepared
  const plan = new PlanBuilder(parameters)
  const input = { program, settings, reader }
  const isCkks = parameters.scheme === 'ckks'
  const scheduler = isCkks
    ? new CkksScheduler(plan, input, switchEarly)
    : new IntegerScheduler(plan, input)

  let capacity: Margin = { bits: Infinity, span: START }
  const finished = scheduler.run((value) => {
    if (value.holds === 'clear') return
    const bits = isCkks
      ? plan.noise.modulusBits[value.level] - bitsNeeded(value)
      : IntegerNoise.budget(value.noise)
    // The first place that fails is the cause; later ones only inherit from it.
    if (capacity.bits >= 0 && !(bits >= capacity.bits))
      capacity = { bits: bits || -Infinity, span: plan.span }
    if (impatient && capacity.bits < 0)
      refuse('noise-exhausted', plan.span, 'The noise runs out here.')
  })
  if (plan.exhaustedAt) capacity = { bits: -Infinity, span: plan.exhaustedAt }

  const parts = program.shown.map((value) => value && value.parts.map((part) => finished[part]))
  const excesses =
    scheduler instanceof CkksScheduler
      ? [...scheduler.excesses, ...outputExcesses(prepared, parts)]
      : []
  const precision = excesses
    .map(({ excess, span }) => ({
      bits: Number.isNaN(excess) ? -Infinity : -Math.log2(excess),
      span,
    }))
    .reduce((a, b) => (b.bits < a.bits ? b : a), { bits: Infinity, span: START })
  const depth = program.nodes.reduce((most, node) => Math.max(most, node.depth), 0)
  return {
    prepared,
    parameters,
    steps: plan.steps,
    values: plan.values,
    parts,
    placements: program.shown.map((value) => value && value.placements),
    repeats: () =>
      program.repeats.map((bounds) => bounds.map((node) => scheduler.firstSteps[node])),
    depth,
    capacity,
    precision,
  }
}

function outputExcesses(
  { circuit, ranges, reach, precision, needs, approximations, guardReadings }: Prepared,
  parts: (Value[] | null)[],
): { excess: number; span: Span }[] {
  const share = approximations.size > 0 ? 0.5 : 1
  return handedOver(circuit).flatMap((node) => {
    const { span, guard } = circuit.nodes[node]
    const promised = guard
      ? Infinity
      : share * aimedError(precision, ranges[node], reach[node], needs.get(node))
    const allowed = Math.min(promised, guardReadings.get(node)?.allowedNoise ?? Infinity)
    return (parts[node] ?? []).map((value) => ({
      excess: CkksNoise.decoded(value) / allowed,
      span,
    }))
  })
}
