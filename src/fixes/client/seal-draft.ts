import { evaluateCircuit, type Truth } from '../../analysis/circuit-oracle.ts'
import { roughMilliseconds } from '../../analysis/cost.ts'
import type { Compiled } from '../../compiler/compile.ts'
import type { Prepared } from '../../compiler/prepare.ts'
import { ofValues, width } from '../../math/interval.ts'
import { plural } from '../../model/figures.ts'
import { DEGREES } from '../../model/parameters.ts'
import { describeRounds, type Draft } from './draft.ts'

function ownDepth({ circuit, approximations, ranges }: Prepared, index: number): number {
  const node = circuit.nodes[index]
  const ofDegree = (degree: number): number => Math.ceil(Math.log2(Math.max(1, degree)))
  if (node.holds === 'data') return 0
  if (node.kind === 'approximate')
    return 1 + ofDegree(approximations.get(index)?.series.length ?? 1)
  if (node.kind === 'compare') return ofDegree(width(ranges[node.operands[0]]))
  if (node.kind === 'polynomial') return ofDegree(node.coefficients.length)
  if (node.kind === 'power') return ofDegree(node.exponent)
  return Number(['multiply', 'contract', 'convolve'].includes(node.kind))
}

function costOf(compiled: Compiled): string | null {
  if (!compiled.plan) return null
  const { parameters, rounds } = compiled.plan
  const seconds = Number(
    (Math.max(1, roughMilliseconds(compiled.plan, compiled.states)) / 1000).toPrecision(1),
  )
  return `degree ${parameters.degree}, ${plural(parameters.primes.length, 'prime')}, ${describeRounds(rounds)}, about ${seconds} s`
}

export function sealDraft(compiled: Compiled): Draft | null {
  const { program, diagnostics, prepared } = compiled
  // Under `wrap` the server computes modulo the plain modulus, and the client would not.
  if (!prepared || prepared.settings.wrap) return null
  const { scheme } = prepared.settings
  let truth: Truth | undefined = compiled.plan ? compiled.truth : undefined
  return {
    program,
    diagnostics,
    circuit: prepared.lowered.circuit,
    depthOf: (node) => ownDepth(prepared, node),
    rangeOf: (node) => prepared.ranges[node],
    extentOf(node) {
      const anyParameters = {
        scheme,
        degree: Math.max(...DEGREES),
        plainModulus: scheme === 'ckks' ? null : 3n,
      }
      truth ??= evaluateCircuit(prepared.circuit, anyParameters)
      const [values, extremes] = [truth.clear.get(node), truth.extremes[node]]
      if (values) return ofValues(values)
      return extremes && { low: Number(extremes.low), high: Number(extremes.high) }
    },
    cost: () => costOf(compiled),
  }
}
