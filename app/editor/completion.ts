import { findSetting } from '../../src/language/edits.ts'
import { parse } from '../../src/language/parser.ts'
import {
  allStatements,
  isSettingName,
  SETTINGS,
  type Program,
  type SettingName,
} from '../../src/language/syntax.ts'
import { KEY_KINDS, MAIN_KEY_SET } from '../../src/model/keys.ts'
import { DEGREES, SECURITY_LEVELS } from '../../src/model/parameters.ts'
import { ALL_SCHEMES } from '../../src/model/schemes.ts'
import { endsValue } from './highlight.ts'
import { placeAt, type Place } from './place.ts'
import { callable, CALLABLE_NAMES, signatureOf, wordHelp, type Keyword } from './reference.ts'

export interface Completion {
  label: string
  kind: 'keyword' | 'setting' | 'value' | 'variable' | 'operation' | 'function' | 'file'
  /** In snippet syntax; the label is inserted as it is where this is absent. */
  snippet?: string
  detail?: string
  /** Markdown. */
  help?: string
}

const SETTING_VALUES: Partial<Record<SettingName, readonly (string | number)[]>> = {
  scheme: [...ALL_SCHEMES],
  security: SECURITY_LEVELS,
  degree: DEGREES,
  coeff: ['default'],
  galois: ['all', 'none'],
  transparent: ['allow'],
  wrap: ['allow', 'signed'],
}

const STATEMENT_SNIPPETS = {
  secret: 'secret ${1:x} = ${2:[1, 2, 3]}',
  public: 'public ${1:w} = ${2:[1, 2, 3]}',
  output: 'output $0',
  for: 'for ${1:i} in ${2:1..3} {\n\t$0\n}',
  fn: 'fn ${1:f}(${2:x}) = $0',
} satisfies Partial<Record<Keyword, string>>

const ENCODE_OPTIONS: Completion[] = [
  {
    label: 'scale:',
    kind: 'keyword',
    snippet: 'scale: ',
    detail: 'An exact CKKS scale, not in bits.',
  },
  { label: 'level:', kind: 'keyword', snippet: 'level: ', detail: 'The level of the plaintext.' },
]

/** What can be typed at `offset`, best first, in place of the text from `start`. */
export function complete(
  text: string,
  offset: number,
  files: Iterable<string> = [],
): { start: number; items: Completion[] } {
  const place = placeAt(text, offset)
  return { start: place.start, items: itemsAt(parse(text), place, [...files]) }
}

function itemsAt(program: Program, place: Place, files: string[]): Completion[] {
  const { tokens, inside, call, inBrackets, start } = place
  if (inside === 'comment') return []
  if (inside === 'string') {
    const namesFile = call?.operand === 0 && ['load', 'csv', 'npy', 'text'].includes(call.name)
    return namesFile ? files.map((label) => ({ label, kind: 'file' })) : []
  }
  const words = tokens.slice(0, -1).map(({ text }) => text)
  const [first, last] = [words[0], words.at(-1)]
  const setting = words.length > 0 && words[1] !== '=' && isSettingName(first) ? first : null
  if (setting && words.length === 1) return settingValues(setting)
  if (inside === 'number') return []
  if (words.length === 0) return [...statementStarts(program), ...variables(program, start)]
  if (endsValue(tokens, words.length - 1)) return inBrackets ? [] : joiners(words, setting)
  if (last === 'using') return keySets(program)
  if (setting) return []
  if (first === 'output' && words[1] !== '=') return variables(program, start)
  const isNaming = !words.includes('=') && !words.includes('in')
  if (isNaming) return []
  return [
    ...operandsOfDefinition(words),
    ...variables(program, tokens[0].start),
    ...(call?.name === 'encode' && call.operand > 0 && last === ',' ? ENCODE_OPTIONS : []),
    ...calls(program, tokens[0].start),
    { label: 'pi', kind: 'value' },
  ]
}

function statementStarts(program: Program): Completion[] {
  const keywords = Object.entries(STATEMENT_SNIPPETS).map(([word, snippet]): Completion => ({
    ...keyword(word as Keyword),
    snippet,
  }))
  const settings = Object.keys(SETTINGS)
    .filter(isSettingName)
    .filter((name) => name === 'keys' || isKeySetting(name) || !findSetting(program, name))
    .map((name): Completion => {
      const { example, help } = wordHelp(name)
      const value = example
        .slice(name.length + 1)
        .replace(/(?<=").*(?=")|^\d+|^\[.*|^\w+$/, '${1:$&}')
      return { label: name, kind: 'setting', snippet: `${name} ${value}`, detail: example, help }
    })
  return [...keywords, ...settings]
}

const isKeySetting = (name: string): boolean => KEY_KINDS.some((kind) => kind === name)

function keyword(label: Keyword): Completion {
  const { example, help } = wordHelp(label)
  return { label, kind: 'keyword', detail: example, help }
}

function settingValues(name: SettingName): Completion[] {
  if (name === 'parameters' || isKeySetting(name)) {
    return [{ label: 'load', kind: 'function', snippet: 'load("$1")' }]
  }
  return (SETTING_VALUES[name] ?? []).map((value) => ({ label: String(value), kind: 'value' }))
}

function joiners(words: string[], setting: SettingName | null): Completion[] {
  const offered: Keyword[] = []
  if (setting && SETTINGS[setting][0].endsWith(' bits')) offered.push('bits')
  const declares = words[1] !== '=' && ['secret', 'public'].includes(words[0])
  if (declares && words.length === 2) return []
  if (declares || words[0] === 'for') offered.push('in')
  const takesKeys = setting
    ? setting === 'galois' || isKeySetting(setting)
    : words.length > 1 && !['for', 'fn'].includes(words[0])
  if (takesKeys) offered.push('using')
  return offered.filter((word) => !words.includes(word)).map(keyword)
}

function keySets({ statements }: Program): Completion[] {
  const declared = statements.flatMap((statement) =>
    statement.kind === 'setting' && statement.name === 'keys' && statement.value.kind === 'name'
      ? [statement.value.name]
      : [],
  )
  return [...new Set([...declared, MAIN_KEY_SET])].map((label) => ({ label, kind: 'value' }))
}

/** The names assigned above `offset`, the latest first. */
function variables({ statements, text }: Program, offset: number): Completion[] {
  const found = new Map<string, Completion>()
  for (const statement of allStatements(statements).reverse()) {
    const { start, end } = statement.span
    if (start >= offset || (statement.kind === 'for' && end < offset)) continue
    if (statement.kind !== 'data' && statement.kind !== 'assign' && statement.kind !== 'for')
      continue
    const label = statement.name.text
    const detail = text.slice(start, Math.min(end, start + 60)).split(/[\r\n]/)[0]
    if (!found.has(label)) found.set(label, { label, kind: 'variable', detail })
  }
  return [...found.values()]
}

function operandsOfDefinition(words: string[]): Completion[] {
  if (words[0] !== 'fn' || words[2] !== '(') return []
  const names = words.slice(3, words.indexOf(')')).filter((word) => word !== ',')
  return names.map((label) => ({ label, kind: 'variable' }))
}

function calls(program: Program, offset: number): Completion[] {
  const written = findSetting(program, 'scheme')?.value
  const scheme = ALL_SCHEMES.find((name) => written?.kind === 'name' && written.name === name)
  const defined = allStatements(program.statements).flatMap((statement): Completion[] => {
    if (statement.kind !== 'fn' || statement.span.start >= offset) return []
    const label = statement.name.text
    const detail = `${label}(${statement.parameters.map(({ text }) => text).join(', ')})`
    return [{ label, kind: 'function', snippet: `${label}($1)`, detail }]
  })
  const builtIn = CALLABLE_NAMES.flatMap((name) => callable(name) ?? [])
    .filter(({ schemes }) => !scheme || schemes.includes(scheme))
    .map((entry): Completion => ({
      label: entry.name,
      kind: entry.raw ? 'operation' : 'function',
      snippet: `${entry.name}(${entry.operands.length > 0 ? '$1' : ''})`,
      detail: signatureOf(entry),
      help: entry.help,
    }))
  return [...defined, ...builtIn]
}
