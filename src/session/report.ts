import { isComplex, type Complex, type Scalar } from '../math/scalar.ts'
import type { Code, Fix } from '../model/diagnostic.ts'
import { coeffBits, type Parameters, type Scheme, type Security } from '../model/parameters.ts'
import { type Nested, nest, type Shape } from '../model/values.ts'
import type { Phase, RunResult, StepOutline, Verdict } from './protocol.ts'

/** An integer beyond 2^53 is a decimal string. */
type ReportNumber = number | string | Complex
export type ReportValues = Nested<ReportNumber>

export interface ReportParameters {
  scheme: Scheme
  security: Security
  degree: number
  coeffBits: number[]
  primes: string[]
  plainModulus: string | null
  scaleBits: number | null
}

interface ReportPaillier extends Omit<ReportParameters, 'scheme' | 'security' | 'degree'> {
  scheme: 'paillier'
  security: number
  degree: null
  modulusBits: number
}

/** The result of a run as JSON. Fields may be added in later versions; none is changed. */
export interface Report {
  version: 1
  ok: boolean
  /** `chosen` names the settings that were chosen rather than written. */
  parameters: ((ReportParameters | ReportPaillier) & { chosen: string[] }) | null
  galoisSteps: number[]
  /** The trips beyond one request and its answer. */
  rounds: number
  steps: {
    line: number
    op: StepOutline['op']
    name: string | null
    level: number | null
    size: number | null
    noiseBudget: number | null
    scaleBits: number | null
    precisionBits: number | null
    bytes: number | null
    ms: number
    verdict: Verdict
  }[]
  outputs: Record<
    string,
    {
      values: ReportValues | null
      expected: ReportValues | null
      maxError: number | null
      verdict: Verdict
      note: string | null
    }
  >
  diagnostics: {
    code: Code
    severity: 'error' | 'warning'
    line: number
    message: string
    sealMessage: string | null
    fix: Fix | null
    otherFix?: Fix
  }[]
  ms: Record<Phase, number>
}

function reportNumber(x: Scalar, asComplex: boolean): ReportNumber {
  if (typeof x === 'bigint') return Number.isSafeInteger(Number(x)) ? Number(x) : String(x)
  return asComplex && !isComplex(x) ? { re: x, im: 0 } : x
}

const reportFix = ({ title, program, client, cost }: Fix): Fix => ({
  title,
  program,
  ...(client && { client }),
  ...(cost && { cost }),
})

const rounded = (ms: number): number => Math.round(ms * 1000) / 1000

export function reportValues(
  values: readonly Scalar[],
  shape: Shape,
  asComplex: boolean,
): ReportValues {
  return nest(
    values.map((x) => reportNumber(x, asComplex)),
    shape,
  )
}

export function reportParameters(parameters: Parameters): ReportParameters {
  const { scheme, security, degree, primes, plainModulus, scaleBits } = parameters
  const plain = plainModulus === null ? null : String(plainModulus)
  return {
    scheme,
    security,
    degree,
    coeffBits: coeffBits(parameters),
    primes: primes.map(String),
    plainModulus: plain,
    scaleBits,
  }
}

function paillierParameters({ paillier }: RunResult): Report['parameters'] {
  if (!paillier?.parameters) return null
  const ofSeal = { degree: null, coeffBits: [], primes: [], plainModulus: null, scaleBits: null }
  return { ...paillier.parameters, security: paillier.securityBits, ...ofSeal, chosen: [] }
}

export function toReport(result: RunResult): Report {
  const { parameters } = result
  const outputs = result.outputs.map(
    ({ name, shape, values, expected, maxError, verdict, note }) => {
      const asComplex = [values, expected].some((list) => list?.some(isComplex))
      const shaped = (list: Scalar[] | null): ReportValues | null =>
        list && reportValues(list, shape, asComplex)
      return [
        name,
        { values: shaped(values), expected: shaped(expected), maxError, verdict, note },
      ] as const
    },
  )
  const steps = result.steps.flatMap(({ op, span, name, result: kind }, index) => {
    const { status, state, noiseBudget, precisionBits, bytes, ms, verdict } = result.trace[index]
    if (op === 'load' || status !== 'done' || !(state ?? result.paillier)) return []
    const scaleBits =
      state && parameters?.scheme === 'ckks' && kind !== 'clear' ? Math.log2(state.scale) : null
    const size = kind === 'clear' ? null : (state?.size ?? null)
    return [
      {
        line: span.line,
        op,
        name: name ?? null,
        level: state?.level ?? null,
        size,
        noiseBudget,
        scaleBits,
        precisionBits,
        bytes,
        ms: rounded(ms),
        verdict,
      },
    ]
  })
  return {
    version: 1,
    ok: result.ok,
    parameters: parameters
      ? { ...reportParameters(parameters), chosen: result.chosen.settings }
      : paillierParameters(result),
    galoisSteps: [...new Set(result.keySets.flatMap(({ galoisSteps }) => galoisSteps))],
    rounds: result.rounds,
    steps,
    outputs: Object.fromEntries(outputs),
    diagnostics: result.diagnostics.map(
      ({ code, severity, span, message, sealMessage, fix, otherFix }) => ({
        code,
        severity,
        line: span.line,
        message,
        sealMessage: sealMessage ?? null,
        fix: fix ? reportFix(fix) : null,
        ...(otherFix && { otherFix: reportFix(otherFix) }),
      }),
    ),
    ms: Object.fromEntries(
      Object.entries(result.ms).map(([phase, ms]) => [phase, rounded(ms)]),
    ) as Report['ms'],
  }
}
