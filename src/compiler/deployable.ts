// Generated code takes any data in range, with no plain result beside it to compare. Where the
// parameters hold only part of the declared ranges, its ranges are that part.
import { fitsSigned } from '../analysis/circuit-oracle.ts'
import { isBounded } from '../math/interval.ts'
import { handedOver } from '../model/circuit.ts'
import { error, isError, type Diagnostic, type Span } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { primesAtLevel } from '../model/parameters.ts'
import { compile, type Compiled, type Planned } from './compile.ts'
import { isShownSigned } from './outputs.ts'
import type { Value } from './plan-builder.ts'

// Enough to narrow a range of 64 bits to nothing.
const MOST_STEPS = 700

/** Where some data in range would give a wrong result; null if none would. */
function riskIn({ schedule, prepared, truth, settings }: Planned): Span | null {
  const { circuit, ranges, precision } = prepared
  const { parameters } = schedule
  const { plainModulus } = parameters
  // Nothing is known of a loaded value, and the code says so.
  if (circuit.nodes.some(({ kind }) => kind === 'load')) return null
  if (plainModulus === null) {
    const outgrows = ({ holds, level, magnitude, noise, scale }: Value): boolean =>
      holds === 'ciphertext' &&
      !(
        2 * (magnitude + noise) * scale <
        Number(primesAtLevel(parameters, level).reduce((a, b) => a * b))
      )
    const first = schedule.values.find(outgrows)
    if (first) return schedule.steps[first.step].span
    return precision.promised && schedule.precision.bits < 0 ? schedule.precision.span : null
  }
  const fits = (node: number): boolean =>
    isBounded(ranges[node]) &&
    (isShownSigned(schedule, truth, node)
      ? fitsSigned(ranges[node], plainModulus)
      : ranges[node].low >= 0 && ranges[node].high < plainModulus)
  const wrapping = settings.wrap ? undefined : handedOver(circuit).find((node) => !fits(node))
  return wrapping === undefined ? null : circuit.nodes[wrapping].span
}

const isSafe = (compiled: Compiled): compiled is Planned =>
  !!compiled.plan && !compiled.diagnostics.some(isError) && !riskIn(compiled)

export interface Deployable {
  compiled: Planned
  /** By input: why it takes less than its declared range. */
  notes: Map<number, string>
}

/** A plan that is right for all the data that it takes, or why there is none. */
export function deployable(
  text: string,
  reader: FileReader,
  publicKeyOnly = false,
): Deployable | Diagnostic | undefined {
  const whole = compile(text, reader, { publicKeyOnly })
  const fault = whole.diagnostics.find((one) => isError(one) || one.code === 'unguarded')
  if (fault || !whole.plan) return fault && { ...fault, severity: 'error' }
  const risk = riskIn(whole)
  if (!risk) return { compiled: whole, notes: new Map() }

  const shrunk = (shrinkBy: number): Compiled => compile(text, reader, { publicKeyOnly, shrinkBy })
  const narrowest = shrunk(MOST_STEPS)
  if (!isSafe(narrowest)) {
    const message =
      'These parameters may not hold this value for other data of the same size, and generated code could not tell. Leave them to be chosen, or write larger ones.'
    return error('unguarded', risk, message)
  }
  let best = narrowest
  for (let [failing, passing] = [0, MOST_STEPS]; passing - failing > 1;) {
    const middle = Math.floor((failing + passing) / 2)
    const found = shrunk(middle)
    if (isSafe(found)) [passing, best] = [middle, found]
    else failing = middle
  }
  const notes = best.plan.inputs.flatMap(({ range }, index): [number, string][] => {
    const { low, high } = whole.plan.inputs[index].range
    const isSame = range.low === low && range.high === high
    return isSame ? [] : [[index, `, since the parameters cannot hold all of ${low}..${high}`]]
  })
  return { compiled: best, notes: new Map(notes) }
}
