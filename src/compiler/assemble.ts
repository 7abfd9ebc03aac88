import type { Truth } from '../analysis/circuit-oracle.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { traitsOf } from '../model/operations.ts'
import type { Plan } from '../model/plan.ts'
import { lengthOf, type Values } from '../model/values.ts'
import { planKeys } from './keys.ts'
import { isShownSigned, openingOf, planOutputs } from './outputs.ts'
import type { Schedule } from './schedule.ts'
import { bindSources } from './sources.ts'
import { clearWorkOf } from './stages/clear-work.ts'
import { freeRowsOf } from './stages/free-rows.ts'

/** The plan around a schedule's steps: its outputs, the clear work of both sides, and its keys. */
export function assemble(
  schedule: Schedule,
  truth: Truth,
  reader: FileReader,
): { plan: Plan; keyProblems: Diagnostic[] } {
  const { prepared, parameters, steps } = schedule
  const { circuit, settings } = prepared
  const { nodes, inputs } = circuit
  const exact = parameters.plainModulus !== null
  schedule.parts.forEach((parts, node) => {
    const decoding = parts && steps[parts[0].step].decoding
    if (decoding) decoding.signed = isShownSigned(schedule, truth, node)
  })
  const valuesOf = (index: number): Values => {
    const node = nodes[index]
    if (node.kind === 'input' || node.kind === 'constant') return node.data.values
    // What follows from a loaded value is not known before the run.
    return truth.clear.get(index) ?? Array(lengthOf(node.shape)).fill(exact ? 0n : 0)
  }
  bindSources(steps, valuesOf, exact)

  const outputs = planOutputs(schedule, truth)
  const sources = [...new Set(steps.flatMap(({ data }) => data?.source?.value ?? []))]
  const isSecret = (index: number): boolean =>
    nodes[index].holds !== 'data' || !!nodes[index].clientOnly
  const clear = clearWorkOf(circuit, {
    client: [...sources.filter(isSecret), ...outputs.flatMap(({ value }) => value ?? [])],
    server: sources.filter((index) => !isSecret(index)),
    ranges: prepared.ranges,
    precisionBits: prepared.precision.bits,
    dropped: prepared.dropped,
    openingOf: (node) => openingOf(schedule, truth, nodes[node].operands[0], nodes[node].keySet),
  })

  const decryptions = [...clear.values()].flatMap((value) =>
    value.kind === 'decrypt'
      ? [{ ...value.opening, name: value.name ?? 'What the client reads', span: value.span }]
      : [],
  )
  const { keySets, diagnostics } = planKeys(
    settings,
    parameters,
    steps,
    [...outputs, ...decryptions],
    reader,
  )
  const isServerWork = ({ op }: (typeof steps)[number]): boolean =>
    traitsOf(op).key !== 'secretKey' && op !== 'decode'
  const plan = {
    parameters,
    parametersFile: settings.parametersFile,
    keySets,
    inputs,
    steps,
    outputs,
    clear,
    repeats: schedule.repeats(),
    rounds: steps.reduce(
      (most, step) => (isServerWork(step) ? Math.max(most, step.stage) : most),
      0,
    ),
    rows: freeRowsOf(prepared.lowered),
  }
  return { plan, keyProblems: diagnostics }
}
