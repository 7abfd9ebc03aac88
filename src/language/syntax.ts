import type { Comparison, Scalar } from '../math/scalar.ts'
import type { Diagnostic, Span } from '../model/diagnostic.ts'

export const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='] as const
export type BinaryOperator = '+' | '-' | '*' | '/' | '@' | '^' | '..' | Comparison

export interface Name {
  text: string
  span: Span
}

/** The span of a bracketed expression includes its brackets. */
export type Expression = { span: Span } & (
  | { kind: 'number'; value: Scalar }
  | { kind: 'string'; value: string }
  | { kind: 'name'; name: string }
  | { kind: 'list'; items: Expression[] }
  | { kind: 'negate'; operand: Expression }
  /** `chained` is for the later comparisons of `a < b < c`, whose left operand is the one before. */
  | {
      kind: 'binary'
      operator: BinaryOperator
      left: Expression
      right: Expression
      chained?: true
    }
  | { kind: 'call'; callee: Name; operands: Expression[]; options: NamedOperand[] }
  | { kind: 'index'; target: Expression; subscripts: WrittenSubscript[] }
)

/** What stands between two commas of `x[…]`. */
export type WrittenSubscript =
  | { kind: 'at'; position: Expression }
  | { kind: 'slice'; from: Expression | null; to: Expression | null; step: Expression | null }

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>

/** Such as `level: 2` in a call. */
export interface NamedOperand {
  name: Name
  value: Expression
}

/** Each setting, with its one-line help and a valid line for completion and error messages. */
export const SETTINGS = {
  scheme: [
    'scheme bfv',
    'bfv and bgv are exact on integers; ckks is approximate on reals; paillier adds either.',
  ],
  security: ['security 128', 'Bits of security: 128, 192, 256 or none.'],
  degree: ['degree 8192', 'The polynomial degree, a power of two from 1024 to 32768.'],
  coeff: ['coeff [60, 40, 40, 60]', "Bit sizes of the primes, or default for SEAL's list."],
  primes: ['primes [68719403009, 68719230977]', 'Exact primes, in place of coeff.'],
  plain: ['plain 20 bits', 'A batching prime of that size, or an exact plain modulus.'],
  scale: ['scale 40 bits', 'The CKKS scale of inputs.'],
  precision: ['precision 20 bits', 'How close each real output must be.'],
  modulus: ['modulus 3072 bits', 'The Paillier key size, from 1024 to 8192 bits.'],
  galois: ['galois [1, 2, 4]', 'Exact rotation keys (0 swaps rows or conjugates), all or none.'],
  transparent: ['transparent allow', 'Allows ciphertexts that anyone can read.'],
  wrap: [
    'wrap allow',
    'Arithmetic modulo the plain modulus is meant; wrap signed shows it signed.',
  ],
  keys: ['keys bob', 'Declares another key set, for lines that end in using bob.'],
  parameters: ['parameters load("parameters.bin")', 'Takes the parameters from a file.'],
  secretKey: ['secretKey load("secret-key.bin")', 'Takes the secret key from a file.'],
  publicKey: ['publicKey load("public-key.bin")', 'Takes the public key from a file.'],
  relinKeys: ['relinKeys load("relin-keys.bin")', 'Takes the relinearization keys from a file.'],
  galoisKeys: ['galoisKeys load("galois-keys.bin")', 'Takes the Galois keys from a file.'],
} as const satisfies Record<string, readonly [example: string, help: string]>

export type SettingName = keyof typeof SETTINGS

export const isSettingName = (word: string): word is SettingName => Object.hasOwn(SETTINGS, word)

/** A line that starts with this is a statement switched off; to any other reader it is a comment. */
export const DISABLED_MARK = '#off '

/** A statement's span leaves out its comment and line end. `using` names a key set. */
export type Statement = { span: Span } & (
  | { kind: 'setting'; name: SettingName; value: Expression; bits: boolean; using: Name | null }
  | {
      kind: 'data'
      secret: boolean
      name: Name
      value: Expression
      range: Expression | null
      using: Name | null
    }
  /** A `client` line is computed by the key holder, and only that can have a range. */
  | {
      kind: 'assign'
      client: boolean
      name: Name
      value: Expression
      range: Expression | null
      using: Name | null
    }
  | { kind: 'output'; names: Name[]; using: Name | null }
  | { kind: 'for'; name: Name; over: Expression; body: Statement[] }
  | { kind: 'fn'; name: Name; parameters: Name[]; body: Expression }
  /** Consecutive marked lines that hold one statement; `text` is that statement, unmarked. */
  | { kind: 'disabled'; text: string; name: string | null }
  /** A line with a syntax error, and the name that it seems to assign. */
  | { kind: 'broken'; name: string | null }
)

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>

export interface Program {
  text: string
  statements: Statement[]
  diagnostics: Diagnostic[]
}

/** The expressions directly inside one. */
export function children(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'number':
    case 'string':
    case 'name':
      return []
    case 'list':
      return expression.items
    case 'negate':
      return [expression.operand]
    case 'binary':
      return [expression.left, expression.right]
    case 'call':
      return [...expression.operands, ...expression.options.map(({ value }) => value)]
    case 'index':
      return [
        expression.target,
        ...expression.subscripts.flatMap((one) =>
          one.kind === 'at' ? [one.position] : [one.from, one.to, one.step],
        ),
      ].filter((part) => part !== null)
  }
}

/** Every statement, those inside loops too, in the order of the text. */
export function allStatements(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((statement) =>
    statement.kind === 'for' ? [statement, ...allStatements(statement.body)] : [statement],
  )
}

/** Every expression of the statements, each before its parts. */
export function allExpressions(statements: readonly Statement[]): Expression[] {
  const found = allStatements(statements).flatMap((statement): Expression[] => {
    if (statement.kind === 'for') return [statement.over]
    if (statement.kind === 'fn') return [statement.body]
    if ('range' in statement && statement.range) return [statement.value, statement.range]
    return 'value' in statement ? [statement.value] : []
  })
  for (const expression of found) for (const part of children(expression)) found.push(part)
  return found
}
