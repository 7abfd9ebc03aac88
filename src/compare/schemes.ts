import { findSetting, setSetting, textOf } from '../language/edits.ts'
import { parse } from '../language/parser.ts'
import { allStatements, type Program, type SettingName } from '../language/syntax.ts'
import { isError } from '../model/diagnostic.ts'
import { isOp, traitsOf } from '../model/operations.ts'
import { ciphertextBytes, MODULUS_SIZES, securityBits } from '../model/paillier.ts'
import type { KeyParameters, Parameters } from '../model/parameters.ts'
import { ALL_SCHEMES, ARITHMETIC } from '../model/schemes.ts'
import type { Analysis, RunOptions, RunResult, Source } from '../model/results.ts'

export const COMPARED = ALL_SCHEMES
export type Compared = (typeof COMPARED)[number]

export const schemeLabel = (scheme: Compared): string => ARITHMETIC[scheme].label

/** A session, in this thread or in a worker. */
export interface Comparer {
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
  if (wrap && ARITHMETIC[scheme].numbers !== 'integers') {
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
    line: written?.span.line ?? 1,
    reason: `No modulus of up to ${MODULUS_SIZES.at(-1)} bits gives ${security}-bit security.`,
  }
}

export function trafficOf(report: Analysis | RunResult, outputSteps: number[]): number {
  const { steps, paillier } = report
  const inputs = steps.flatMap(({ op, result, operands }, step) =>
    result === 'ciphertext' && (operands.length === 0 || (isOp(op) && traitsOf(op).encrypts))
      ? step
      : [],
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
export async function timedRun(runner: Comparer, source: Source): Promise<RunResult> {
  const first = await runner.run(source, { fresh: true })
  if (!first.ok || requestMs(first) > WARM_UP_MS) return first
  const second = await runner.run(source, { fresh: true })
  return { ...second, ms: { ...second.ms, keys: first.ms.keys } }
}

/** Scales the estimate for a long Paillier program by how a short one did against its own. */
async function extrapolate(
  runner: Comparer,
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

/** From a line of the program as it is run to that of the user's own, which has other settings. */
function lineFinder(own: string, moved: string): (line: number) => number {
  const [written, tried] = [own, moved].map((text) => allStatements(parse(text).statements))
  const [writtenSteps, triedSteps] = [written, tried].map((all) =>
    all.filter(({ kind }) => kind !== 'setting'),
  )
  return (line) => {
    const found = tried.findLast(({ span }) => span.line <= line)
    if (!found) return 1
    if (found.kind !== 'setting')
      return writtenSteps[triedSteps.indexOf(found)].span.line + line - found.span.line
    const named = (name: SettingName): number | undefined =>
      written.find((it) => it.kind === 'setting' && it.name === name)?.span.line
    return named(found.name) ?? named('scheme') ?? 1
  }
}

export const hasOutput = ({ statements }: Program): boolean =>
  allStatements(statements).some(({ kind }) => kind === 'output')

/** Runs the program under one scheme, or says why that scheme cannot hold it. */
export async function tryScheme(
  runner: Comparer,
  source: Source,
  scheme: Compared,
): Promise<Outcome> {
  if (!hasOutput(parse(source.program)))
    return { scheme, line: 1, reason: 'The program has no output, so there is nothing to compare.' }
  const program = programUnder(source.program, await runner.analyze(source), scheme)
  if (typeof program !== 'string') return program
  const moved = { ...source, program }
  const ownLine = lineFinder(source.program, program)
  const unable = ({ diagnostics }: Analysis): Unable | null => {
    const fault = diagnostics.find(isError)
    if (!fault) return null
    const reason = fault.message.replaceAll(
      /\b([Ll]ine) (\d+)/g,
      (_, word: string, line: string) => `${word} ${ownLine(Number(line))}`,
    )
    return { scheme, line: ownLine(fault.span.line), reason }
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
