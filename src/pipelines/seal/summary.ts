import { peakBytes, roughMilliseconds } from '../../analysis/cost.ts'
import { functionLabel } from '../../compiler/approximations.ts'
import type { Compiled } from '../../compiler/compile.ts'
import type { Prepared } from '../../compiler/prepare.ts'
import { evaluate } from '../../math/chebyshev.ts'
import { isBounded, width } from '../../math/interval.ts'
import { REAL_FUNCTIONS } from '../../math/real-functions.ts'
import { KEY_KINDS } from '../../model/keys.ts'
import { variablesOf } from '../results.ts'
import { adviceOn, explainChoice } from './advice.ts'
import type { Analysis, ApproximationSummary, Capabilities, Variable } from '../../model/results.ts'

const CAPABILITIES: Capabilities = { keyKinds: KEY_KINDS, sealFiles: true, rawCalls: true }
const PLOT_POINTS = 401

/** What a front end shows of a compiled program. The diagnostics have no fixes yet. */
export function summarize(compiled: Compiled): Analysis {
  const { diagnostics, prepared } = compiled
  const common = {
    diagnostics,
    capabilities: CAPABILITIES,
    variables: variablesIn(compiled),
    rounds: compiled.plan?.rounds ?? 0,
    approximations: prepared ? approximationsOf(prepared) : [],
  }
  if (!compiled.plan) {
    const nothing = { settings: [], explanation: '' }
    return {
      ...common,
      parameters: null,
      chosen: nothing,
      advice: null,
      keySets: [],
      steps: [],
      estimate: { ms: 0, bytes: 0 },
    }
  }
  const { plan, states } = compiled
  return {
    ...common,
    parameters: plan.parameters,
    chosen: explainChoice(compiled),
    advice: adviceOn(plan.parameters),
    keySets: plan.keySets,
    steps: plan.steps.map(({ data: _data, load: _load, decoding: _decoding, ...step }, index) => ({
      ...step,
      state: states[index],
    })),
    estimate: { ms: roughMilliseconds(plan, states), bytes: peakBytes(plan, states) },
  }
}

function variablesIn(compiled: Compiled): Variable[] {
  if (!compiled.prepared) return []
  const { circuit, ranges } = compiled.prepared
  return variablesOf(circuit, (node) => ({
    range: isBounded(ranges[node]) ? ranges[node] : null,
    steps: (compiled.plan && compiled.schedule.parts[node]?.map(({ step }) => step)) ?? [],
  }))
}

function approximationsOf({ circuit, approximations }: Prepared): ApproximationSummary[] {
  const summaries = [...approximations].flatMap(([index, { domain, series, error, gap }]) => {
    const node = circuit.nodes[index]
    if (node.kind !== 'approximate' || node.guard) return []
    const shares = Array.from({ length: PLOT_POINTS }, (_, i) => i / (PLOT_POINTS - 1))
    const x = shares.map((share) => domain.low + share * width(domain))
    const samples = {
      x,
      exact: x.map((at) => REAL_FUNCTIONS[node.fn](node.fn === 'sqrt' ? Math.max(0, at) : at, 0)),
      approximate: shares.map((share) => evaluate(series, 2 * share - 1)),
    }
    const degree = Math.max(
      0,
      series.findLastIndex((coefficient) => coefficient !== 0),
    )
    return [
      {
        index,
        summary: {
          line: node.span.line,
          name: functionLabel(node),
          ...domain,
          degree,
          error,
          gap,
          samples,
        },
      },
    ]
  })
  return summaries.sort((a, b) => a.index - b.index).map(({ summary }) => summary)
}
