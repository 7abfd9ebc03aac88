import { precisionOf, type Precision } from '../analysis/accuracy.ts'
import { clientNeeds } from '../analysis/client-needs.ts'
import { Ranges } from '../circuit/ranges.ts'
import { radius, type Interval } from '../math/interval.ts'
import { isSmooth } from '../math/real-functions.ts'
import { ancestry, isRaw, type Circuit, type Node } from '../model/circuit.ts'
import { isError, type Diagnostic } from '../model/diagnostic.ts'
import { MAX_PRIME_BITS } from '../model/parameters.ts'
import type { Assurance, Settings } from '../model/settings.ts'
import { fitApproximations, isCorner, type NodeApproximation } from './approximations.ts'
import type { GuardReading } from './guards/guard-builder.ts'
import { addGuards } from './guards/guards.ts'
import type { Lowered } from './lowering/lower.ts'
import { rangeProblem } from './range-problems.ts'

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
  /** By node that the client reads: the error that its lines can bear, where that is known. */
  needs: Map<number, number>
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
  const needs = clientNeeds(circuit, precision, ranges)
  const aim = { ranges, passing, precision, needs, assurance, skipped: dropped }
  const { fits, reach, problems } = fitApproximations(circuit, aim, options)
  dropWhere((_, index) => problems.get(index) ?? null)
  for (const index of idleNodes(circuit, integers ? ranges : null)) dropped.add(index)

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
  return { ...analysed, lowered, dependsOnAssurance, precision, needs, diagnostics }
}

/**
 * What no name, output or check needs, such as a decryption that only `len` looked at. A name does
 * not keep an input that the client reads itself, or one that is too wide for any plain modulus.
 */
function idleNodes({ nodes, outputs }: Circuit, integerRanges: Interval[] | null): number[] {
  const readByClient = new Set(nodes.flatMap((node) => (node.kind === 'given' ? node.input : [])))
  const isWide = (index: number): boolean =>
    !!integerRanges && radius(integerRanges[index]) >= 2 ** (MAX_PRIME_BITS - 1)
  const staysWithClient = (node: Node, index: number): boolean =>
    node.kind === 'encrypt' ||
    node.encoding !== undefined ||
    (node.kind === 'input' && (readByClient.has(node.data.input) || isWide(index)))
  const ends = [...nodes.keys()].filter((index) => {
    const node = nodes[index]
    return (
      (node.name !== undefined && !staysWithClient(node, index)) ||
      node.kind === 'check' ||
      isRaw(node)
    )
  })
  const needed = ancestry(nodes, [...ends, ...outputs.map(({ node }) => node)])
  return [...nodes.keys()].filter((index) => !needed.has(index))
}
