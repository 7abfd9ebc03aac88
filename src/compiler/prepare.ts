import { precisionOf, type Precision } from '../analysis/accuracy.ts'
import { Ranges } from '../circuit/ranges.ts'
import { isBounded, width, type Interval } from '../math/interval.ts'
import { isSmooth } from '../math/real-functions.ts'
import { ancestry, isRaw, type Circuit, type Node } from '../model/circuit.ts'
import { error, isError, type Diagnostic } from '../model/diagnostic.ts'
import type { Assurance, Settings } from '../model/settings.ts'
import { MOST_COMPARED_VALUES } from '../primitives/compare.ts'
import {
  domainProblem,
  fitApproximations,
  isCorner,
  type NodeApproximation,
} from './approximations.ts'
import type { GuardReading } from './guards/guard-builder.ts'
import { addGuards } from './guards/guards.ts'

interface Lowered {
  circuit: Circuit
  diagnostics: Diagnostic[]
}

/** A circuit with all that is known about it before parameters are chosen. */
export interface Prepared {
  /** As it was written, without guards. */
  lowered: Lowered
  circuit: Circuit
  settings: Settings
  ranges: Interval[]
  /** The ranges, widened by the errors of approximations and by what guards let pass. */
  reach: Interval[]
  approximations: Map<number, NodeApproximation>
  guardReadings: Map<number, GuardReading>
  /** The first assurance after `full` that would give another circuit, if any would. */
  dependsOnAssurance: Exclude<Assurance, 'full'> | null
  precision: Precision
  /** Nodes that are in error, need one that is, or serve nothing. They stay out of the plan. */
  dropped: Set<number>
  diagnostics: Diagnostic[]
}

export function prepare(lowered: Lowered, settings: Settings): Prepared {
  const circuit = { ...lowered.circuit, nodes: [...lowered.circuit.nodes] }
  const diagnostics = [...lowered.diagnostics]
  const dropped = new Set<number>()
  const dropWhere = (problemOf: (node: Node, index: number) => Diagnostic | null): void =>
    circuit.nodes.forEach((node, index) => {
      const inherited = dropped.has(index) || node.operands.some((operand) => dropped.has(operand))
      const problem = inherited ? null : problemOf(node, index)
      if (problem) diagnostics.push(problem)
      if (problem || inherited) dropped.add(index)
    })

  const { assurance = 'full' } = settings
  const integers = settings.scheme !== 'ckks'
  const hasClaims = circuit.nodes.some(({ claim }) => claim)
  const ignoresClaims = integers && assurance === 'full'
  const analysis = new Ranges(circuit, { integers, ...(ignoresClaims && { claims: 'ignored' }) })
  const ranges = analysis.all()
  const hasMargins = hasClaims && !integers && assurance !== 'none'
  const options = { integers, ...(hasMargins && ({ claims: 'guarded' } as const)) }
  const passing = hasMargins ? new Ranges(circuit, options).all() : ranges
  dropWhere((node) => rangeProblem(circuit, node, passing))

  const approximated = circuit.nodes.filter(
    ({ kind, holds }) => kind === 'approximate' && holds !== 'data',
  )
  const precision = precisionOf(settings, approximated.length > 0)
  const aim = { ranges, passing, precision, assurance, skipped: dropped }
  const { fits, reach, problems } = fitApproximations(circuit, aim, options)
  dropWhere((_, index) => problems.get(index) ?? null)
  for (const index of idleNodes(circuit)) dropped.add(index)

  const guardReadings = new Map<number, GuardReading>()
  const analysed = {
    circuit,
    settings,
    ranges,
    reach,
    approximations: fits,
    guardReadings,
    dropped,
  }
  const warnings = addGuards(analysed, analysis)
  if (!diagnostics.some(isError)) diagnostics.push(...warnings)
  const gainsByGuards = approximated.some(isCorner) || (integers && hasClaims)
  const hasJumps = approximated.some((node) => node.kind === 'approximate' && !isSmooth(node.fn))
  const dependsOnAssurance = gainsByGuards ? 'guarded' : hasClaims || hasJumps ? 'none' : null
  return { ...analysed, lowered, dependsOnAssurance, precision, diagnostics }
}

/** What no name, output or check needs, such as a decryption that only `len` looked at. */
function idleNodes({ nodes, outputs }: Circuit): number[] {
  const ends = [...nodes.keys()].filter((index) => {
    const node = nodes[index]
    return (
      (node.name !== undefined && node.kind !== 'encrypt') || node.kind === 'check' || isRaw(node)
    )
  })
  const needed = ancestry(nodes, [...ends, ...outputs.map(({ node }) => node)])
  return [...nodes.keys()].filter((index) => !needed.has(index))
}

function rangeProblem(circuit: Circuit, node: Node, ranges: Interval[]): Diagnostic | null {
  if (node.holds === 'data') return null
  const unbounded = node.operands.find((operand) => {
    const { holds, kind } = circuit.nodes[operand]
    return holds === 'data' && kind !== 'constant' && !isBounded(ranges[operand])
  })
  if (unbounded !== undefined) {
    const { name = 'a clear operand', clientOnly } = circuit.nodes[unbounded]
    const way = clientOnly
      ? 'End its client line with "in LOW..HIGH".'
      : 'Give the public data narrower ranges, or none.'
    return error(
      'out-of-range',
      node.span,
      `Parameters are chosen for the range of a value, but nothing bounds ${name}. ${way}`,
    )
  }
  if (node.kind === 'approximate') {
    const message = domainProblem(circuit, node, ranges)
    return message ? error('out-of-range', node.span, message) : null
  }
  if (node.kind !== 'compare') return null
  const range = ranges[node.operands[0]]
  if (!Number.isSafeInteger(range.low) || !Number.isSafeInteger(range.high)) {
    const message =
      'An exact comparison needs small ranges for both sides. Give the data one with "in LOW..HIGH".'
    return error('out-of-range', node.span, message)
  }
  if (width(range) < MOST_COMPARED_VALUES) return null
  const message = `An exact comparison is a polynomial through every possible difference. Here those are ${range.low}..${range.high}, and ${MOST_COMPARED_VALUES} values are the most. Declare narrower ranges, compare digit by digit, or use < or > under scheme ckks.`
  return error('too-deep', node.span, message)
}
