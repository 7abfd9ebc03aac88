import { SETTINGS, type SettingName } from '../../src/language/syntax.ts'
import { FUNCTIONS, isFunctionName } from '../../src/functions/table.ts'
import { KEY_LABELS } from '../../src/model/keys.ts'
import { isOp, OPERATIONS, type OperandKind, type Operation } from '../../src/model/operations.ts'
import { SCHEMES } from '../../src/model/parameters.ts'
import { ARITHMETIC, type AnyScheme } from '../../src/model/schemes.ts'

/** A built-in call, as completion, hover and the signature help describe it. */
export interface Callable {
  name: string
  operands: { label: string; optional: boolean; help: string | null }[]
  schemes: readonly AnyScheme[]
  group: string
  raw: boolean
  /** Markdown. */
  help: string
}

const OPERAND_HELP: Record<OperandKind, string> = {
  ciphertext: 'A ciphertext.',
  plaintext: 'A plaintext.',
  plain: 'A plaintext, or clear data to encode first.',
  either: 'A ciphertext or a plaintext.',
  data: 'Clear numbers.',
  integer: 'A clear whole number.',
  scaleBits: 'A scale in bits, or a value whose exact scale to take.',
}

const KEYWORDS = {
  secret: ['secret x = [1, 2, 3] in 0..10', 'Data that is encrypted.'],
  public: ['public w = [1, 2, 3]', 'Data that stays clear.'],
  output: ['output a, b', 'Shows values, decrypted where they are encrypted.'],
  for: ['for i in 1..5 { … }', 'Repeats a block.'],
  fn: ['fn name(a, b) = a * b', 'Defines a function.'],
  in: ['in 0..1', 'The range of data, which is public, or the values of a loop.'],
  using: ['using bob', 'Takes the keys for this line from another key set.'],
  bits: ['20 bits', 'A size in bits, not an exact value.'],
} as const satisfies Record<string, readonly [example: string, help: string]>

export type Keyword = keyof typeof KEYWORDS

const WORDS = { ...KEYWORDS, ...SETTINGS }

export function wordHelp(word: Keyword | SettingName): { example: string; help: string } {
  const [example, help] = WORDS[word]
  return { example, help }
}

export const isExplainedWord = (word: string): word is Keyword | SettingName =>
  Object.hasOwn(WORDS, word)

export const CALLABLE_NAMES = [...Object.keys(OPERATIONS), ...Object.keys(FUNCTIONS)]

export function callable(name: string): Callable | null {
  if (isOp(name)) {
    const { operands, schemes, group, key, help }: Operation = OPERATIONS[name]
    const needs = key ? ` Needs the ${KEY_LABELS[key]}.` : ''
    return {
      name,
      schemes,
      group,
      raw: true,
      operands: operands.map(({ name, kind, optional = false }) => ({
        label: optional ? `${name}?` : name,
        optional,
        help: OPERAND_HELP[kind],
      })),
      help: `${help}\n\nOne SEAL call${schemeNote(schemes)}.${needs}`,
    }
  }
  if (!isFunctionName(name)) return null
  const { operands, schemes, group, help } = FUNCTIONS[name]
  const managed = group === 'Data' ? '' : `\n\nSealpad chooses the calls${schemeNote(schemes)}.`
  return {
    name,
    schemes,
    group,
    raw: false,
    operands: operands.map((label) => ({ label, optional: label.endsWith('?'), help: null })),
    help: help + managed,
  }
}

function schemeNote(schemes: readonly AnyScheme[]): string {
  if (SCHEMES.every((scheme) => schemes.includes(scheme))) return ''
  if (schemes.length === 0) return '; clear values only'
  return `; ${schemes.map((scheme) => ARITHMETIC[scheme].label).join(' and ')} only`
}

export const signatureOf = ({ name, operands }: Callable): string =>
  `${name}(${operands.map(({ label }) => label).join(', ')})`
