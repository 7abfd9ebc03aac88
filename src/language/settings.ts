import { asInteger, negate, realPart, type Scalar } from '../math/scalar.ts'
import {
  attempt,
  error,
  Refusal,
  refuse,
  START,
  warning,
  type Diagnostic,
  type Span,
} from '../model/diagnostic.ts'
import type { FileProblem, FileReader, LoadedParameters } from '../model/files.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import { defaultPrimes } from '../model/moduli.ts'
import { coeffBits, describeParameters, SCHEMES } from '../model/parameters.ts'
import type { KeySetSettings, Settings } from '../model/settings.ts'
import { bitLength } from '../math/modular.ts'
import { nearest } from './spelling.ts'
import {
  allStatements,
  SETTINGS,
  type Expression,
  type Name,
  type Program,
  type StatementOf,
} from './syntax.ts'

type Line = StatementOf<'setting'>
type Draft = WrittenSettings & Partial<Pick<Settings, 'scheme'>>

/** What the setting lines say, whatever the scheme. */
export interface WrittenSettings extends Omit<Settings, 'scheme'> {
  modulusBits: number | null
  written: ReadonlyMap<string, Span>
}

export function namesPaillier({ statements }: Program): boolean {
  const line = statements.find(
    (one): one is Line => one.kind === 'setting' && one.name === 'scheme',
  )
  return line?.value.kind === 'name' && line.value.name.toLowerCase() === 'paillier'
}

/** The files of all lines that load parameters, a key or a value. */
export function filesLoadedBy({ statements }: Program): string[] {
  return allStatements(statements).flatMap((line) =>
    line.kind === 'setting' || line.kind === 'data' ? (loadedName(line.value) ?? []) : [],
  )
}

const checker =
  (diagnostics: Diagnostic[]) =>
  (read: () => void): void => {
    const outcome = attempt(read)
    if (outcome instanceof Refusal) diagnostics.push(outcome.diagnostic)
  }

export function readWrittenSettings(program: Program): {
  settings: Draft
  diagnostics: Diagnostic[]
} {
  const spans = new Map<string, Span>()
  const spanOf = (name: string): Span =>
    spans.get(name) ?? spans.get('parameters') ?? spans.get('scheme') ?? START
  const draft: Draft = {
    security: 128,
    degree: null,
    coeff: null,
    primes: null,
    plain: null,
    scaleBits: null,
    precisionBits: null,
    galois: null,
    allowTransparent: false,
    wrap: null,
    parametersFile: null,
    keySets: [{ name: MAIN_KEY_SET, span: START, files: {} }],
    modulusBits: null,
    written: spans,
    spanOf,
  }
  const diagnostics: Diagnostic[] = []
  const check = checker(diagnostics)

  const lines = program.statements.filter((statement) => statement.kind === 'setting')
  for (const line of lines.filter(({ name }) => name === 'keys').slice(0, LIMITS.keySets + 1))
    check(() => declare(draft, line))
  for (const line of lines.filter(({ name }) => name !== 'keys')) {
    check(() => {
      const keySet =
        line.using && line.using.text !== MAIN_KEY_SET ? ` using ${line.using.text}` : ''
      const key = line.name === 'primes' ? 'coeff' : line.name + keySet
      const earlier = spans.get(key)
      if (earlier) refuse('syntax', line.span, `Line ${earlier.line} has already set ${key}.`)
      spans.set(key, line.span)
      readLine(draft, line)
    })
  }
  return { settings: draft, diagnostics }
}

/** The settings of a SEAL program; null where one of them is in error. */
export function readSettings(
  program: Program,
  reader: FileReader,
): { settings: Settings | null; diagnostics: Diagnostic[] } {
  const { settings: draft, diagnostics } = readWrittenSettings(program)
  const { parametersFile, spanOf, written: spans } = draft
  const check = checker(diagnostics)
  if (namesPaillier(program)) {
    const message = 'This is for the schemes of SEAL: bfv, bgv and ckks.'
    diagnostics.push(error('unsupported', spanOf('scheme'), message))
  }
  if (diagnostics.length === 0) {
    check(() =>
      parametersFile === null
        ? mergeImpliedParameters(draft, program, reader)
        : mergeParametersFile(draft, parametersFile, reader),
    )
  }
  const { scheme } = draft
  if (!scheme && diagnostics.length === 0 && program.diagnostics.length === 0) {
    const message = 'The program needs a scheme: bfv or bgv for integers, or ckks for real numbers.'
    diagnostics.push(error('syntax', program.statements[0]?.span ?? START, message))
  }
  if (!scheme || diagnostics.length > 0) return { settings: null, diagnostics }

  const idle = ['modulus', ...(scheme === 'ckks' ? ['wrap'] : ['scale'])]
  for (const name of idle.filter((setting) => spans.has(setting))) {
    const message = `${scheme.toUpperCase()} has no ${name} setting, so this line does nothing.`
    diagnostics.push(warning('unsupported', spanOf(name), message))
  }
  return { settings: { ...draft, scheme }, diagnostics }
}

export function keySetNamed(keySets: KeySetSettings[], using: Name | null): KeySetSettings {
  const found = keySets.find(({ name }) => name === (using?.text ?? MAIN_KEY_SET))
  if (found || !using) return found ?? keySets[0]
  const names = keySets.map(({ name }) => name)
  const message = `There is no key set ${using.text}. Declare it with the line "keys ${using.text}", or use ${names.join(' or ')}.`
  return refuse('unknown-name', using.span, message, nearest(using.text, names) ?? undefined)
}

function declare({ keySets }: Draft, line: Line): void {
  const name = line.value.kind === 'name' && !line.using ? line.value.name : malformed(line)
  if (keySets.length > LIMITS.keySets) {
    refuse('limit', line.span, `A program may declare ${LIMITS.keySets} key sets.`)
  }
  if (!keySets.some((set) => set.name === name)) keySets.push({ name, span: line.span, files: {} })
}

function readLine(draft: Draft, line: Line): void {
  const { name, value } = line
  const word = value.kind === 'name' ? value.name : null
  if (line.using && !/Keys?$/.test(name)) {
    refuse('syntax', line.using.span, `${name} holds for all key sets, so it takes no "using".`)
  }
  switch (name) {
    case 'scheme':
      draft.scheme = SCHEMES.find((seal) => seal === oneOf(line, [...SCHEMES, 'paillier']))
      return
    case 'security':
      draft.security =
        word === 'none'
          ? word
          : (([128, 192, 256] as const).find((bits) => bits === Number(integer(line))) ??
            refuse('invalid-parameters', line.span, 'Security is 128, 192 or 256 bits, or none.'))
      return
    case 'degree':
      draft.degree = Number(integer(line))
      return
    case 'coeff':
      draft.coeff = word ? oneOf(line, ['default'] as const) : primeList(line).map(Number)
      return
    case 'primes':
      draft.primes = primeList(line)
      return
    case 'plain':
      draft.plain = line.bits ? { bits: Number(integer(line)) } : { modulus: integer(line) }
      return
    case 'scale':
      draft.scaleBits = bitCount(line, 1000)
      return
    case 'precision':
      draft.precisionBits = bitCount(line, 1000)
      return
    case 'galois':
      if (word) draft.galois = oneOf(line, ['all', 'none'] as const) === 'all' ? 'all' : []
      else draft.galois = [...new Set(integers(line).map(Number))]
      if (Array.isArray(draft.galois) && !draft.galois.every(Number.isFinite)) malformed(line)
      return
    case 'transparent':
      draft.allowTransparent = oneOf(line, ['allow']) === 'allow'
      return
    case 'wrap':
      draft.wrap = oneOf(line, ['allow', 'signed'] as const)
      return
    case 'parameters':
      draft.parametersFile = fileName(line)
      return
    case 'secretKey':
    case 'publicKey':
    case 'relinKeys':
    case 'galoisKeys':
      keySetNamed(draft.keySets, line.using).files[name] = { file: fileName(line), span: line.span }
      return
    case 'modulus':
      draft.modulusBits = Number(integer(line))
      return
    case 'keys':
      return
  }
}

function malformed({ name, span }: Line): never {
  const [example, help] = SETTINGS[name]
  refuse('syntax', span, `This setting reads like "${example}". ${help}`)
}

function oneOf<Word extends string>(line: Line, words: readonly Word[]): Word {
  const written = line.value.kind === 'name' ? line.value.name : malformed(line)
  const found = words.find((word) => word === written.toLowerCase())
  if (found) return found
  const message = `"${written}" is no choice for ${line.name}. ${SETTINGS[line.name][1]}`
  return refuse('syntax', line.value.span, message, nearest(written, words) ?? undefined)
}

function literal(line: Line, value: Expression): Scalar {
  if (value.kind === 'negate') return negate(literal(line, value.operand))
  if (value.kind === 'binary' && value.operator === '^') {
    const [base, exponent] = [value.left, value.right].map((part) => realPart(literal(line, part)))
    return base === 2 ? 2 ** exponent : malformed(line)
  }
  return value.kind === 'number' ? value.value : malformed(line)
}

function integer(line: Line, value = line.value): bigint {
  return asInteger(literal(line, value)) ?? malformed(line)
}

function integers(line: Line): bigint[] {
  if (line.value.kind !== 'list') malformed(line)
  return line.value.items.map((item) => integer(line, item))
}

function primeList(line: Line): bigint[] {
  const list = integers(line)
  if (list.length <= LIMITS.primes) return list
  return refuse('limit', line.span, `That is ${list.length} primes; the limit is ${LIMITS.primes}.`)
}

function bitCount(line: Line, most: number): number {
  if (!line.bits) malformed(line)
  const bits = realPart(literal(line, line.value))
  const least = line.name === 'scale' ? 1 : 0
  if (bits >= least && bits <= most) return bits
  return refuse(
    'invalid-parameters',
    line.span,
    `The ${line.name} must be ${least} to ${most} bits.`,
  )
}

function loadedName(value: Expression): string | null {
  const isLoad =
    value.kind === 'call' && value.callee.text === 'load' && value.operands.length === 1
  return isLoad && value.operands[0].kind === 'string' ? value.operands[0].value : null
}

const fileName = (line: Line): string => loadedName(line.value) ?? malformed(line)

/** The first written setting that these parameters contradict. */
function contradiction(draft: Draft, loaded: LoadedParameters): string | undefined {
  const { scheme, degree, primes, plainModulus } = loaded
  const { plain, coeff } = draft
  const agreement = {
    scheme: (draft.scheme ?? scheme) === scheme,
    degree: (draft.degree ?? degree) === degree,
    coeff:
      String(draft.primes ?? primes) === String(primes) &&
      (!Array.isArray(coeff) || String(coeff) === String(coeffBits(loaded))),
    plain:
      !plain ||
      ('bits' in plain
        ? plain.bits === bitLength(plainModulus ?? 0n)
        : plain.modulus === plainModulus),
  }
  return Object.entries(agreement).find(([, agrees]) => !agrees)?.[0]
}

function adopt(
  draft: Draft,
  { scheme, degree, primes, plainModulus, scaleBits }: LoadedParameters,
): void {
  Object.assign(draft, { scheme, degree, primes, coeff: null })
  draft.plain = plainModulus === null ? null : { modulus: plainModulus }
  draft.scaleBits ??= scaleBits ?? null
}

/** Takes the file's parameters as if they were written; lines that are written must agree. */
function mergeParametersFile(draft: Draft, file: string, reader: FileReader): void {
  const loaded = reader.parameters(file)
  if ('problem' in loaded) refuse(loaded.problem, draft.spanOf('parameters'), loaded.message)
  const name = contradiction(draft, loaded)
  if (name) {
    const message = `This ${name} line contradicts "${file}", which has ${describeParameters(loaded)}. Remove one of the two.`
    refuse('wrong-parameters', draft.spanOf(name), message)
  }
  adopt(draft, loaded)
}

interface LoadedFile {
  file: string
  span: Span
  isKey: boolean
}

const loadedValues = (program: Program): LoadedFile[] =>
  allStatements(program.statements).flatMap((statement) => {
    const file = statement.kind === 'data' ? loadedName(statement.value) : null
    return file === null ? [] : [{ file, span: statement.span, isKey: false }]
  })

/** The keys that a program loads, which have all the primes; without any, its loaded values. */
function loadedFiles(program: Program, { keySets }: Draft): LoadedFile[] {
  const keys = keySets.flatMap(({ files }) => Object.values(files))
  return keys.length > 0 ? keys.map((key) => ({ ...key, isKey: true })) : loadedValues(program)
}

/**
 * Fills in unwritten parameters from the keys and values that are loaded, since no others could
 * work.
 */
function mergeImpliedParameters(draft: Draft, program: Program, reader: FileReader): void {
  const { scheme, degree, coeff, primes, plain } = draft
  if (scheme && degree && (coeff || primes) && (plain || scheme === 'ckks')) return
  const files = loadedFiles(program, draft)
  const hints = { primes, plainModulus: plain && 'modulus' in plain ? plain.modulus : null }
  let first: [FileProblem, Span] | undefined
  for (const { file, span, isKey } of files) {
    const implied = reader.impliedParameters(file, isKey, hints)
    if ('problem' in implied) {
      first ??= [implied, span]
      continue
    }
    const lacksDefault = coeff === 'default' && !isDefault(implied, draft)
    const name = contradiction(draft, implied) ?? (lacksDefault ? 'coeff' : null)
    if (!name) return adopt(draft, implied)
    draft.scheme ??= implied.scheme
    // The last primes of a value are a guess, which the written ones may rightly differ from.
    if (name === 'coeff' && !isKey) return
    const message = `"${file}" was made for ${describeParameters(implied)}, and the ${name} on line ${draft.spanOf(name).line} differs. Remove that line, or load files that fit it.`
    refuse('wrong-parameters', span, message)
  }
  if (!first || scheme) return
  // No parameters are asked for while a file could not be loaded under any.
  for (const { file, span, isKey } of [...files, ...loadedValues(program)]) {
    const implied = reader.impliedParameters(file, isKey, hints)
    if ('problem' in implied && implied.problem === 'bad-file')
      refuse('bad-file', span, implied.message)
  }
  refuse(first[0].problem, first[1], first[0].message)
}

const isDefault = ({ degree, primes }: LoadedParameters, { security }: Draft): boolean =>
  String(primes) === String(defaultPrimes(degree, security))
