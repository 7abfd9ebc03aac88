import { findSetting, setSetting, textOf } from '../language/edits.ts'
import { parse } from '../language/parser.ts'
import type { SettingName } from '../language/syntax.ts'
import { isError } from '../model/diagnostic.ts'
import { ciphertextBytes, MODULUS_SIZES, securityBits } from '../model/paillier.ts'
import { SCHEMES, type KeyParameters, type Parameters } from '../model/parameters.ts'
import type { Analysis, RunOptions, RunResult, Source } from '../model/results.ts'

export const COMPARED = [...SCHEMES, 'paillier'] as const
export type Compared = (typeof COMPARED)[number]

export const schemeLabel = (scheme: Compared): string =>
  scheme === 'paillier' ? 'Paillier' : scheme.toUpperCase()

/** A session, in this thread or in a worker. */
export interface Runner {
  analyze(source: Source): Analysis | Promise<Analysis>
  run(source: Source, options: RunOptions): Promise<RunResult>
}

export interface Costs {
  scheme: Compared
  program: string
  parameters: Parameters | Extract<KeyParameters, { scheme: 'paillier' }>
  securityBits: number
  /** Encrypting, computing and decrypting once. */
  ms: number
  keysMs: number
  /** The keys that a server needs. */
  keyBytes: number
  /** The inputs and the outputs, uncompressed. */
  ciphertextBytes: number
  /** Null where nothing was compared. */
  maxError: number | null
  /** It would take too long, so `ms` is scaled up from a small run and no result was seen. */
  extrapolated: boolean
}

interface Unable {
  scheme: Compared
  line: number
  reason: string
}

export type Outcome = Costs | Unable

export const isAble = (outcome: Outcome): outcome is Costs => 'ms' in outcome

/** A run this short is repeated, since the first of its kind also warms the code up. */
const WARM_UP_MS = 1000
const LONGEST_PAILLIER_MS = 20_000

const SIZES: SettingName[] = ['degree', 'coeff', 'primes', 'plain', 'scale', 'modulus']

export const requestMs = ({ ms }: RunResult): number => ms.encrypt + ms.evaluate + ms.decrypt

/** The program under another scheme, with parameters chosen anew and no less secure. */
function programUnder(text: string, current: Analysis, scheme: Compared): string | Unable {
  if (scheme === (current.paillier ? 'paillier' : current.parameters?.scheme)) return text
  const program = parse(text)
  const [wrap, written] = [findSetting(program, 'wrap'), findSetting(program, 'security')]
  if (wrap && (scheme === 'ckks' || scheme === 'paillier')) {
    return {
      scheme,
      line: wrap.span.line,
      reason: 'The program computes modulo the plain modulus, which only BFV and BGV have.',
    }
  }
  let moved = SIZES.filter((name) => !(wrap && name === 'plain')).reduce(
    (so, name) => setSetting(so, name, null),
    text,
  )
  moved = setSetting(moved, 'scheme', scheme)
  const security =
    Number(written && textOf(text, written.value.span)) || (current.paillier?.securityBits ?? 0)
  if (security <= 128) return moved
  if (scheme !== 'paillier') return setSetting(moved, 'security', String(security))
  const bits = MODULUS_SIZES.find((size) => securityBits(size) >= security)
  if (bits) return setSetting(moved, 'modulus', `${bits} bits`)
  return {
    scheme,
    line: written!.span.line,
    reason: `No modulus of up to ${MODULUS_SIZES.at(-1)} bits gives ${security}-bit security.`,
  }
}

export function trafficOf(report: Analysis | RunResult, outputSteps: number[]): number {
  const { steps, paillier } = report
  const inputs = steps.flatMap(({ op, result }, step) =>
    result === 'ciphertext' && /^(encrypt|load)/.test(op) ? step : [],
  )
  const bytesOf = (step: number): number => {
    if (paillier)
      return paillier.steps[step].count * ciphertextBytes(paillier.parameters!.modulusBits)
    return (
      ('trace' in report && steps[step].result === 'ciphertext' && report.trace[step].bytes) || 0
    )
  }
  return [...inputs, ...outputSteps].reduce((total, step) => total + bytesOf(step), 0)
}

function factsOf({
  parameters,
  paillier,
  advice,
  keySets,
}: Analysis): Pick<Costs, 'parameters' | 'securityBits' | 'keyBytes'> {
  if (paillier) {
    const own = paillier.parameters!
    return {
      parameters: own,
      securityBits: paillier.securityBits,
      keyBytes: Math.ceil(own.modulusBits / 8),
    }
  }
  const { relinKeys, galoisKeys } = advice!.bytes
  const keyBytes = keySets.reduce(
    (total, { used, galoisSteps }) =>
      total + (used.includes('relinKeys') ? relinKeys : 0) + galoisSteps.length * galoisKeys,
    0,
  )
  return { parameters: parameters!, securityBits: Number(parameters!.security) || 0, keyBytes }
}

/** The result of a warm run, and the time that the first one spent on keys. */
export async function timedRun(runner: Runner, source: Source): Promise<RunResult> {
  const first = await runner.run(source, { fresh: true })
  if (!first.ok || requestMs(first) > WARM_UP_MS) return first
  const second = await runner.run(source, { fresh: true })
  return { ...second, ms: { ...second.ms, keys: first.ms.keys } }
}

/** Scales the estimate for a long Paillier program by how a short one did against its own. */
async function extrapolate(
  runner: Runner,
  { program, files }: Source,
  analysis: Analysis,
): Promise<Costs> {
  const facts = factsOf(analysis)
  const bits = analysis.paillier!.parameters!.modulusBits
  const probe = await timedRun(runner, {
    files,
    program: `scheme paillier\nmodulus ${bits} bits\nsecret x = 1..4\noutput x`,
  })
  const names = new Set(
    parse(program).statements.flatMap((line) =>
      line.kind === 'output' ? line.names.map(({ text }) => text) : [],
    ),
  )
  const outputSteps = [...names].flatMap(
    (name) => analysis.variables.findLast((one) => one.name === name)?.steps ?? [],
  )
  return {
    scheme: 'paillier',
    program,
    ...facts,
    ms: (analysis.estimate.ms * requestMs(probe)) / probe.estimate.ms,
    keysMs: probe.ms.keys,
    ciphertextBytes: trafficOf(analysis, outputSteps),
    maxError: null,
    extrapolated: true,
  }
}

/** Runs the program under one scheme, or says why that scheme cannot hold it. */
export async function tryScheme(
  runner: Runner,
  source: Source,
  scheme: Compared,
): Promise<Outcome> {
  const program = programUnder(source.program, await runner.analyze(source), scheme)
  if (typeof program !== 'string') return program
  const moved = { ...source, program }
  const unable = ({ diagnostics }: Analysis): Unable | null => {
    const fault = diagnostics.find(isError)
    if (!fault) return null
    // Settings come and go above the steps, so a line keeps its distance from the end.
    const [before, after] = [source.program, program].map((text) => text.split(/\r\n?|\n/).length)
    return { scheme, line: Math.max(1, fault.span.line + before - after), reason: fault.message }
  }
  const analysis = await runner.analyze(moved)
  const refusal = unable(analysis)
  if (refusal) return refusal
  if (analysis.paillier && analysis.estimate.ms > LONGEST_PAILLIER_MS)
    return extrapolate(runner, moved, analysis)
  const result = await timedRun(runner, moved)
  const errors = result.outputs.flatMap(({ maxError }) => maxError ?? [])
  return (
    unable(result) ?? {
      scheme,
      program,
      ...factsOf(result),
      ms: requestMs(result),
      keysMs: result.ms.keys,
      ciphertextBytes: trafficOf(
        result,
        result.outputs.flatMap(({ steps }) => steps),
      ),
      maxError: errors.length > 0 ? Math.max(...errors) : null,
      extrapolated: false,
    }
  )
}
