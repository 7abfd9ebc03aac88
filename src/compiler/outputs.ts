import { aimedError, sizeOfRange, toleranceOf, trustedFrom } from '../analysis/accuracy.ts'
import { fitsModulus, fitsSigned, type Truth } from '../analysis/circuit-oracle.ts'
import { CkksNoise, IntegerNoise } from '../analysis/noise.ts'
import { isBounded } from '../math/interval.ts'
import { hasBatching, modulusBitsAtLevel } from '../model/parameters.ts'
import type { Opening, Output } from '../model/plan.ts'
import type { Value } from './plan-builder.ts'
import { bitsNeeded, type Schedule } from './schedule.ts'

/** Whether a node's integers are shown signed: always, unless its values need all the residues. */
export function isShownSigned(
  { prepared, parameters }: Schedule,
  truth: Truth,
  node: number,
): boolean {
  const { plainModulus } = parameters
  if (plainModulus === null || prepared.settings.wrap) return prepared.settings.wrap !== 'allow'
  const declared = prepared.ranges[node]
  const range = fitsModulus(declared, plainModulus) ? declared : (truth.extremes[node] ?? declared)
  return range.low < 0 || fitsSigned(range, plainModulus)
}

/** How the client reads an encrypted node that is handed over to it. */
export function openingOf(
  schedule: Schedule,
  truth: Truth,
  index: number,
  keySet: string,
): Opening {
  const node = schedule.prepared.circuit.nodes[index]
  const parts = schedule.parts[index] ?? []
  return {
    parts: parts.map(({ step }) => step),
    placements: schedule.placements[index] ?? [],
    reading: hasBatching(schedule.parameters) ? node.reading : 'coefficients',
    signed: node.holds === 'data' || isShownSigned(schedule, truth, index),
    complex: node.complex,
    lowestLevel: parts.reduce((most, part) => Math.max(most, lowestLevel(schedule, part)), 0),
    trustedFrom: node.holds === 'data' || node.guard ? 0 : leastTrusted(schedule, index),
    keySet,
  }
}

export function planOutputs(schedule: Schedule, truth: Truth): Output[] {
  const { circuit, dropped } = schedule.prepared
  return circuit.outputs
    .filter(({ node }) => !dropped.has(node))
    .map(({ name, node, keySet, span }) => ({
      name,
      shape: circuit.nodes[node].shape,
      ...openingOf(schedule, truth, node, keySet),
      ...(circuit.nodes[node].holds === 'data' && { value: node }),
      span,
    }))
}

function leastTrusted({ parameters, prepared, parts }: Schedule, node: number): number {
  const { precision, approximations } = prepared
  const range = prepared.ranges[node]
  if (parameters.scheme !== 'ckks' || !precision.promised || !isBounded(range)) return 0
  const noise = Math.max(0, ...(parts[node] ?? []).map((part) => CkksNoise.decoded(part)))
  const errorBound = noise + (approximations.size > 0 ? aimedError(precision, range) / 2 : 0)
  const isAssured = errorBound <= aimedError({ ...precision, concession: 0 }, range)
  return isAssured ? 0 : trustedFrom(toleranceOf(precision, sizeOfRange(range)), errorBound)
}

function lowestLevel({ parameters, prepared }: Schedule, value: Value): number {
  // The noise and the size of a loaded value are unknown.
  if (prepared.circuit.nodes.some(({ kind }) => kind === 'load')) return value.level
  const noise = parameters.scheme === 'ckks' ? null : new IntegerNoise(parameters)
  const lasts = (level: number): boolean =>
    noise
      ? IntegerNoise.budget(noise.switched(value, level)) >= 0
      : modulusBitsAtLevel(parameters, level) > bitsNeeded(value)
  let { level } = value
  while (level > 0 && lasts(level - 1)) level--
  return level
}
