import { compile, type Compiled, type Planned } from '../compiler/compile.ts'
import { holds } from '../compiler/trial.ts'
import { sizesOfNodes } from '../diagnosis/sizes.ts'
import { findSetting, setSetting } from '../language/edits.ts'
import type { SettingName } from '../language/syntax.ts'
import { bitLength } from '../math/modular.ts'
import { isError, type Code, type Diagnostic, type Fix } from '../model/diagnostic.ts'
import { plural } from '../model/figures.ts'
import type { FileReader } from '../model/files.ts'
import { batchingPrime, createPrimes } from '../model/moduli.ts'
import { coeffBits, DEGREES, parametersKey, type Parameters } from '../model/parameters.ts'
import type { Failure } from '../model/results.ts'
import { computesTheSame } from './meaning.ts'

type Sizing = 'degree' | 'coeff' | 'primes' | 'plain' | 'scale'

/** The problems that other parameters can cure. */
export const PARAMETER_CODES: readonly Code[] = [
  'invalid-parameters',
  'insecure-parameters',
  'batching-unavailable',
  'keyswitching-unavailable',
  'scale-out-of-bounds',
  'chain-exhausted',
  'noise-exhausted',
  'overflow',
  'precision-lost',
  'too-deep',
]

/** The lines that give exactly these parameters; null for those that must be absent. */
export function pinnedSettings(parameters: Parameters): Record<Sizing, string | null> {
  const { degree, primes, plainModulus, scaleBits } = parameters
  const sizes = coeffBits(parameters)
  const bySize = String(createPrimes(degree, sizes)) === String(primes)
  const plainBits = bitLength(plainModulus ?? 0n)
  return {
    degree: String(degree),
    coeff: bySize ? `[${sizes.join(', ')}]` : null,
    primes: bySize ? null : `[${primes.join(', ')}]`,
    plain:
      plainModulus &&
      (batchingPrime(degree, plainBits) === plainModulus
        ? `${plainBits} bits`
        : String(plainModulus)),
    scale: scaleBits === null ? null : `${scaleBits} bits`,
  } as Record<Sizing, string | null>
}

interface Candidate {
  compiled: Planned
  fix: Fix
  /** Whether it is expected to reach the full precision. */
  precise: boolean
}

// Which settings each attempt leaves to the compiler, least change first.
const FREEDOMS: Sizing[][] = [
  ['plain'],
  ['scale'],
  ['degree'],
  ['degree', 'coeff', 'primes'],
  ['degree', 'coeff', 'primes', 'plain', 'scale'],
]

const UNSIZED: [SettingName, string | null][] = [
  ['security', 'none'],
  ['coeff', null],
  ['primes', null],
  ['plain', null],
  ['scale', null],
]

// With fewer bits than this, a result is near to being wrong by any standard.
const LEAST_USEFUL_BITS = 6
const SPARE_BITS = 4

/** The bits after the point that leave that many to the smallest output of this data. */
function usefulBits(compiled: Compiled): number {
  if (!compiled.plan) return LEAST_USEFUL_BITS
  const { circuit } = compiled.prepared
  const sizes = sizesOfNodes(circuit, compiled.truth)
  const smallest = Math.min(1, ...circuit.outputs.map(({ node }) => sizes[node]))
  return LEAST_USEFUL_BITS + Math.ceil(-Math.log2(smallest))
}

const LARGEST_DEGREE = Math.max(...DEGREES)

const rewrite = (text: string, lines: [SettingName, string | null][]): string =>
  lines.reduce((edited, [name, value]) => setSetting(edited, name, value), text)

/**
 * `cheapest` is for fitting. `mend` never goes below the written degree, and among sets of one degree
 * takes the least change; `secure` keeps the primes if any degree allows them.
 */
export type Aim = 'cheapest' | 'mend' | 'secure'

/** Finds parameters that hold a program, by letting the compiler choose some of the written ones. */
class Refit {
  obstacle = 'No secure parameters are sure to hold this program.'
  private readonly original: Compiled
  /** The original, or if its parameters are refused, the same under any of its degree. */
  private readonly meant: Compiled
  private readonly reader: FileReader
  /** The text, with what must not change made explicit. */
  private readonly text: string
  private readonly keepsPlain: boolean

  private readonly aim: Aim

  constructor(original: Compiled, reader: FileReader, aim: Aim) {
    this.aim = aim
    this.original = original
    this.meant = original.plan ? original : compile(rewrite(original.program.text, UNSIZED), reader)
    this.reader = reader
    // Under `wrap` the modulus is part of what is computed.
    const modulus = original.settings?.wrap ? original.plan?.parameters.plainModulus : null
    this.keepsPlain = !!modulus
    if (modulus)
      this.obstacle = `Under wrap the plain modulus ${modulus} is part of what is computed, and no secure parameters hold the program with it.`
    this.text = modulus
      ? setSetting(original.program.text, 'plain', String(modulus))
      : original.program.text
  }

  private cost({ compiled }: Candidate): number {
    const { degree, primes } = compiled.plan.parameters
    return degree * 100 + (this.aim === 'cheapest' ? primes.length : 0)
  }

  best(): Candidate | null {
    for (const forThisData of [false, true]) {
      const candidates: Candidate[] = []
      const tried = new Set([this.text])
      for (const freed of FREEDOMS) {
        const free = freed.filter((name) => !(name === 'plain' && this.keepsPlain))
        const opened = rewrite(
          this.text,
          free.map((name) => [name, null]),
        )
        if (tried.has(opened)) continue
        tried.add(opened)
        const candidate = this.attempt(opened, free.includes('degree'), forThisData)
        const keepsDegree =
          this.aim === 'mend' &&
          candidate?.compiled.plan.parameters.degree === this.original.settings?.degree
        if (candidate?.precise && (keepsDegree || this.aim === 'secure')) return candidate
        if (candidate) candidates.push(candidate)
      }
      const margin = ({ compiled }: Candidate): number =>
        Math.min(0, Math.ceil(compiled.schedule.precision.bits))
      const [best] = candidates.sort((a, b) => margin(b) - margin(a) || this.cost(a) - this.cost(b))
      if (best) return best
    }
    return null
  }

  private attempt(opened: string, degreeIsFree: boolean, forThisData: boolean): Candidate | null {
    const { original, reader } = this
    const { settings, prepared } = original
    // Aim for the full precision even where written parameters make it only a figure to report.
    const aiming = settings?.scheme === 'ckks' && settings.precisionBits === null && prepared
    const useful = usefulBits(this.meant)
    const text = aiming
      ? setSetting(
          opened,
          'precision',
          `${Math.max(prepared.precision.bits, useful + SPARE_BITS)} bits`,
        )
      : opened
    // Raw rotations run over all the slots, so they must keep theirs.
    const rotates = prepared?.circuit.dependsOnDegree ? original.plan?.parameters.degree : null
    const least = Math.min(
      LARGEST_DEGREE,
      rotates ?? (this.aim === 'cheapest' ? 0 : (settings?.degree ?? 0)),
    )
    const texts =
      least && degreeIsFree
        ? DEGREES.filter((degree) => degree >= least).map((degree) =>
            setSetting(text, 'degree', String(degree)),
          )
        : [text]

    let nearest: Candidate | null = null
    for (const candidateText of texts) {
      const chosen = compile(candidateText, reader, { forThisData })
      const problem = this.problemIn(chosen)
      if (problem?.code === 'too-deep') this.obstacle = problem.message
      if (chosen.plan && chosen.schedule.capacity.bits < 0) {
        this.obstacle = `With ${plural(chosen.schedule.depth, 'product')} in a row, no secure parameters up to degree ${LARGEST_DEGREE} are sure to hold this program.`
        continue
      }
      if (problem || !chosen.plan) continue
      // Other parameters of the compiler's own choice would have to concede as much.
      const { concession } = chosen.prepared.precision
      if (
        concession > 0 &&
        concession >= (prepared?.precision.concession || Infinity) &&
        original.plan &&
        holds(original.schedule)
      )
        continue
      // Until its other mistakes are mended, nothing can be said of a program's precision.
      const imprecise = chosen.schedule.precision.bits < useful - chosen.prepared.precision.bits
      if (imprecise && !chosen.diagnostics.some(isError)) continue
      const candidate = this.pinned(chosen)
      if (candidate?.precise) return candidate
      nearest ??= candidate
    }
    return nearest
  }

  /** An error that parameters should have cured, or that these ones brought in. */
  private problemIn({ diagnostics, plan }: Compiled): Diagnostic | undefined {
    const count = (list: Diagnostic[], code: Code): number =>
      list.filter((it) => it.code === code && isError(it)).length
    // An error hides those in the steps after it, so only one that was not hidden can be called new.
    const hidden = !this.original.plan || this.original.states.includes(null)
    return diagnostics.find(
      (it) =>
        isError(it) &&
        (PARAMETER_CODES.includes(it.code) ||
          it.code === 'limit' ||
          (it.code === 'out-of-range' && plan?.steps[it.step ?? -1]?.data) ||
          (!hidden && count(diagnostics, it.code) > count(this.original.diagnostics, it.code))),
    )
  }

  /** Writes the chosen values over the settings that were written, and all of them beside primes. */
  private pinned(chosen: Planned): Candidate | null {
    const { original, reader } = this
    const written = (name: SettingName): boolean =>
      findSetting(original.program, name) !== undefined
    const pinsAll = written('coeff') || written('primes')
    const stays = (name: Sizing): boolean =>
      findSetting(chosen.program, name) !== undefined && name !== 'degree'
    const keepsPrimes = stays('coeff') || stays('primes')
    const lines = (
      Object.entries(pinnedSettings(chosen.plan.parameters)) as [Sizing, string | null][]
    )
      .filter(
        ([name]) =>
          (pinsAll || written(name)) && !stays(name) && !(keepsPrimes && /coeff|primes/.test(name)),
      )
      .filter(([name, value]) => name !== 'degree' || value !== String(original.settings?.degree))
    const program = rewrite(this.text, lines)
    const compiled = compile(program, reader)
    if (!compiled.plan || this.problemIn(compiled)) return null
    if (!computesTheSame(this.meant, compiled)) {
      this.obstacle =
        'A larger degree would hold it, but would change which slots the raw rotations bring together.'
      return null
    }
    const changes = lines.filter(
      ([name, value]) =>
        value !== null && setSetting(original.program.text, name, value) !== original.program.text,
    )
    const words = changes.map(([name, value]) =>
      name === 'primes'
        ? `${chosen.plan.parameters.primes.length} exact primes`
        : `${name} ${value}`,
    )
    const title = words.length > 0 ? `Use ${words.join(', ')}` : 'Remove the setting'
    return {
      compiled,
      fix: { title, program },
      precise:
        holds(chosen.schedule) &&
        chosen.schedule.precision.bits >= 0 &&
        chosen.prepared.precision.concession === 0,
    }
  }
}

function tiedToFiles({ settings, prepared }: Compiled): boolean {
  const loadsKeys = settings?.keySets.some(({ files }) => Object.keys(files).length > 0)
  return !!(
    settings?.parametersFile ??
    (loadsKeys || prepared?.circuit.nodes.some(({ kind }) => kind === 'load'))
  )
}

/** The cheapest secure parameters that hold the program, as an edit; or what stands in the way. */
export function fitParameters(
  compiled: Compiled,
  reader: FileReader,
  aim: Aim = 'cheapest',
): Fix | Failure {
  if (!compiled.settings) return { failure: 'Mend the settings first.' }
  if (tiedToFiles(compiled))
    return {
      failure:
        'The loaded files work only with these parameters, so they would have to be made again with others.',
    }
  const refit = new Refit(compiled, reader, aim)
  const best = refit.best()
  if (!best) return { failure: refit.obstacle }
  const same =
    compiled.plan &&
    parametersKey(best.compiled.plan.parameters) === parametersKey(compiled.plan.parameters)
  const unchanged =
    same && best.compiled.plan.parameters.scaleBits === compiled.plan.parameters.scaleBits
  return unchanged
    ? { failure: 'These are already the cheapest parameters that can be expected to hold it.' }
    : best.fix
}
