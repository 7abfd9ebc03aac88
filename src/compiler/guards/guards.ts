import type { Ranges } from '../../circuit/ranges.ts'
import { ancestry, handedOver, type Node } from '../../model/circuit.ts'
import { warning, type Diagnostic } from '../../model/diagnostic.ts'
import type { Settings } from '../../model/settings.ts'
import { lengthOf } from '../../model/values.ts'
import { functionLabel, type NodeApproximation } from '../approximations.ts'
import { canGuardIntegers, guardIntegerClaim, guardRealClaim } from './claims.ts'
import type { Guarded } from './guard-builder.ts'
import { guardStep, undecidedBuilder } from './undecided.ts'

interface Analysed extends Guarded {
  settings: Settings
  approximations: Map<number, NodeApproximation>
  dropped: ReadonlySet<number>
}

/**
 * Appends a guard wherever data in range can make a result wrong: at a `within` that is relied on,
 * and at the gap of a comparison. It returns a warning for each such place that gets none.
 * `analysis` is the one that relies on the claims.
 */
export function addGuards(analysed: Analysed, analysis: Ranges): Diagnostic[] {
  const { circuit, dropped } = analysed
  const needed = ancestry(
    circuit.nodes,
    handedOver(circuit).filter((index) => !dropped.has(index)),
  )
  const isLoaded: boolean[] = []
  const warnings = new Map<number, Diagnostic>()
  for (const [index, node] of [...circuit.nodes].entries()) {
    isLoaded.push(node.kind === 'load' || node.operands.some((operand) => isLoaded[operand]))
    if (!needed.has(index)) continue
    const problems = [guardGap(analysed, index, node), guardClaim(analysed, index, node, analysis)]
    // Nothing can be promised of a loaded value, and generated code says so.
    for (const problem of isLoaded[index] ? [] : problems)
      if (problem) warnings.set(problem.span.start, problem)
  }
  return [...warnings.values()]
}

const NO_CODE = 'A run judges the data at hand, but there is no code for other data.'

function guardGap(analysed: Analysed, index: number, node: Node): Diagnostic | null {
  const { approximations, settings } = analysed
  const { gap, watch, step } = approximations.get(index) ?? {}
  if (node.kind !== 'approximate' || !gap) return null
  if (!watch) {
    const message = `This ${functionLabel(node)} is wrong inside its gap, and ${parametersOf(settings)} room for a guard that would tell. ${NO_CODE} Ask for less precision, or compute it on a client line.`
    return warning('unguarded', node.span, message)
  }
  const builder = undecidedBuilder(analysed, node, gap, watch)
  const watched = step
    ? builder.add(
        { kind: 'approximate', fn: 'greater' },
        node.operands,
        { low: 0, high: 1 },
        node.shape,
      )
    : index
  if (step) approximations.set(watched, step)
  guardStep(builder, watched, node.fn === 'sign', watch, lengthOf(node.shape))
  return null
}

function guardClaim(
  analysed: Analysed,
  index: number,
  node: Node,
  analysis: Ranges,
): Diagnostic | null {
  const { settings } = analysed
  const { claim } = node
  const unclaimed = analysis.withoutClaim(index)
  if (!claim || !unclaimed) return null
  const mayGuard =
    settings.assurance !== 'none' && node.holds === 'ciphertext' && node.reading === 'slots'
  if (mayGuard && settings.scheme === 'ckks') guardRealClaim(analysed, index, claim)
  else if (mayGuard && settings.plain === null && canGuardIntegers(claim, unclaimed))
    guardIntegerClaim(analysed, index, claim, unclaimed)
  else {
    const message = `Data that breaks this within gives wrong results, and ${parametersOf(settings)} room for a guard that would tell. ${NO_CODE} Narrow the ranges of the data instead, or check the value on a client line with "in LOW..HIGH".`
    return warning('unguarded', claim.span, message)
  }
  return null
}

function parametersOf({ degree, coeff, primes, plain, scaleBits }: Settings): string {
  const isWritten = [degree, coeff, primes, plain, scaleBits].some((setting) => setting !== null)
  return isWritten ? 'the written parameters leave no' : 'no secure parameters have'
}
