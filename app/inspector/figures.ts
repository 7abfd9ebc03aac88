import { formatScalar, type Scalar } from '../../src/math/scalar.ts'
import { formatBytes, formatScale, plural } from '../../src/model/figures.ts'
import { lengthOf, type Shape } from '../../src/model/values.ts'
import type { Analysis, RunResult, StepTrace } from '../../src/session/protocol.ts'
import { hasScale } from '../parameters/scheme.ts'
import type { TermName } from '../ui/glossary.ts'

export interface Figure {
  term: TermName
  value: string
  /** The value with just enough of its name to stand alone. */
  brief: string
}

export const traceOf = (report: Analysis | RunResult, step: number): StepTrace | null =>
  'trace' in report ? (report.trace[step] ?? null) : null

/** Rounded down, so that it never promises a bit too many. */
export const formatBits = (bits: number): string =>
  bits === Infinity ? 'exact' : plural(bits > 0 ? Math.floor(bits) : 0, 'bit')

const formatMs = (ms: number): string =>
  ms < 0.1 ? '<0.1 ms' : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`

/** A step's figures, the most telling first: measured where it ran, else predicted. */
export function figuresOf(report: Analysis | RunResult, step: number, ms?: number): Figure[] {
  const { result, state: predicted } = report.steps[step]
  const trace = traceOf(report, step)
  const state = trace?.state ?? predicted
  const figures: Figure[] = []
  const put = (term: TermName, value: string, brief = value): void =>
    void figures.push({ term, value, brief })

  if (trace && trace.noiseBudget !== null) put('noise budget', formatBits(trace.noiseBudget))
  if (trace && trace.precisionBits !== null) put('precision', formatBits(trace.precisionBits))
  if (state && result !== 'clear') {
    if (state.level !== null) put('level', String(state.level), `level ${state.level}`)
    if (result === 'ciphertext') put('size', String(state.size), `size ${state.size}`)
    if (hasScale(report.parameters?.scheme)) {
      const bits = Math.log2(state.scale)
      const brief = Number.isInteger(bits) ? `2^${bits}` : `≈2^${Math.round(bits)}`
      put('scale', formatScale(state.scale), brief)
    }
  }
  if (report.paillier) {
    const { capacityBits, steps } = report.paillier
    const { mostBits, fractionBits } = steps[step]
    if (mostBits !== null) put('room', `takes ${mostBits} of ${capacityBits} bits`)
    if (fractionBits > 0)
      put('fraction', plural(fractionBits, 'bit'), `${fractionBits} after the point`)
  }
  if (trace?.status === 'done') {
    if (trace.bytes !== null) put('bytes', formatBytes(trace.bytes))
    put('time', formatMs(ms ?? trace.ms))
  }
  return figures
}

/** Such as "[1, 2, 3, …]". */
export function previewOf(values: readonly Scalar[], shape: Shape, count: number): string {
  const shown = values.slice(0, Math.min(count, lengthOf(shape))).map((x) => formatScalar(x, 6))
  if (shape.length === 0) return shown.join()
  return `[${[...shown, ...(lengthOf(shape) > shown.length ? ['…'] : [])].join(', ')}]`
}

/** A small whole number as it is; else two digits, which is all that an error deserves. */
export function formatError(error: number): string {
  if ((Number.isInteger(error) && error < 1e6) || !Number.isFinite(error)) return String(error)
  return error < 0.01 || error >= 100
    ? error.toExponential(1)
    : String(Number(error.toPrecision(2)))
}
