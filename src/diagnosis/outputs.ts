import { evaluateCircuit, LARGEST_EXACT, type Truth } from '../analysis/circuit-oracle.ts'
import {
  afterRounds,
  allowedError,
  grossError,
  sizeOfRange,
  toleranceOf,
  worstMiss,
  type Miss,
} from '../analysis/accuracy.ts'
import type { Content } from '../analysis/slot-arithmetic.ts'
import type { Planned } from '../compiler/compile.ts'
import { isShownSigned } from '../compiler/outputs.ts'
import { centre, reduce } from '../math/modular.ts'
import { equals, formatScalar, largestMagnitude, type Scalar } from '../math/scalar.ts'
import { ancestry } from '../model/circuit.ts'
import { slotCount } from '../model/parameters.ts'
import { isInOrder } from '../model/placement.ts'
import type { Output } from '../model/plan.ts'
import type { Execution } from '../runtime/execution.ts'
import { largestError } from '../runtime/measure.ts'
import type { OutputResult } from '../model/results.ts'
import { sizesOfNodes } from './sizes.ts'

export interface JudgedOutput {
  result: OutputResult
  output: Output
  node: number
  /** CKKS: the value that is furthest past its allowance. */
  miss: Miss | null
  /** The steps whose decryptions it rests on: those that client lines read on the way, and its own. */
  decrypted: number[]
}

/** The truth, with what the loaded values turned out to be. */
export function truthOf({ truth, prepared, schedule, plan }: Planned, execution: Execution): Truth {
  if (execution.loaded.size === 0) return truth
  const { plainModulus } = plan.parameters
  const loaded = new Map<number, Content>()
  prepared.circuit.nodes.forEach((node, index) => {
    const content =
      node.kind === 'load' && execution.loaded.get(schedule.parts[index]?.[0].step ?? -1)
    if (!content) return
    const fromZero = plainModulus !== null && node.range !== null && node.range[0] >= 0
    loaded.set(
      index,
      fromZero
        ? { ...content, values: content.values.map((x) => reduce(x as bigint, plainModulus)) }
        : content,
    )
  })
  return evaluateCircuit(prepared.circuit, plan.parameters, loaded)
}

/** Compares each output with plain arithmetic. */
export function judgeOutputs(
  compiled: Planned,
  execution: Execution,
  truth: Truth,
): JudgedOutput[] {
  const { plan, prepared, schedule, settings } = compiled
  const { circuit, precision, ranges } = prepared
  const { plainModulus } = plan.parameters
  const sizes = sizesOfNodes(circuit, truth)
  return plan.outputs.map((output, position) => {
    const { node } = circuit.outputs.find(({ name }) => name === output.name)!
    const signed = isShownSigned(schedule, truth, node)
    const shown = (values: Scalar[]): Scalar[] =>
      plainModulus === null || output.value !== undefined
        ? values
        : values.map((x) => (signed ? centre : reduce)(x as bigint, plainModulus))
    const opened = execution.outputs[position]
    const values = Array.isArray(opened) ? shown(opened) : null
    const meant = truth.outputs.get(node) ?? null
    const expected = meant && settings.wrap ? shown(meant) : meant

    const largest = largestMagnitude(expected ?? [])
    const promised = toleranceOf(precision, sizeOfRange(ranges[node], largest))
    const tolerance = afterRounds(promised, circuit.nodes[node].stage)
    const allowedAt = (size: number): number =>
      precision.promised ? allowedError(tolerance, size) : grossError(sizes[node])
    const maxError = values && expected && largestError(values, expected)
    const miss =
      values && expected && plainModulus === null ? worstMiss(values, expected, allowedAt) : null
    const agrees =
      plainModulus === null ? !miss : values?.every((x, i) => equals(x, expected?.[i] ?? x))

    const sources = [...ancestry(circuit.nodes, [node])]
    const fromFile = sources.some((index) => circuit.nodes[index].kind === 'load')
    const onTheWay = sources.flatMap((index) => {
      const value = plan.clear.get(index)
      return value?.kind === 'decrypt' ? value.opening.parts : []
    })
    const verdict =
      maxError === null || (agrees && fromFile) ? 'unchecked' : agrees ? 'right' : 'wrong'
    const hidden =
      fromFile || (plainModulus !== null && output.value === undefined && largest > LARGEST_EXACT)
    const result: OutputResult = {
      name: output.name,
      line: output.span.line,
      shape: output.shape,
      values,
      expected: hidden ? null : expected,
      maxError: hidden ? null : maxError,
      verdict,
      note: verdict === 'unchecked' ? whyUnchecked(output, execution, opened, fromFile) : null,
      steps: output.parts,
      ...(!isInOrder(output.placements, slotCount(plan.parameters)) && {
        placements: output.placements,
      }),
      keySet: output.keySet,
    }
    return { result, output, node, miss, decrypted: [...onTheWay, ...output.parts] }
  })
}

function whyUnchecked(
  output: Output,
  { entries }: Execution,
  opened: Execution['outputs'][number],
  fromFile: boolean,
): string {
  if (typeof opened === 'string') return 'SEAL refuses to read it.'
  if (output.parts.some((part) => !entries[part])) return 'The run did not get this far.'
  if (!opened)
    return `Key set ${output.keySet} has no secret key, so this can be saved but not decrypted.`
  if (fromFile)
    return 'An input came from a file, so there is nothing to say what the result should be.'
  return 'The product of two such dense polynomials is too costly to work out in the clear.'
}

export function describeMiss({ name, values, expected }: OutputResult, miss: Miss): string {
  const { position, error, allowed } = miss
  const subject = values?.length === 1 ? name : `Value ${position + 1} of ${name}`
  const meant = expected ? ` should be ${formatScalar(expected[position], 4)}, and` : ''
  return `${subject}${meant} is off by ${formatScalar(error, 3)}, where ${formatScalar(allowed, 3)} would be allowed.`
}
