// The parts of an analysis and of a run that all schemes have in common.
import type { Circuit } from '../model/circuit.ts'
import { isError, type Diagnostic } from '../model/diagnostic.ts'
import type { Analysis, Failure, Phase, RunResult, StepTrace, Variable } from '../model/results.ts'
import type { Range } from '../model/values.ts'

const PREVIEW_LENGTH = 16
const MOST_GROUPS = 100

export const NOT_RUN: StepTrace = {
  status: 'skipped',
  state: null,
  verdict: 'unchecked',
  noiseBudget: null,
  precisionBits: null,
  bytes: null,
  ms: 0,
  preview: null,
}

export const NO_TIME: Readonly<Record<Phase, number>> = {
  compile: 0,
  context: 0,
  keys: 0,
  encrypt: 0,
  evaluate: 0,
  decrypt: 0,
}

/** What was found replaces what the analysis foresaw. Without a trace, nothing ran. */
export function runResult(analysis: Analysis, found: Partial<RunResult> = {}): RunResult {
  const { diagnostics = analysis.diagnostics, trace } = found
  return {
    ...analysis,
    ok: !!trace && !diagnostics.some(isError),
    trace: analysis.steps.map(() => NOT_RUN),
    outputs: [],
    ms: NO_TIME,
    heapBytes: 0,
    ...found,
  }
}

export function firstError(diagnostics: readonly Diagnostic[]): Failure {
  const first = diagnostics.find(isError)
  return { failure: first ? `Line ${first.span.line}: ${first.message}` : 'There is no program.' }
}

/** `planned` gives what a scheme's compiler made of a node. */
export function variablesOf(
  circuit: Circuit,
  planned: (node: number) => { range: Range | null; steps: number[] },
): Variable[] {
  return circuit.bindings.map(({ name, span, node: index, data, rangeInferred, texts }) => {
    const node = index === null ? null : circuit.nodes[index]
    const { range = null, steps = [] } = index === null ? {} : planned(index)
    const distinct = new Set(texts)
    return {
      name,
      line: span.line,
      kind: node?.holds === 'ciphertext' || node?.holds === 'plaintext' ? node.holds : 'clear',
      shape: (node ?? data)?.shape ?? [],
      range: texts ? null : data?.input === undefined ? range : circuit.inputs[data.input].range,
      rangeInferred,
      keySet: node?.holds === 'ciphertext' ? node.keySet : null,
      steps,
      preview: data && !texts ? Array.from(data.values.slice(0, PREVIEW_LENGTH)) : null,
      ...(texts && { texts: texts.slice(0, PREVIEW_LENGTH) }),
      ...(distinct.size > 0 && distinct.size <= MOST_GROUPS && { distinct: [...distinct].sort() }),
      ...(node?.encoding && { encoding: node.encoding }),
    }
  })
}
